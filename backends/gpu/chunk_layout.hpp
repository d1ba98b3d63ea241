// The tables of chunk_format.h, built on the host and kept on the device.
#pragma once

#include "backends/lattice.hpp"

namespace pumice::gpu {

#include "backends/gpu/chunk_format.h"

struct ChunkLayout {
  // `max_cells` is a multiple of 32, and at least 64.
  ChunkLayout(Backend& backend, const FlowDomain& domain, int max_cells);

  [[nodiscard]] std::size_t position_count() const { return piece.size(); }

  HostArray<u32> position;  // of each cell
  Buffer<Chunk> chunks;
  Buffer<EightLinks> eight_links;  // these three by position
  Buffer<u16> ninth_link;
  Buffer<PieceIndex> piece;
  Buffer<SeamBatch> seam_batches;
  Buffer<u32> far_positions;
};

}  // namespace pumice::gpu
