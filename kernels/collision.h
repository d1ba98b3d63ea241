// What every collision model shares. A model is a function
//   struct Collided collide_NAME(real f[kDirections], struct Relaxation r, real added_density)
// that turns the populations that arrived into those that leave, and a line in collision_table.h.

struct Collided {
  struct Moments arrived;
  // The sum over q of (g[-q] - w rho)(f[q] - w rho) / w, for arriving f and leaving g. With rho^2 it makes the
  // quadratic form that streaming and linear collisions conserve, up to the work of the force.
  real quadratic_form;
};
