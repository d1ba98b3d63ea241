// What a cell's populations say about the flow, in lattice units.
// Populations are stored minus their weights, or float32 would lose slow flow. So `density` is the excess over 1.
// `real` is a float, a double or a CPU vector of them, and `scalar` is one of its elements.

struct Relaxation {
  scalar even_rate;    // 1 / tau
  scalar odd_rate;     // equal to even_rate for BGK
  scalar even_lambda;  // tau - 1/2, three times the viscosity
  scalar force[3];
  scalar mass_source;  // added to every cell in every step, unless the flow is creeping
};

struct Moments {
  real density;
  real momentum[3];  // the velocity is this plus half the force
};

FUNCTION real uniform(scalar value) {
  const real zero = {0};
  return value - zero;
}

// Adds or subtracts by the sign, because a product with 0 or 1 does not fold in floating point. Sums start from -0,
// which does.
FUNCTION real add_signed(real sum, int sign, real term) { return sign > 0 ? sum + term : sign < 0 ? sum - term : sum; }

// The product of direction q with a vector.
FUNCTION real along(int q, const real vector[3]) {
  real sum = -uniform(0);
  UNROLL
  for (int axis = 0; axis < 3; ++axis) sum = add_signed(sum, component(q, axis), vector[axis]);
  return sum;
}

FUNCTION real inner_product(const real a[3], const real b[3]) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }

FUNCTION struct Moments moments_of(const real f[kDirections]) {
  struct Moments m = {f[0], {-uniform(0), -uniform(0), -uniform(0)}};
  UNROLL
  for (int q = 1; q < kDirections; q += 2) {
    const real difference = f[q] - f[q + 1];
    m.density += f[q] + f[q + 1];
    m.momentum[0] = add_signed(m.momentum[0], component(q, 0), difference);
    m.momentum[1] = add_signed(m.momentum[1], component(q, 1), difference);
    m.momentum[2] = add_signed(m.momentum[2], component(q, 2), difference);
  }
  return m;
}

FUNCTION real power(const struct Moments m, const struct Relaxation r) {
  return m.momentum[0] * r.force[0] + m.momentum[1] * r.force[1] + m.momentum[2] * r.force[2];
}

FUNCTION void velocity_of(const struct Moments m, const struct Relaxation r, real velocity[3]) {
  UNROLL
  for (int axis = 0; axis < 3; ++axis) velocity[axis] = m.momentum[axis] + r.force[axis] / 2;
}

FUNCTION real speed_squared(const struct Moments m, const struct Relaxation r) {
  real velocity[3];
  velocity_of(m, r, velocity);
  return inner_product(velocity, velocity);
}

// T:T of a symmetric tensor.
FUNCTION real contracted(const real t[6]) { return inner_product(t, t) + 2 * inner_product(t + 3, t + 3); }

// The traceless part of the populations' second moment, less u u.
FUNCTION void stress_of(const real f[kDirections], const real u[3], real stress[6]) {
  UNROLL
  for (int ab = 0; ab < 6; ++ab) {
    const int a = first_axis(ab);
    const int b = second_axis(ab);
    real sum = -uniform(0);
    UNROLL
    for (int q = 1; q < kDirections; q += 2) sum = add_signed(sum, component(q, a) * component(q, b), f[q] + f[q + 1]);
    stress[ab] = sum - u[a] * u[b];
  }
  const real mean = (scalar)(1.0 / 3) * (stress[0] + stress[1] + stress[2]);
  UNROLL
  for (int a = 0; a < 3; ++a) stress[a] -= mean;
}

// The power lost to viscosity in creeping flow, 2 nu S:S, with the strain rate S = -3/2 even_rate times the second
// moment of the populations' departure from equilibrium.
FUNCTION real dissipation(const real f[kDirections], const struct Relaxation r) {
  const real density = moments_of(f).density;
  real squares = uniform(0);
  UNROLL
  for (int ab = 0; ab < 6; ++ab) {
    const int a = first_axis(ab);
    const int b = second_axis(ab);
    real stress = -uniform(0);
    UNROLL
    for (int q = 1; q < kDirections; q += 2) {
      stress =
          add_signed(stress, component(q, a) * component(q, b), f[q] + f[q + 1] - (scalar)(2 * weight(q)) * density);
    }
    squares += (scalar)(a == b ? 1 : 2) * stress * stress;
  }
  return (scalar)1.5 * r.even_lambda * r.even_rate * r.even_rate * squares;
}
