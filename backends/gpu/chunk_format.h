// How the lattice lies in a GPU's memory. The host and the GPU's programs both read this text.
//
// Cells are cut into chunks that fit in local memory. A chunk is a run of batches of 32 cells, and a batch holds its
// populations as [direction][cell]. A cell's `position` is its batch times 32 plus its lane. The cells with links to
// other chunks or processes, or on a face of the box, are seam cells and come last in their chunk.

enum {
  kBatchCells = 32,
  kRounds = 4,  // the most cells of a chunk that one thread takes
  kNoLink = 0xffff,
  kSeamThreads = 128,
  kPairSums = 6  // the doubles of a PairSums
};

// The most threads on a chunk: as many as have the registers to collide without spilling.
#define MAX_CHUNK_THREADS(storage_bytes, directions) (((directions) == 27 ? 512 : 768) / ((storage_bytes) == 8 ? 2 : 1))

// The piece of the cells that fill up a chunk's last batch.
#define PADDING_PIECE 0xffffffffU

// The same for their place in the canonical order.
#define PADDING_CELL 0xffffffffU

// Where direction 0 of a cell is stored, from the start of its chunk or of the lattice.
TABLE u32 slot_in_chunk(u32 cell, u32 directions) {
  return cell / kBatchCells * (directions * kBatchCells) + cell % kBatchCells;
}
TABLE u64 slot_in_lattice(u32 position, u32 directions) {
  return (u64)(position / kBatchCells) * (directions * kBatchCells) + position % kBatchCells;
}

struct __attribute__((aligned(16))) Chunk {
  u32 first_batch;
  u16 cells;
  u16 inner_cells;  // those that take both steps in local memory: whole batches, and no seam cells
  u32 first_wall;   // its TileWalls
  u32 walls;
};

// Inside a chunk, each cell has slot_in_chunk of its neighbour along each odd direction, or kNoLink. The first eight
// are read as one 16-byte word, and the rest from an array that has this many for each cell.
TABLE int more_links_per_cell(int directions) { return directions == kD3Q19 ? 1 : 8; }

// A batch whose cells take their second step in the seam pass is 1 + directions words: the position of its last cell
// that is not padding; where it starts in the list of the far cells' positions, which runs by direction and then by
// lane; and for each link the lanes where it ends in another chunk.
enum { kLastPosition, kFirstCrossing, kCrossingLanes };

// A cut link without a source, whose cell and the cell behind it lie in one chunk. Slots are from the chunk's start.
struct __attribute__((aligned(8))) TileWall {
  u16 slot;
  u16 behind_slot;  // of the same direction; equal to `slot` if no cell is behind
  struct LinkShares shares;
};

// Any other cut link. Both its cells are seam cells, so it is served between the passes.
struct __attribute__((aligned(16))) SeamWall {
  u64 slot;
  u64 behind_slot;
  int to_back_slot;  // from `slot` to the cell's own slot of the opposite direction
  struct LinkShares shares;
  u32 link;
  u32 unswapped;  // a bit for each step of a pair after which the link to the cell behind has yet to stream
};

// An irregular link.
struct SlotSwap {
  u64 one;
  u64 other_and_negate;  // the slot times 2, plus 1 to reverse the sign
};
