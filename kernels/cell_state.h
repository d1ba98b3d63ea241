// Between the populations that arrive at a cell and the flow there. The strain rate is -3/2 rate times their stress.

// The members of a CellState, as `real`.
struct LocalFlow {
  real density;
  real velocity[3];
  real strain_rate[6];
  real viscosity;
};

FUNCTION struct LocalFlow local_flow(const real f[kDirections], const struct Relaxation r, const struct Medium medium) {
  const struct Moments m = moments_of(f);
  struct LocalFlow flow;
  flow.density = m.density;
  velocity_of(m, r, flow.velocity);
  stress_of(f, flow.velocity, flow.strain_rate);
  const real rate = relaxation_rate(flow.strain_rate, r, medium);
  UNROLL
  for (int ab = 0; ab < 6; ++ab) flow.strain_rate[ab] *= (scalar)-1.5 * rate;
  flow.viscosity = (1 / rate - (scalar)0.5) * (scalar)(1.0 / 3);
  return flow;
}

FUNCTION struct CellState state_in_lane(const struct LocalFlow flow, int lane) {
  struct CellState state;
  state.density = (float)LANE(flow.density, lane);
  UNROLL
  for (int a = 0; a < 3; ++a) state.velocity[a] = (float)LANE(flow.velocity[a], lane);
  UNROLL
  for (int ab = 0; ab < 6; ++ab) state.strain_rate[ab] = (float)LANE(flow.strain_rate[ab], lane);
  state.viscosity = (float)LANE(flow.viscosity, lane);
  state.unused = 0;
  return state;
}

// A cumulant collision keeps nothing else of the populations, so for it this undoes local_flow.
FUNCTION void populations_of_state(const struct CellState state, const struct Relaxation r, real f[kDirections]) {
  struct Moments m;
  real u[3];
  real stress[6];
  m.density = uniform(state.density);
  UNROLL
  for (int a = 0; a < 3; ++a) {
    u[a] = uniform(state.velocity[a]);
    m.momentum[a] = u[a] - r.force[a] / 2;
  }
  UNROLL
  for (int ab = 0; ab < 6; ++ab)
    stress[ab] = uniform(-(2 * (scalar)state.viscosity + (scalar)(1.0 / 3)) * state.strain_rate[ab]);
  gaussian_populations(m, u, stress, f);
}
