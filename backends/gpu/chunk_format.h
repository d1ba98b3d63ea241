// How the lattice lies in a GPU's memory. The host and the GPU's programs both read this text.
//
// Cells are cut into chunks that fit in local memory. A chunk is a run of batches of 32 cells, and a batch holds its
// populations as [direction][cell]. A cell's `position` is its batch times 32 plus its lane. The cells with links to
// other chunks, or on a face of the box, are seam cells and come last in their chunk.

enum {
  kBatchCells = 32,
  kBatchSlots = kDirections * kBatchCells,
  kRounds = 4,  // the most cells of a chunk that one thread takes
  kNoLink = 0xffff,
  kSeamThreads = 128,
  kPairSums = 6  // the doubles of a PairSums
};

// The most threads on a chunk: as many as have the registers to collide without spilling.
#define MAX_CHUNK_THREADS(storage_bytes) ((storage_bytes) == 8 ? 384 : 768)

// The piece of the cells that fill up a chunk's last batch.
#define PADDING_PIECE 0xffffffffU

// Where direction 0 of a cell is stored, from the start of its chunk or of the lattice.
TABLE u32 slot_in_chunk(u32 cell) { return cell / kBatchCells * kBatchSlots + cell % kBatchCells; }
TABLE u64 slot_in_lattice(u32 position) { return (u64)(position / kBatchCells) * kBatchSlots + position % kBatchCells; }

struct Chunk {
  u32 first_batch;
  u16 cells;
  u16 inner_cells;  // those that take both steps in local memory: whole batches, and no seam cells
};

// Inside a chunk, each cell has slot_in_chunk of its neighbour along each odd direction, or kNoLink. The first eight
// are read as one 16-byte word, and the ninth from an array of its own.
struct EightLinks {
  u16 neighbour[8];
};

// A batch whose cells take their second step in the seam pass.
struct __attribute__((aligned(16))) SeamBatch {
  u32 last_position;     // of a cell that is not padding
  u32 first_crossing;    // in the list of the far cells' positions, which runs by direction and then by lane
  u32 crossing[kLinks];  // [q - 1]: the lanes whose link along q ends in another chunk
};

// An irregular link.
struct SlotSwap {
  u64 one;
  u64 other_and_negate;  // the slot times 2, plus 1 to reverse the sign
};
