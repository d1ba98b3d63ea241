// Aggregation multigrid for the Laplacian of the graph of pieces, on the device.
#pragma once

#include <vector>

#include "backends/backend.hpp"
#include "kernels/arrays.hpp"
#include "solver/steady/coarsening.hpp"

namespace pumice {

class Multigrid {
 public:
  // For a graph of the pieces of so many cells.
  Multigrid(Backend& backend, Graph graph, std::size_t cells, Contrast contrast);

  // By piece: the weight that holds its value at 0. Must be called before the first cycle.
  void anchor(std::span<const float> finest_anchors);

  // By piece: the right-hand side, for the caller to fill.
  [[nodiscard]] Buffer<float>& source() { return levels_.front().source; }

  // One W-cycle from zero: a fixed, symmetric, positive approximation of the inverse. Returns its solution by piece.
  const Buffer<float>& cycle();

 private:
  struct Level {
    Level(Backend& backend, const Graph& graph);

    std::size_t nodes;
    Buffer<u32> first_edge;
    Buffer<kernels::WeightedEdge> edges;
    Buffer<float> anchor, step, source, x, scratch;
    Buffer<u32> parent;                 // in the next level
    Buffer<u32> first_child, children;  // in the level before
  };

  template <class Real>
  struct DenseInverse {
    Buffer<Real> matrix;
    Buffer<Real> parts;  // of its product with the source
  };

  // Improves a level's x, which must have been smoothed once.
  void finish_cycle(std::size_t depth);
  void smooth(Level& level, const Buffer<float>& x, Buffer<float>& smoothed);

  Backend& backend_;
  std::vector<Level> levels_;
  Graph coarsest_;
  DenseInverse<float> inverse_;           // of the coarsest level
  DenseInverse<double> precise_inverse_;  // in its place, for a high contrast
};

}  // namespace pumice
