// Kernels on single cells, whose slots hold what arrives at them.

FUNCTION void read_cell(GLOBAL const storage* populations, u32 position, real f[kDirections]) {
  UNROLL
  for (int q = 0; q < kDirections; ++q) {
    f[opposite(q)] = from_storage(populations[slot_in_lattice(position, kDirections) + q * kBatchCells]);
  }
}

FUNCTION void write_cell(GLOBAL storage* populations, u32 position, const real f[kDirections]) {
  UNROLL
  for (int q = 0; q < kDirections; ++q) {
    populations[slot_in_lattice(position, kDirections) + q * kBatchCells] = to_storage(f[opposite(q)]);
  }
}

struct Populations {
  double f[kD3Q27];
};

FUNCTION void write_cell_from_doubles(GLOBAL storage* populations, u32 position, const struct Populations values) {
  real f[kDirections];
  UNROLL
  for (int q = 0; q < kDirections; ++q) f[q] = (real)values.f[q];
  write_cell(populations, position, f);
}

ARRAY_KERNEL(fill_cells, GLOBAL storage* populations, struct Populations values) {
  FOR_EACH (position) write_cell_from_doubles(populations, position, values);
}

ARRAY_KERNEL(read_cell_states, GLOBAL const storage* populations, struct Relaxation rates,
             GLOBAL const float* rate_curve, GLOBAL const u32* cell, GLOBAL struct CellState* states) {
  FOR_EACH (position) {
    if (cell[position] == PADDING_CELL) continue;
    real f[kDirections];
    read_cell(populations, position, f);
    states[cell[position]] = state_in_lane(local_flow(f, rates, plain_medium(rate_curve)), 0);
  }
}

ARRAY_KERNEL(write_cell_states, GLOBAL storage* populations, struct Relaxation rates, GLOBAL const u32* cell,
             GLOBAL const struct CellState* states) {
  FOR_EACH (position) {
    if (cell[position] == PADDING_CELL) continue;
    real f[kDirections];
    populations_of_state(states[cell[position]], rates, f);
    write_cell(populations, position, f);
  }
}

ARRAY_KERNEL(change_cell_viscosity, GLOBAL storage* populations, struct Relaxation rates, double ratio) {
  FOR_EACH (position) {
    real f[kDirections];
    read_cell(populations, position, f);
    change_viscosity(f, rates, (scalar)ratio);
    write_cell(populations, position, f);
  }
}

ARRAY_KERNEL(add_cell_dissipation, GLOBAL const storage* populations, struct Relaxation rates, GLOBAL const u32* piece,
             GLOBAL i64* totals, float scale) {
  FOR_EACH (position) {
    if (piece[position] == PADDING_PIECE) continue;
    real f[kDirections];
    read_cell(populations, position, f);
    add_atomically(totals + piece[position], (i64)(dissipation(f, rates) * scale));
  }
}

// First with `sent`, when a slot holds what was sent along its link and not what arrives against it. Then without.
ARRAY_KERNEL(add_half_moments, GLOBAL const storage* populations, GLOBAL const u32* positions, GLOBAL double* moments,
             u32 sent) {
  FOR_EACH (i) {
    real f[kDirections];
    read_cell(populations, positions[i], f);
    const struct Moments m = moments_of(f);
    GLOBAL double* const mean = moments + 4 * i;
    mean[0] = sent ? m.density / 2 : mean[0] + m.density / 2;
    UNROLL
    for (int axis = 0; axis < 3; ++axis)
      mean[1 + axis] = sent ? -m.momentum[axis] / 2 : mean[1 + axis] + m.momentum[axis] / 2;
  }
}

ARRAY_KERNEL(gather_populations, GLOBAL const storage* populations, GLOBAL const u32* positions,
             GLOBAL struct Populations* values) {
  FOR_EACH (i) {
    real f[kDirections];
    read_cell(populations, positions[i], f);
    UNROLL
    for (int q = 0; q < kD3Q27; ++q) values[i].f[q] = q < kDirections ? f[q % kDirections] : 0;
  }
}

ARRAY_KERNEL(scatter_populations, GLOBAL storage* populations, GLOBAL const u32* positions,
             GLOBAL const struct Populations* values) {
  FOR_EACH (i) write_cell_from_doubles(populations, positions[i], values[i]);
}
