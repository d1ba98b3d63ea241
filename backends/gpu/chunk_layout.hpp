// The tables of chunk_format.h, built on the host and kept on the device.
#pragma once

#include "backends/lattice.hpp"

namespace pumice::gpu {

#include "backends/gpu/chunk_format.h"

struct ChunkLayout {
  // `max_cells` is a multiple of 32, and at least 64.
  ChunkLayout(Backend& backend, const FlowDomain& domain, int max_cells, const Boundary* boundary);

  [[nodiscard]] std::size_t position_count() const { return piece.size(); }
  [[nodiscard]] std::size_t slot_count() const { return position_count() * directions + spare_swaps.size(); }
  [[nodiscard]] std::size_t seam_batch_count() const { return seam_batches.size() / (1 + directions); }
  [[nodiscard]] u64 slot(CellIndex cell, int q) const {
    return slot_in_lattice(position[cell], directions) + static_cast<u64>(q) * kBatchCells;
  }

  int directions;
  std::size_t border_chunks = 0;  // the first so many have all links to other processes
  std::size_t border_seam_batches = 0;
  HostArray<u32> position;  // of each cell
  Buffer<Chunk> chunks;
  Buffer<u16> eight_links;  // these three by position
  Buffer<u16> more_links;
  Buffer<PieceIndex> piece;
  Buffer<u32> seam_batches;
  Buffer<u32> far_positions;
  Buffer<TileWall> tile_walls;
  Buffer<u32> tile_wall_links;
  Buffer<SeamWall> seam_walls;
  Buffer<u64> watched_slots;
  // For each wall with a ghost behind it: a spare slot after the cells', which keeps what was sent there.
  std::vector<SlotSwap> spare_swaps;
};

// For each piece, the voxels that the boundary needs to be seam cells.
HostArray<VoxelBits> boundary_seam_voxels(const Cells& cells, const Boundary& boundary);

// Fills in the last five tables of a layout, and the chunks' walls.
void place_boundary(Backend& backend, const Cells& cells, const Boundary& boundary, std::span<Chunk> chunks,
                    ChunkLayout& layout);

}  // namespace pumice::gpu
