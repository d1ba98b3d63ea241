// The pores as a weighted graph of pieces.
#pragma once

#include <cstdint>
#include <span>

#include "geometry/cells.hpp"

namespace pumice {

struct Edge {
  std::uint32_t to;
  float weight;
};

// Compressed rows. Each edge stands in the rows of both its ends.
struct PieceGraph {
  HostArray<std::uint32_t> first_edge{0};  // one more than there are nodes
  HostArray<Edge> edges;

  [[nodiscard]] std::size_t node_count() const { return first_edge.size() - 1; }
  [[nodiscard]] std::span<const Edge> row(std::size_t node) const {
    return std::span(edges).subspan(first_edge[node], first_edge[node + 1] - first_edge[node]);
  }
};

}  // namespace pumice
