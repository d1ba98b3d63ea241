// How the field kernels divide their work among a GPU's threads. The host and the programs both read this.

// NOLINTBEGIN(modernize-macro-to-enum): also OpenCL C.

#define FIELD_THREADS 256
#define FIELD_KERNEL(name, parameters...) BOUNDED_KERNEL(FIELD_THREADS, 1, name, parameters)

// The voxels along y that one thread of a stencil takes.
#define TRIANGLE_ROWS 8
#define FLUID_TRIANGLE_ROWS 4
#define MEDIAN_ROWS 2
#define FLUID_MEDIAN_ROWS 1

struct StencilGrid {
  struct Reciprocal groups_in_slab;
  struct Reciprocal padded_width;  // with one more voxel at each end
  u64 slab_planes;
};

// What a thread takes of each frame.
#define PACK_BYTES 8

// What a thread writes when rows are copied.
#define ROW_CHUNK_BYTES 16

// A tile of a transpose, for elements of so many bytes. It holds a sector of extra rows. One word of padding for each
// word of a column keeps the threads that read a column in different banks.
#define SECTOR_BYTES 32
#define ELEMENTS_IN_WORD(bytes) ((bytes) < 4 ? 4 / (bytes) : 1)
#define TILE_ROW_WORDS(bytes) ((bytes) == 4 || (bytes) == 8 ? 64 : 32)
#define TILE_COLUMN_WORDS(bytes) ((bytes) == 1 || (bytes) == 8 ? 32 : 64)
#define TILE_ROWS(bytes) (TILE_COLUMN_WORDS(bytes) * ELEMENTS_IN_WORD(bytes) + SECTOR_BYTES / (bytes))
#define TILE_ROW_START(bytes, row) ((row) * TILE_ROW_WORDS(bytes) + (row) / ELEMENTS_IN_WORD(bytes))

struct TileGrid {
  struct Reciprocal across;
  struct Reciprocal down;
  u64 columns;  // of a tile
  u64 lead;     // the most elements by which an output row starts after a sector does
};

struct VoxelGather {
  struct Reciprocal components;
  struct Reciprocal width;  // this and the rest by the output's axes
  struct Reciprocal rows;
  u64 strides[3];
  u64 first_three[3];  // the input's components that become the first three
};

// NOLINTEND(modernize-macro-to-enum)
