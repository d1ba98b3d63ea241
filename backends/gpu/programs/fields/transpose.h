// Transposes that move the x axis.

#if ELEMENT_BYTES == 8
typedef u64 word;
typedef u64 bits;
#elif ELEMENT_BYTES == 4
typedef u32 word;
typedef u32 bits;
#else
typedef u32 word;
typedef element bits;
#endif

#define PER_WORD ELEMENTS_IN_WORD(ELEMENT_BYTES)
#define ROW_WORDS TILE_ROW_WORDS(ELEMENT_BYTES)
#define COLUMN_WORDS TILE_COLUMN_WORDS(ELEMENT_BYTES)
#define PER_SECTOR (SECTOR_BYTES / ELEMENT_BYTES)
#define LOADS (TILE_ROWS(ELEMENT_BYTES) * ROW_WORDS / FIELD_THREADS)

// A group turns one tile in local memory. Global memory is touched in whole words, whatever the element. Each output
// row's part of the tile starts on a sector, up to a sector before the tile does, since two groups that shared a sector
// would both have to fetch it.
FIELD_KERNEL(transpose_tiles, GLOBAL const word* RESTRICT in, GLOBAL word* RESTRICT out, struct MatrixBatch batch,
             struct TileGrid grid) {
  const struct Division across = divide(GROUP_ID, grid.across);
  const struct Division down = divide(across.quotient, grid.down);
  const int first_column = (int)across.remainder * (int)grid.columns;
  const int columns = min(batch.width - first_column, (int)grid.columns);
  const int first_row = (int)down.remainder * COLUMN_WORDS * PER_WORD;
  LOCAL word* const tile = (LOCAL word*)local_memory;

  const int read_step = FIELD_THREADS / ROW_WORDS;
  const int read_lane = THREAD_ID % ROW_WORDS;
  const int tile_row = THREAD_ID / ROW_WORDS;
  const int row = first_row - PER_SECTOR + tile_row;
  const int end_row = min(batch.height, first_row + COLUMN_WORDS * PER_WORD);
  // A row goes into the tile from the start of the word that it begins in.
  const i64 corner = (i64)(down.quotient * batch.in_matrix_stride) +
                     (first_row - PER_SECTOR) * (i64)batch.in_row_stride + first_column;
  const i64 source = corner + tile_row * (i64)batch.in_row_stride;
  const int offset = (int)source & (PER_WORD - 1);
  const int least_row = max(first_row - (int)grid.lead, 0);
  const u32 row_count = read_lane * PER_WORD - offset < columns ? end_row - least_row : 0;
  GLOBAL const word* from = in + (source - offset) / PER_WORD + read_lane;
  word loaded[LOADS];
  UNROLL
  for (int i = 0; i < LOADS; ++i) {
    loaded[i] = (u32)(row + i * read_step - least_row) < row_count ? *from : 0;
    from += batch.in_row_stride * (read_step / PER_WORD);
  }
  UNROLL
  for (int i = 0; i < LOADS; ++i) {
    tile[TILE_ROW_START(ELEMENT_BYTES, tile_row) + TILE_ROW_START(ELEMENT_BYTES, i * read_step) + read_lane] =
        loaded[i];
  }
  BARRIER();

  const int write_step = FIELD_THREADS / COLUMN_WORDS;
  const int write_lane = THREAD_ID % COLUMN_WORDS;
  const int tile_column = THREAD_ID / COLUMN_WORDS;
  const u64 target = down.quotient * batch.out_matrix_stride + (first_column + tile_column) * batch.out_row_stride;
  const int within_word = (int)(target % PER_WORD);
  // A thread's rows and columns are whole words apart, so where they start within a word never changes.
  int places[PER_WORD];
  UNROLL
  for (int k = 0; k < PER_WORD; ++k) {
    const int r = PER_SECTOR - within_word + write_lane * PER_WORD + k;
    places[k] = TILE_ROW_START(ELEMENT_BYTES, r) * PER_WORD + (((u32)corner + r * (u32)batch.in_row_stride) % PER_WORD);
  }
  u64 row_word = target / PER_WORD;
  _Pragma("unroll 4") for (int c = tile_column; c < columns; c += write_step) {
    const int back = (int)(row_word % (SECTOR_BYTES / sizeof(word)));
    LOCAL const bits* const values = (LOCAL const bits*)(tile - back * TILE_ROW_START(ELEMENT_BYTES, PER_WORD)) + c;
    word packed = 0;
    UNROLL
    for (int k = 0; k < PER_WORD; ++k) packed |= (word)values[places[k]] << (8 * ELEMENT_BYTES * k);
    const int along = first_row / PER_WORD + write_lane - back;
    const int first = along * PER_WORD - within_word;
    GLOBAL word* const to = out + row_word + along;
    if (first >= 0 && first + PER_WORD <= batch.height) {
      *to = packed;
    } else if (PER_WORD > 1 && first > -PER_WORD && first < batch.height) {
      UNROLL
      for (int k = 0; k < PER_WORD; ++k) {
        if ((u32)(first + k) < (u32)batch.height) ((GLOBAL bits*)to)[k] = (bits)(packed >> (8 * ELEMENT_BYTES * k));
      }
    }
    row_word += batch.out_row_stride * (write_step / PER_WORD);
  }
}

// Voxels of several components, in any order of the axes.
ARRAY_KERNEL(gather_voxels, GLOBAL const bits* RESTRICT in, GLOBAL bits* RESTRICT out, struct VoxelGather gather) {
  FOR_EACH (i) {
    const struct Division voxel = divide(i, gather.components);
    const struct Division row = divide(voxel.quotient, gather.width);
    const struct Division plane = divide(row.quotient, gather.rows);
    const u64 source =
        row.remainder * gather.strides[0] + plane.remainder * gather.strides[1] + plane.quotient * gather.strides[2];
    const u64 k = voxel.remainder;
    const u64 component = k == 0 ? gather.first_three[0] : k == 1 ? gather.first_three[1] : gather.first_three[2];
    out[i] = in[source * gather.components.divisor + (k < 3 ? component : k)];
  }
}
