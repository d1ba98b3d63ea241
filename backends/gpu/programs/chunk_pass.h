// Two time steps in one pass over memory. The chunk pass takes the first step for all cells and the second for the
// inner ones, in local memory. The seam pass then takes the second step for the rest.
//
// A slot of direction q holds what its cell sent along q, until streaming swaps it with the other end of the link.
// The seam pass writes straight to the far end of a link between chunks, so only links inside a chunk are swapped.

enum { kBatchSlots = (int)kDirections * kBatchCells };

#if DIRECTIONS == 27
typedef uint4 more_links_word;
#else
typedef u16 more_links_word;
#endif

// The links of a thread's cells, two to a word.
struct ThreadLinks {
  u32 words[kRounds][(kPairs + 1) / 2];
};

FUNCTION u32 cell_of_round(int round) { return round * GROUP_SIZE + THREAD_ID; }

FUNCTION u32 tile_words(const struct Chunk chunk) {
  return (chunk.cells + kBatchCells - 1) / kBatchCells * (kBatchSlots * STORAGE_BYTES / 16);
}

FUNCTION void load_links(struct ThreadLinks* links, const struct Chunk chunk, GLOBAL const uint4* RESTRICT eight_links,
                         GLOBAL const more_links_word* RESTRICT more_links) {
  UNROLL
  for (int round = 0; round < kRounds; ++round) {
    if (cell_of_round(round) >= chunk.cells) continue;
    const u32 position = chunk.first_batch * kBatchCells + cell_of_round(round);
    const uint4 eight = eight_links[position];
    u32* const words = links->words[round];
    words[0] = eight.x, words[1] = eight.y, words[2] = eight.z, words[3] = eight.w;
    const more_links_word more = more_links[position];
#if DIRECTIONS == 27
    words[4] = more.x, words[5] = more.y, words[6] = more.z;
#else
    words[4] = more;
#endif
  }
}

FUNCTION void stream_in_tile(LOCAL storage* tile, struct ThreadLinks* links, u32 cells) {
  UNROLL
  for (int round = 0; round < kRounds; ++round) {
    if (cell_of_round(round) >= cells) continue;
    LOCAL storage* const own = tile + slot_in_chunk(cell_of_round(round), kDirections);
    u32* const words = links->words[round];
    u32 neighbour[kPairs];
    storage sent[kPairs];
    storage arriving[kPairs];
    // Left unset, these hold their registers from the kernel's start, and a measured pair spills.
    UNROLL
    for (int k = 0; CREEPING && k < kPairs; ++k) sent[k] = arriving[k] = 0;
    UNROLL
    for (int k = 0; k < kPairs; ++k) {
      if (k % 2 == 0) KEEP_AS_IS(words[k / 2]);
      neighbour[k] = k % 2 == 0 ? words[k / 2] & 0xffff : words[k / 2] >> 16;
      if (neighbour[k] == kNoLink) continue;
      sent[k] = own[(2 * k + 1) * kBatchCells];
      arriving[k] = tile[neighbour[k] + (2 * k + 2) * kBatchCells];
    }
    UNROLL
    for (int k = 0; k < kPairs; ++k) {
      if (neighbour[k] == kNoLink) continue;
      own[(2 * k + 1) * kBatchCells] = arriving[k];
      tile[neighbour[k] + (2 * k + 2) * kBatchCells] = sent[k];
    }
  }
}

// Follows the streaming, and returns what was sent plus what returns.
FUNCTION real bounce_in_tile(LOCAL storage* tile, const struct TileWall wall, float correction) {
  const real sent = from_storage(tile[wall.slot]);
  if (wall.behind_slot == wall.slot) return 2 * sent;
  const u32 back_slot =
      wall.slot / kBatchCells % kDirections % 2 == 1 ? wall.slot + kBatchCells : wall.slot - kBatchCells;
  const real returned =
      correction + bounced(wall.shares, sent, from_storage(tile[back_slot]), from_storage(tile[wall.behind_slot]));
  tile[wall.slot] = to_storage(returned);
  return sent + returned;
}

// Leaves the tile ready for every thread. PoCL takes minutes to compile barriers that stand under a condition.
FUNCTION void stream_and_bounce(LOCAL storage* tile, struct ThreadLinks* links, const struct Chunk chunk,
                                GLOBAL const struct TileWall* RESTRICT walls, GLOBAL const float* RESTRICT corrections,
                                bool wanted) {
  if (wanted) stream_in_tile(tile, links, chunk.cells);
  BARRIER();
#if WALLED
  for (u32 i = chunk.first_wall + THREAD_ID; wanted && i < chunk.first_wall + chunk.walls; i += GROUP_SIZE) {
    bounce_in_tile(tile, walls[i], corrections[i]);
  }
  BARRIER();
#endif
}

FUNCTION struct Collided collide_in_tile(LOCAL storage* tile, u32 cell, const struct Relaxation rates,
                                         const struct Medium medium) {
  LOCAL storage* const own = tile + slot_in_chunk(cell, kDirections);
  real f[kDirections];
  UNROLL
  for (int q = 0; q < kDirections; ++q) f[opposite(q)] = from_storage(own[q * kBatchCells]);
  const struct Collided collided = COLLIDE(f, rates, medium);
  UNROLL
  for (int q = 0; q < kDirections; ++q) own[q * kBatchCells] = to_storage(f[q]);
  return collided;
}

