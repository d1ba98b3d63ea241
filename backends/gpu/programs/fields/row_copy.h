// Extension, cropping, and the transposes that keep rows whole. A thread writes one aligned chunk, which it puts
// together from the rows that cross it.

struct RowChunk {
  int x;  // of its first byte, in the row at hand
  int y;
  int z;
  u32 words[4];
};

// Adds what the row at hand has for the chunk.
FUNCTION void add_row(struct RowChunk* chunk, GLOBAL const u32* RESTRICT in, const struct RowCopy* copy) {
  const bool in_window = (chunk->y >= copy->first[1]) & (chunk->y < copy->last[1]) & (chunk->z >= copy->first[2]) &
                         (chunk->z < copy->last[2]);
  const int first = min(max(copy->first[0] - chunk->x, 0), ROW_CHUNK_BYTES);
  const int last = min(max(copy->last[0] - chunk->x, first), ROW_CHUNK_BYTES);
  const u32 wanted = in_window ? (1U << last) - (1U << first) : 0;  // a bit for each byte
  const i64 source = copy->offset + chunk->x + chunk->y * copy->row_stride + chunk->z * copy->plane_stride;
  const u32 offset = (u32)source & 3;
  u32 words[5];
  UNROLL
  for (int i = 0; i < 5; ++i) words[i] = (wanted << offset & 15U << 4 * i) != 0 ? in[(source >> 2) + i] : 0;
  UNROLL
  for (int i = 0; i < 4; ++i) {
    const u32 byte_mask = ((wanted >> 4 * i & 15) * 0x00204081U & 0x01010101U) * 0xffU;
    chunk->words[i] |= (u32)(((u64)words[i + 1] << 32 | words[i]) >> 8 * offset) & byte_mask;
  }
}

FIELD_KERNEL(copy_rows, GLOBAL const u32* RESTRICT in, GLOBAL uint4* RESTRICT out, struct RowCopy copy) {
  const u64 index = (u64)GROUP_ID * FIELD_THREADS + THREAD_ID;
  if (ROW_CHUNK_BYTES * index >= copy.bytes) return;
  const struct Division row = divide(ROW_CHUNK_BYTES * index, copy.row_bytes);
  const struct Division plane = divide(row.quotient, copy.rows);
  struct RowChunk chunk = {(int)row.remainder, (int)plane.remainder, (int)plane.quotient, {0, 0, 0, 0}};
  add_row(&chunk, in, &copy);
  while (chunk.x + ROW_CHUNK_BYTES > (int)copy.row_bytes.divisor) {
    chunk.x -= (int)copy.row_bytes.divisor;
    if (++chunk.y == (int)copy.rows.divisor) chunk.y = 0, ++chunk.z;
    add_row(&chunk, in, &copy);
  }
  const uint4 packed = {chunk.words[0], chunk.words[1], chunk.words[2], chunk.words[3]};
  out[index] = packed;
}
