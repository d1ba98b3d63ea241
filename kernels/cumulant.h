// The cumulant collision with all rates but the shear rate at 1: Geier, Schoenherr, Pasquali and Krafczyk (2015),
// Comput. Math. Appl. 70, 507. A cell then sends the moments of a Gaussian, whose mean is the velocity and whose
// covariance is 1/3 plus the relaxed stress. In D3Q19, which carries fewer of those moments, it is a recursive
// regularisation. As in He and Luo (1997), J. Stat. Phys. 88, 927, the density enters only as pressure.

// Where the moment with these powers, 0 to 2, of two axes lies in a list of 27.
TABLE int moment_stride(int axis) { return axis == 0 ? 1 : axis == 1 ? 3 : 9; }
TABLE int moment_index(int a, int power_a, int b, int power_b) {
  return power_a * moment_stride(a) + power_b * moment_stride(b);
}

// The Gaussian's Hermite moments, each from lower ones by Isserlis's theorem.
FUNCTION void gaussian_moments(const real u[3], const real stress[6], real h[27]) {
  h[0] = uniform(1);
  UNROLL
  for (int k = 1; k < 27; ++k) {
    const int last = k >= 9 ? 2 : k >= 3 ? 1 : 0;
    const int lower = k - moment_stride(last);
    h[k] = lower == 0 ? u[last] : u[last] * h[lower];
    UNROLL
    for (int a = 0; a < 3; ++a) {
      const int times = lower / moment_stride(a) % 3;
      if (times == 0) continue;
      const real covariance = times == 2 ? 2 * stress[tensor_index(a, last)] : stress[tensor_index(a, last)];
      h[k] += lower == moment_stride(a) ? covariance : covariance * h[lower - moment_stride(a)];
    }
  }
}

// One sweep along each axis turns the powers 0, 1 and 2 into the components 0, 1 and -1.
FUNCTION void d3q27_from_moments(real h[27], real f[kDirections]) {
  UNROLL
  for (int line = 0; line < 27; ++line) {
    const int a = line / 9;
    const int k = moment_index((a + 1) % 3, line % 3, (a + 2) % 3, line / 3 % 3);
    const real moving = (scalar)(1.0 / 6) * h[k] + (scalar)0.5 * h[k + 2 * moment_stride(a)];
    const real odd = (scalar)0.5 * h[k + moment_stride(a)];
    h[k] -= 2 * moving;
    h[k + moment_stride(a)] = moving + odd;
    h[k + 2 * moment_stride(a)] = moving - odd;
  }
  UNROLL
  for (int q = 0; q < kDirections; ++q) {
    f[q] = h[(component(q, 0) + 3) % 3 + (component(q, 1) + 3) % 3 * 3 + (component(q, 2) + 3) % 3 * 9];
  }
}

// The four diagonals of a plane carry its mixed moments, and the faces and the rest take what is left.
FUNCTION void d3q19_from_moments(const real h[27], real f[kDirections]) {
  real even[3];  // half the sum and half the difference of the two faces across each axis
  real odd[3];
  real shared[3];
  UNROLL
  for (int a = 0; a < 3; ++a) {
    shared[a] = (scalar)(1.0 / 72) * h[0] + (scalar)(1.0 / 12) * h[2 * moment_stride(a)];
    even[a] = (scalar)(1.0 / 6) * h[0] + (scalar)0.5 * h[2 * moment_stride(a)];
    odd[a] = (scalar)0.5 * h[moment_stride(a)];
  }
  f[0] = h[0] - 2 * (even[0] + even[1] + even[2]);
  UNROLL
  for (int q = 7; q < kD3Q19; q += 4) {  // the components along a and b are ++, --, +- and -+
    const int a = component(q, 0) != 0 ? 0 : 1;
    const int b = component(q, 2) != 0 ? 2 : 1;
    const real all = shared[a] + shared[b] + (scalar)0.25 * h[moment_index(a, 2, b, 2)];
    const real along_a = (scalar)(1.0 / 12) * h[moment_stride(a)] + (scalar)0.25 * h[moment_index(a, 1, b, 2)];
    const real along_b = (scalar)(1.0 / 12) * h[moment_stride(b)] + (scalar)0.25 * h[moment_index(a, 2, b, 1)];
    const real same = all + (scalar)0.25 * h[moment_index(a, 1, b, 1)];
    const real crossed = all - (scalar)0.25 * h[moment_index(a, 1, b, 1)];
    f[q] = same + (along_a + along_b);
    f[q + 1] = same - (along_a + along_b);
    f[q + 2] = crossed + (along_a - along_b);
    f[q + 3] = crossed - (along_a - along_b);
    f[0] += 4 * all;
    even[a] -= 2 * all;
    even[b] -= 2 * all;
    odd[a] -= 2 * along_a;
    odd[b] -= 2 * along_b;
  }
  UNROLL
  for (int a = 0; a < 3; ++a) {
    f[1 + 2 * a] = even[a] + odd[a];
    f[2 + 2 * a] = even[a] - odd[a];
  }
}

FUNCTION void gaussian_populations(const struct Moments m, const real u[3], const real stress[6], real f[kDirections]) {
  real h[27];
  gaussian_moments(u, stress, h);
  h[0] = m.density;
  UNROLL
  for (int a = 0; a < 3; ++a) h[moment_stride(a)] = m.momentum[a];
  if ((int)kDirections == (int)kD3Q27) {
    d3q27_from_moments(h, f);
  } else {
    d3q19_from_moments(h, f);
  }
}

FUNCTION struct Collided collide_cumulant(real f[kDirections], const struct Relaxation r, const struct Medium medium) {
  const struct Moments arrived = moments_of(f);
  struct Moments leaving = {
      arrived.density + r.mass_source,
      {arrived.momentum[0] + r.force[0], arrived.momentum[1] + r.force[1], arrived.momentum[2] + r.force[2]}};
  real u[3];
  real stress[6];
  velocity_of(arrived, r, u);
  stress_of(f, u, stress);
  const real rate = relaxation_rate(stress, r, medium);
  // The lattice lacks the moments u^3 along each axis, which would make the viscosity depend on the speed.
  const real lack = (scalar)4.5 * rate * (1 - (scalar)0.5 * rate);
  real cubic[3];
  UNROLL
  for (int a = 0; a < 3; ++a) cubic[a] = u[a] * u[a] * stress[a];
  const real mean_cubic = (scalar)(1.0 / 3) * (cubic[0] + cubic[1] + cubic[2]);
  UNROLL
  for (int ab = 0; ab < 6; ++ab) {
    stress[ab] *= 1 - rate;
    if (ab < 3) stress[ab] += lack * (cubic[ab] - mean_cubic);
  }
  gaussian_populations(leaving, u, stress, f);
  const struct Collided result = {arrived, uniform(0)};
  return result;
}

FUNCTION struct Collided collide_cumulant_d3q19(real f[kDirections], const struct Relaxation r,
                                                const struct Medium medium) {
  return collide_cumulant(f, r, medium);
}

FUNCTION struct Collided collide_cumulant_d3q27(real f[kDirections], const struct Relaxation r,
                                                const struct Medium medium) {
  return collide_cumulant(f, r, medium);
}