#define CHUNK_PARAMETERS                                                                                             \
  GLOBAL storage *populations, GLOBAL const struct Chunk *RESTRICT chunks, GLOBAL const uint4 *RESTRICT eight_links, \
      GLOBAL const more_links_word *RESTRICT more_links, GLOBAL const struct TileWall *RESTRICT walls,               \
      GLOBAL const float *RESTRICT corrections

// `streamed` says that stream_chunks has already done the first step's streaming.
FUNCTION void pass_over_chunk(CHUNK_PARAMETERS, u32 streamed, const struct Relaxation rates,
                              GLOBAL const float* rate_curve, bool measured, MEASURE_PARAMETERS, LOCAL uint4* words) {
  const struct Chunk chunk = chunks[GROUP_ID];
  GLOBAL uint4* const home = (GLOBAL uint4*)(populations + (u64)chunk.first_batch * kBatchSlots);
  LOCAL storage* const tile = (LOCAL storage*)words;
  piece += (u64)chunk.first_batch * kBatchCells;

  begin_tile_load(words, home, tile_words(chunk));
  struct ThreadLinks links;
  load_links(&links, chunk, eight_links, more_links);
  float added[kRounds];
  u32 groups[kRounds];
  UNROLL
  for (int round = 0; round < kRounds; ++round) {
    const u32 cell = cell_of_round(round);
    groups[round] = measured && kGrouped && cell < chunk.cells ? piece[cell] : 0;
    if (measured && kGrouped) PREFETCH((GLOBAL const struct GroupMedium*)added_density + groups[round]);
    added[round] = measured && !kGrouped && cell < chunk.cells ? added_density[piece[cell]] : -0.0f;
  }
  for (u32 i = THREAD_ID * 4; WALLED && i < chunk.walls; i += GROUP_SIZE * 4) {
    PREFETCH(walls + chunk.first_wall + i);
    PREFETCH(corrections + chunk.first_wall + i);
  }
  finish_tile_load();

  struct Tally tally = {0};
  stream_and_bounce(tile, &links, chunk, walls, corrections, !streamed);
  UNROLL
  for (int round = 0; round < kRounds; ++round) {
    if (cell_of_round(round) >= chunk.cells) continue;
    struct Medium medium = plain_medium(rate_curve);
    medium.added_density = added[round];
    if (measured && kGrouped) medium = load_medium(added_density, groups[round], 0);
    tally.power += power(collide_in_tile(tile, cell_of_round(round), rates, medium).arrived, rates);
  }

  u32 pieces[kRounds] = {0};
  UNROLL
  for (int round = 0; round < kRounds; ++round) {
    if (measured && cell_of_round(round) < chunk.inner_cells) pieces[round] = piece[cell_of_round(round)];
  }
  BARRIER();
  stream_and_bounce(tile, &links, chunk, walls, corrections, true);
  UNROLL
  for (int round = 0; round < kRounds; ++round) {
    if (cell_of_round(round) >= chunk.inner_cells) continue;
    const struct Medium medium =
        measured && kGrouped ? load_medium(added_density, pieces[round], 1) : plain_medium(rate_curve);
    const struct Collided cell = collide_in_tile(tile, cell_of_round(round), rates, medium);
    if (measured) tally_second_step(&tally, cell, rates, mass + pieces[round], mass_scale);
  }

  store_tile(home, words, tile_words(chunk));
  if (measured) {
    BARRIER();
    write_tally(tally, words, group_sums);
  }
}

#define CHUNK_KERNEL(name, parameters...) \
  BOUNDED_KERNEL(MAX_CHUNK_THREADS(STORAGE_BYTES, DIRECTIONS), 1, name, parameters)

// These two take the chunks from `first` on.
CHUNK_KERNEL(chunk_pass, CHUNK_PARAMETERS, u32 first, u32 streamed, struct Relaxation rates,
             GLOBAL const float* RESTRICT rate_curve) {
  pass_over_chunk(populations, chunks + first, eight_links, more_links, walls, corrections, streamed, rates, rate_curve,
                  false, 0, 0, 0, 0, 0, 0, local_memory);
}

#if CREEPING
CHUNK_KERNEL(measured_chunk_pass, CHUNK_PARAMETERS, u32 first, u32 streamed, struct Relaxation rates,
             GLOBAL const float* RESTRICT rate_curve, MEASURE_PARAMETERS) {
  pass_over_chunk(populations, chunks + first, eight_links, more_links, walls, corrections, streamed, rates, rate_curve,
                  true, piece, added_density, mass, mass_scale, group_sums + (u64)first * kPairSums, chunk_count,
                  local_memory);
}
#endif

// Streams and does nothing else. Every cell's slots then hold what arrives at it. `wall_links` gives each wall's link.
CHUNK_KERNEL(stream_chunks, CHUNK_PARAMETERS, GLOBAL const u32* wall_links, GLOBAL float* exchanged) {
  const struct Chunk chunk = chunks[GROUP_ID];
  GLOBAL uint4* const home = (GLOBAL uint4*)(populations + (u64)chunk.first_batch * kBatchSlots);
  begin_tile_load(local_memory, home, tile_words(chunk));
  struct ThreadLinks links;
  load_links(&links, chunk, eight_links, more_links);
  finish_tile_load();
  stream_in_tile((LOCAL storage*)local_memory, &links, chunk.cells);
  BARRIER();
  for (u32 i = chunk.first_wall + THREAD_ID; i < chunk.first_wall + chunk.walls; i += GROUP_SIZE) {
    exchanged[wall_links[i]] = (float)bounce_in_tile((LOCAL storage*)local_memory, walls[i], corrections[i]);
  }
  store_tile(home, local_memory, tile_words(chunk));
}
