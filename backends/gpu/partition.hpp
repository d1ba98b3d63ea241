// Cuts the pores into chunks with few links between them.
#pragma once

#include <vector>

#include "geometry/pore_space.hpp"

namespace pumice::gpu {

struct Partition {
  HostArray<PieceIndex> pieces;          // chunk by chunk
  std::vector<std::size_t> first_piece;  // of each chunk in `pieces`, and the end of the last
  HostArray<std::uint32_t> chunk_of_piece;
  std::size_t border_chunks = 0;  // the first so many hold every piece that another process keeps as a ghost

  [[nodiscard]] std::size_t chunk_count() const { return first_piece.size() - 1; }
  [[nodiscard]] std::span<const PieceIndex> pieces_of(std::size_t chunk) const {
    return std::span(pieces).subspan(first_piece[chunk], first_piece[chunk + 1] - first_piece[chunk]);
  }
};

// Chunks of whole pieces, with at most `max_cells` cells, which must be at least 64. A chunk's pieces are in row order.
Partition partition_into_chunks(const FlowDomain& domain, int max_cells);

}  // namespace pumice::gpu
