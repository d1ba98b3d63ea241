// Two time steps in one pass over memory. The chunk pass takes the first step for all cells and the second for the
// inner ones, in local memory. The seam pass then takes the second step for the rest.
//
// A slot of direction q holds what its cell sent along q, until streaming swaps it with the other end of the link.
// The seam pass writes straight to the far end of a link between chunks, so only links inside a chunk are swapped.

// The links of a thread's cells, two to a word.
struct ThreadLinks {
  u32 words[kRounds][5];
};

FUNCTION u32 cell_of_round(int round) { return round * GROUP_SIZE + THREAD_ID; }

FUNCTION u32 tile_words(const struct Chunk chunk) {
  return (chunk.cells + kBatchCells - 1) / kBatchCells * (kBatchSlots * STORAGE_BYTES / 16);
}

FUNCTION void load_links(struct ThreadLinks* links, const struct Chunk chunk, GLOBAL const uint4* RESTRICT eight_links,
                         GLOBAL const u16* RESTRICT ninth_link) {
  UNROLL
  for (int round = 0; round < kRounds; ++round) {
    if (cell_of_round(round) >= chunk.cells) continue;
    const u32 position = chunk.first_batch * kBatchCells + cell_of_round(round);
    const uint4 eight = eight_links[position];
    u32* const words = links->words[round];
    words[0] = eight.x, words[1] = eight.y, words[2] = eight.z, words[3] = eight.w, words[4] = ninth_link[position];
  }
}

FUNCTION void stream_in_tile(LOCAL storage* tile, struct ThreadLinks* links, u32 cells) {
  UNROLL
  for (int round = 0; round < kRounds; ++round) {
    if (cell_of_round(round) >= cells) continue;
    LOCAL storage* const own = tile + slot_in_chunk(cell_of_round(round));
    u32* const words = links->words[round];
    u32 neighbour[kPairs];
    storage sent[kPairs];
    storage arriving[kPairs];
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

FUNCTION struct Collided collide_in_tile(LOCAL storage* tile, u32 cell, const struct Relaxation rates,
                                         real added_density) {
  LOCAL storage* const own = tile + slot_in_chunk(cell);
  real f[kDirections];
  UNROLL
  for (int q = 0; q < kDirections; ++q) f[opposite(q)] = from_storage(own[q * kBatchCells]);
  const struct Collided collided = COLLIDE(f, rates, added_density);
  UNROLL
  for (int q = 0; q < kDirections; ++q) own[q * kBatchCells] = to_storage(f[q]);
  return collided;
}

#define CHUNK_PARAMETERS                                                                                             \
  GLOBAL storage *populations, GLOBAL const struct Chunk *RESTRICT chunks, GLOBAL const uint4 *RESTRICT eight_links, \
      GLOBAL const u16 *RESTRICT ninth_link

// `streamed` says that stream_chunks has already done the first step's streaming.
FUNCTION void pass_over_chunk(CHUNK_PARAMETERS, u32 streamed, const struct Relaxation rates, bool measured,
                              MEASURE_PARAMETERS, LOCAL uint4* words) {
  const struct Chunk chunk = chunks[GROUP_ID];
  GLOBAL uint4* const home = (GLOBAL uint4*)(populations + (u64)chunk.first_batch * kBatchSlots);
  LOCAL storage* const tile = (LOCAL storage*)words;
  piece += (u64)chunk.first_batch * kBatchCells;

  begin_tile_load(words, home, tile_words(chunk));
  struct ThreadLinks links;
  load_links(&links, chunk, eight_links, ninth_link);
  float added[kRounds];
  UNROLL
  for (int round = 0; round < kRounds; ++round) {
    const u32 cell = cell_of_round(round);
    added[round] = measured && cell < chunk.cells ? added_density[piece[cell]] : -0.0f;
  }
  finish_tile_load();

  struct Tally tally = {0};
  if (!streamed) stream_in_tile(tile, &links, chunk.cells);
  BARRIER();
  UNROLL
  for (int round = 0; round < kRounds; ++round) {
    if (cell_of_round(round) >= chunk.cells) continue;
    tally.power += power(collide_in_tile(tile, cell_of_round(round), rates, added[round]).arrived, rates);
  }

  u32 pieces[kRounds];
  UNROLL
  for (int round = 0; round < kRounds; ++round) {
    if (measured && cell_of_round(round) < chunk.inner_cells) pieces[round] = piece[cell_of_round(round)];
  }
  BARRIER();
  stream_in_tile(tile, &links, chunk.cells);
  BARRIER();
  UNROLL
  for (int round = 0; round < kRounds; ++round) {
    if (cell_of_round(round) >= chunk.inner_cells) continue;
    const struct Collided cell = collide_in_tile(tile, cell_of_round(round), rates, -uniform(0));
    if (measured) tally_second_step(&tally, cell, rates, mass + pieces[round], mass_scale);
  }

  store_tile(home, words, tile_words(chunk));
  if (measured) {
    BARRIER();
    write_tally(tally, words, group_sums);
  }
}

#define CHUNK_KERNEL(name, parameters...) BOUNDED_KERNEL(MAX_CHUNK_THREADS(STORAGE_BYTES), 1, name, parameters)

CHUNK_KERNEL(chunk_pass, CHUNK_PARAMETERS, u32 streamed, struct Relaxation rates) {
  pass_over_chunk(populations, chunks, eight_links, ninth_link, streamed, rates, false, 0, 0, 0, 0, 0, 0, local_memory);
}

CHUNK_KERNEL(measured_chunk_pass, CHUNK_PARAMETERS, u32 streamed, struct Relaxation rates, MEASURE_PARAMETERS) {
  pass_over_chunk(populations, chunks, eight_links, ninth_link, streamed, rates, true, piece, added_density, mass,
                  mass_scale, group_sums, chunk_count, local_memory);
}

// Streams and does nothing else. Every cell's slots then hold what arrives at it.
CHUNK_KERNEL(stream_chunks, CHUNK_PARAMETERS) {
  const struct Chunk chunk = chunks[GROUP_ID];
  GLOBAL uint4* const home = (GLOBAL uint4*)(populations + (u64)chunk.first_batch * kBatchSlots);
  begin_tile_load(local_memory, home, tile_words(chunk));
  struct ThreadLinks links;
  load_links(&links, chunk, eight_links, ninth_link);
  finish_tile_load();
  stream_in_tile((LOCAL storage*)local_memory, &links, chunk.cells);
  store_tile(home, local_memory, tile_words(chunk));
}
