// The sums of a measured pair of steps.

// What only a measured pair uses. `piece` is by position. The seam pass's sums follow those of the chunks.
#define MEASURE_PARAMETERS                                                                                          \
  GLOBAL const u32 *RESTRICT piece, GLOBAL const float *RESTRICT added_density, GLOBAL i64 *mass, float mass_scale, \
      GLOBAL double *group_sums, u32 chunk_count

// Whether `added_density` holds a GroupMedium for each piece.
enum { kGrouped = CREEPING == 2 };

FUNCTION struct Medium load_medium(GLOBAL const float* RESTRICT added_density, u32 group, int step) {
  const float4 words = ((GLOBAL const float4*)added_density)[group];
  const struct GroupMedium medium = {{words.x, words.y}, words.z, words.w};
  return group_medium(medium, step);
}

// One thread's share of a PairSums.
struct Tally {
  real power;
  real momentum[3];
  real speed;
  real quadratic_form;
  double density_squared;
};

FUNCTION void tally_second_step(struct Tally* tally, const struct Collided cell, const struct Relaxation rates,
                                GLOBAL i64* piece_mass, float mass_scale) {
  UNROLL
  for (int axis = 0; axis < 3; ++axis) tally->momentum[axis] += cell.arrived.momentum[axis];
  tally->speed += sqrt(speed_squared(cell.arrived, rates));
  tally->quadratic_form += cell.quadratic_form;
  tally->density_squared += (double)cell.arrived.density * cell.arrived.density;
  add_atomically(piece_mass, (i64)(cell.arrived.density * mass_scale));
}

FUNCTION void write_tally(const struct Tally tally, LOCAL uint4* scratch, GLOBAL double* group_sums) {
  const double values[kPairSums] = {tally.power,       tally.momentum[0], tally.momentum[1],
                                    tally.momentum[2], tally.speed,       tally.quadratic_form + tally.density_squared};
  sum_over_group(values, kPairSums, (LOCAL double*)scratch, group_sums + (u64)GROUP_ID * kPairSums);
}

// Adds up the sums of many groups to those of a few.
ARRAY_KERNEL(add_pair_sums, GLOBAL const double* shares) {
  double sums[kPairSums] = {0};
  FOR_EACH (i) {
    UNROLL
    for (int k = 0; k < kPairSums; ++k) sums[k] += shares[i * kPairSums + k];
  }
  sum_over_group(sums, kPairSums, (LOCAL double*)local_memory, group_sums + GROUP_ID * kPairSums);
}
