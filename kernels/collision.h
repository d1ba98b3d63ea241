// What every collision model shares. A model is a function
//   struct Collided collide_NAME(real f[kDirections], struct Relaxation r, struct Medium medium)
// that turns the populations that arrived into those that leave, and a line in collision_table.h.

// What a collision takes from the device's memory.
struct Medium {
  real added_density;
  GLOBAL const float* rate_curve;  // see records.h; null if the viscosity is constant
  // These two only for the Brinkman collision.
  real drag;     // the force that holds the fluid back, over the velocity that it would have without
  real slowing;  // what is taken off the even rate
};

// Only models for creeping flow need fill it in.
struct Collided {
  struct Moments arrived;
  // The sum over q of (g[-q] - w rho)(f[q] - w rho) / w, for arriving f and leaving g. With rho^2 it makes the
  // quadratic form that streaming and linear collisions conserve, up to the work of the force.
  real quadratic_form;
};

FUNCTION struct Medium plain_medium(GLOBAL const float* rate_curve) {
  const struct Medium medium = {-uniform(0), rate_curve, uniform(0), uniform(0)};
  return medium;
}

FUNCTION struct Medium group_medium(const struct GroupMedium group, int step) {
  struct Medium medium = plain_medium(NO_POINTER);
  medium.added_density = uniform(group.added_density[step]);
  medium.drag = uniform(group.drag);
  medium.slowing = uniform(group.slowing);
  return medium;
}

FUNCTION scalar read_rate_curve(GLOBAL const float* curve, scalar stress_squared) {
  const u32 bits = float_bits((float)stress_squared);
  const u32 lowest = (u32)kRateCurveStart << kRateCurveShift;
  const u32 highest = ((u32)(kRateCurveStart + kRateCurveSize - 1) << kRateCurveShift) - 1;
  const u32 above = (bits < lowest ? lowest : bits > highest ? highest : bits) - lowest;
  GLOBAL const float* const entry = curve + (above >> kRateCurveShift);
  return entry[0] + (entry[1] - entry[0]) * ((float)(above % (1U << kRateCurveShift)) / (1 << kRateCurveShift));
}

// 1 / tau, for a cell whose populations have this traceless second moment away from equilibrium.
FUNCTION real relaxation_rate(const real stress[6], const struct Relaxation r, const struct Medium medium) {
  if (medium.rate_curve == NOTHING) return uniform(r.even_rate);
  return FOR_EACH_LANE(read_rate_curve, medium.rate_curve, contracted(stress));
}
