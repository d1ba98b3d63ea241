// The exact solve on the multigrid's coarsest level.
#pragma once

#include <span>

#include "geometry/graph.hpp"

namespace pumice {

struct Rows {
  std::size_t first;
  std::size_t count;
};

// The pseudo-inverse of a graph's Laplacian with these anchors, in rows of `row_length` that are filled up with zeros.
template <class Real>
HostArray<Real> dense_inverse(const Graph& graph, std::span<const float> anchors, Rows rows, std::size_t row_length);

}  // namespace pumice
