// The second step of the cells that chunk_pass.h leaves, and the links that are not inside a chunk.

struct __attribute__((aligned(16))) SeamBatch {
  u32 last_position;
  u32 first_crossing;
  u32 crossing[kLinks];
};

#define SEAM_PARAMETERS                                                                          \
  GLOBAL storage *populations, GLOBAL const struct SeamBatch *RESTRICT batches, u32 batch_count, \
      GLOBAL const u32 *RESTRICT far_positions

FUNCTION u32 position_in(const struct SeamBatch batch, u32 lane) {
  return batch.last_position / kBatchCells * kBatchCells + lane;
}

// For each direction, the position of the far cell if the link ends in another chunk, and otherwise the cell's own.
FUNCTION void find_holders(const struct SeamBatch batch, u32 position, GLOBAL const u32* RESTRICT far_positions,
                           u32 holder[kDirections]) {
  const u32 lane = position % kBatchCells;
  u32 next = batch.first_crossing;
  holder[0] = position;
  UNROLL
  for (int q = 1; q < kDirections; ++q) {
    const u32 lanes = batch.crossing[q - 1];
    holder[q] = lanes >> lane & 1 ? far_positions[next + count_bits(lanes & ((1U << lane) - 1))] : position;
    next += count_bits(lanes);
  }
}

FUNCTION void pass_over_seam(SEAM_PARAMETERS, u32 first, const struct Relaxation rates, GLOBAL const float* rate_curve,
                             bool measured, MEASURE_PARAMETERS, LOCAL uint4* scratch) {
  const u32 index = (first + GROUP_ID) * (kSeamThreads / kBatchCells) + THREAD_ID / kBatchCells;
  const u32 lane = THREAD_ID % kBatchCells;
  const struct SeamBatch batch = batches[min(index, batch_count - 1)];
  struct Tally tally = {0};
  if (index < batch_count && lane <= batch.last_position % kBatchCells) {
    const u32 position = position_in(batch, lane);
    const u32 own_piece = measured ? piece[position] : 0;
    const struct Medium medium =
        measured && kGrouped ? load_medium(added_density, own_piece, 1) : plain_medium(rate_curve);
    u32 holder[kDirections];
    find_holders(batch, position, far_positions, holder);
    GLOBAL storage* slot[kDirections];
    real f[kDirections];
    UNROLL
    for (int q = 0; q < kDirections; ++q) {
      slot[q] = populations + slot_in_lattice(holder[q], kDirections) +
                (holder[q] == position ? q : opposite(q)) * kBatchCells;
      f[opposite(q)] = from_storage(*slot[q]);
    }
    const struct Collided cell = COLLIDE(f, rates, medium);
    UNROLL
    for (int q = 0; q < kDirections; ++q) *slot[q] = to_storage(f[q]);
    if (measured) tally_second_step(&tally, cell, rates, mass + own_piece, mass_scale);
  }
  if (measured) write_tally(tally, scratch, group_sums + (u64)(chunk_count + first) * kPairSums);
}

// These two take the groups from `first` on.
BOUNDED_KERNEL(kSeamThreads, 1, seam_pass, SEAM_PARAMETERS, u32 first, struct Relaxation rates,
               GLOBAL const float* RESTRICT rate_curve) {
  pass_over_seam(populations, batches, batch_count, far_positions, first, rates, rate_curve, false, 0, 0, 0, 0, 0, 0,
                 local_memory);
}

#if CREEPING
BOUNDED_KERNEL(kSeamThreads, 1, measured_seam_pass, SEAM_PARAMETERS, u32 first, struct Relaxation rates,
               GLOBAL const float* RESTRICT rate_curve, MEASURE_PARAMETERS) {
  pass_over_seam(populations, batches, batch_count, far_positions, first, rates, rate_curve, true, piece, added_density,
                 mass, mass_scale, group_sums, chunk_count, local_memory);
}
#endif

// Swaps the two ends of every link between chunks, and does nothing else.
ARRAY_KERNEL(stream_seams, GLOBAL storage* populations, GLOBAL const struct SeamBatch* batches,
             GLOBAL const u32* far_positions) {
  FOR_EACH (i) {
    const struct SeamBatch batch = batches[i / kBatchCells];
    const u32 position = position_in(batch, i % kBatchCells);
    u32 holder[kDirections];
    find_holders(batch, position, far_positions, holder);
    UNROLL
    for (int q = 1; q < kDirections; q += 2) {
      if (holder[q] == position) continue;
      GLOBAL storage* const own = populations + slot_in_lattice(position, kDirections) + q * kBatchCells;
      GLOBAL storage* const far = populations + slot_in_lattice(holder[q], kDirections) + opposite(q) * kBatchCells;
      const storage sent = *own;
      *own = *far;
      *far = sent;
    }
  }
}

ARRAY_KERNEL(swap_slots, GLOBAL storage* populations, GLOBAL const struct SlotSwap* swaps) {
  FOR_EACH (i) {
    const struct SlotSwap swap = swaps[i];
    const real sign = swap.other_and_negate % 2 == 0 ? 1 : -1;
    const real from_one = from_storage(populations[swap.one]);
    const real from_other = from_storage(populations[swap.other_and_negate / 2]);
    populations[swap.one] = to_storage(sign * from_other);
    populations[swap.other_and_negate / 2] = to_storage(sign * from_one);
  }
}

// The links to other processes. A slot is listed times 2, plus 1 to reverse the sign.
ARRAY_KERNEL(pack_slots, GLOBAL const storage* populations, GLOBAL const u64* slots, GLOBAL storage* outbox) {
  FOR_EACH (i) outbox[i] = to_storage((slots[i] % 2 == 0 ? 1 : -1) * from_storage(populations[slots[i] / 2]));
}

ARRAY_KERNEL(unpack_slots, GLOBAL storage* populations, GLOBAL const u64* slots, GLOBAL const storage* inbox) {
  FOR_EACH (i) populations[slots[i] / 2] = inbox[i];
}
