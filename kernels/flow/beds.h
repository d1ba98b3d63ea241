// What the bed study measures, and how it carries a flow over to the next velocity.

// Returns the sums of the velocity along an axis and, if it `has_weights`, of the weighted density.
ARRAY_KERNEL(sum_bed_flow, GLOBAL const struct CellState* states, u32 axis, u32 has_weights,
             GLOBAL const float* weights) {
  double velocity = 0;
  double density = 0;
  FOR_EACH (i) {
    velocity += states[i].velocity[axis];
    if (has_weights != 0) density += (double)weights[i] * states[i].density;
  }
  RETURN_SUMS(velocity, density);
}

ARRAY_KERNEL(scale_states, GLOBAL struct CellState* states, float of_velocity, float of_density, float of_viscosity) {
  FOR_EACH (i) {
    states[i].density *= of_density;
    states[i].viscosity *= of_viscosity;
    UNROLL
    for (int a = 0; a < 3; ++a) states[i].velocity[a] *= of_velocity;
    UNROLL
    for (int ab = 0; ab < 6; ++ab) states[i].strain_rate[ab] *= of_velocity;
  }
}
