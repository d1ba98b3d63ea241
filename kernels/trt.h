// The two-relaxation-time collision with a body force: Ginzburg, Verhaeghe and d'Humieres (2008), Commun. Comput.
// Phys. 3, 427. With equal rates it is BGK.

// The equilibrium is w (rho + 3 c.j), plus w (9/2 (c.u)^2 - 3/2 u^2) if `inertial`. If `porous`, the medium's drag
// joins the force, and the momentum that is returned is the velocity less half the body force, as it is without.
FUNCTION struct Collided collide_trt(real f[kDirections], const struct Relaxation r, const struct Medium medium,
                                     bool inertial, bool porous) {
  const real added_density = inertial ? medium.added_density + r.mass_source : medium.added_density;
  const real even_rate = porous ? r.even_rate - medium.slowing : uniform(r.even_rate);
  struct Moments m = moments_of(f);
  real pull[3];     // what the odd parts are drawn towards, with the force
  real u[3];        // the velocity
  real u_ahead[3];  // the same, shifted so that u u_ahead holds the even part of Guo's forcing
  UNROLL
  for (int axis = 0; axis < 3; ++axis) {
    pull[axis] = r.odd_rate * m.momentum[axis] + r.force[axis];
    u[axis] = m.momentum[axis] + r.force[axis] / 2;
    u_ahead[axis] = u[axis] + 2 * r.even_lambda * r.force[axis];
    if (!porous) continue;
    pull[axis] -= medium.drag * u[axis];
    m.momentum[axis] -= (scalar)0.5 * medium.drag * u[axis];
  }
  const real isotropic = inertial ? m.density - (scalar)1.5 * inner_product(u, u_ahead) : m.density;

  const real rest_excess = f[0] - (scalar)weight(0) * m.density;
  real even_squares = (scalar)(1 / weight(0)) * rest_excess * rest_excess;
  real odd_products = -uniform(0);
  real moved = -uniform(0);
  UNROLL
  for (int q = 1; q < kDirections; q += 2) {
    const scalar w = (scalar)weight(q);
    const real equilibrium = inertial ? isotropic + (scalar)4.5 * along(q, u) * along(q, u_ahead) : isotropic;
    const real excess = (scalar)0.5 * (f[q] + f[q + 1]) - w * equilibrium;
    const real difference = f[q] - f[q + 1];
    const real even_change = w * added_density - even_rate * excess;
    const real odd_change = (scalar)(3 * weight(q)) * along(q, pull) - r.odd_rate / 2 * difference;
    f[q] += even_change + odd_change;
    f[q + 1] += even_change - odd_change;
    moved += excess;
    even_squares += (scalar)(2 / weight(q)) * excess * excess;
    odd_products += (scalar)(1 / weight(q)) * difference * ((scalar)0.5 * difference + odd_change);
  }
  // The rest population takes the balance, so that rounding does not bias the mass.
  f[0] += (scalar)weight(0) * added_density + 2 * even_rate * moved;
  const struct Collided result = {m, (1 - even_rate) * even_squares - odd_products};
  return result;
}

FUNCTION struct Collided collide_stokes_trt(real f[kDirections], const struct Relaxation r,
                                            const struct Medium medium) {
  return collide_trt(f, r, medium, false, false);
}

// The improved Brinkman-force scheme of Ginzburg, Silva and Talon (2015), Phys. Rev. E 91, 023307.
FUNCTION struct Collided collide_brinkman_trt(real f[kDirections], const struct Relaxation r,
                                              const struct Medium medium) {
  return collide_trt(f, r, medium, false, true);
}

FUNCTION struct Collided collide_inertial_trt(real f[kDirections], const struct Relaxation r,
                                              const struct Medium medium) {
  return collide_trt(f, r, medium, true, false);
}

// Maps a steady creeping flow at the viscosity of `r` onto the one at that viscosity / `ratio`, for the same force and
// magic parameter: the pressure stays, and the velocity grows by `ratio`.
FUNCTION void change_viscosity(real f[kDirections], const struct Relaxation r, scalar ratio) {
  real g[kDirections];
  UNROLL
  for (int q = 0; q < kDirections; ++q) g[q] = f[q];
  collide_trt(g, r, plain_medium(NO_POINTER), false, false);
  // The even parts move by (1 - ratio) times half their change in a collision, and the odd parts by (ratio - 1) times
  // their mean over it. For direction q the two add up to this.
  UNROLL
  for (int q = 0; q < kDirections; ++q) f[q] += (ratio - 1) / 2 * (f[q] - g[opposite(q)]);
}
