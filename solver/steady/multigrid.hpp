// Aggregation multigrid for the Laplacian of the graph of pieces, on the device. Several processes have the same
// levels as one. Each holds a part of them, down to a small level that all gather.
#pragma once

#include <optional>
#include <vector>

#include "backends/device_halo.hpp"
#include "kernels/arrays.hpp"
#include "solver/steady/coarsening.hpp"
#include "solver/steady/dense_inverse.hpp"

namespace pumice {

class Multigrid {
 public:
  // For a graph of the pieces of so many cells in all.
  Multigrid(Backend& backend, Graph graph, Halo halo, std::size_t cells, Contrast contrast);

  // By piece: the weight that holds its value at 0. Must be called before the first cycle.
  void anchor(std::span<const float> finest_anchors);

  // By piece: the right-hand side, for the caller to fill.
  [[nodiscard]] Buffer<float>& source() { return levels_.front().source; }

  // One W-cycle from zero: a fixed, symmetric, positive approximation of the inverse. Returns its solution by piece.
  const Buffer<float>& cycle();

 private:
  struct Level {
    Level(Backend& backend, const Graph& graph, const Halo& ghosts);

    // The next level is then the whole of this one.
    [[nodiscard]] bool is_gathered() const { return !bytes_of_each.empty(); }

    std::size_t nodes;
    DeviceHalo halo;
    std::optional<DeviceHalo> children_halo;  // in the level before
    std::vector<std::size_t> bytes_of_each;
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
  void solve(std::size_t depth, int cycles);
  void restrict_to(Level& coarse, Buffer<float>& fine, Buffer<float>& sums);
  void solve_densely(Buffer<float>& x);
  void gather(const Level& level, const Buffer<float>& part, Buffer<float>& whole);
  void smooth(Level& level, const Buffer<float>& x, Buffer<float>& smoothed);

  Backend& backend_;
  std::vector<Level> levels_;
  Graph coarsest_;
  Rows rows_{};  // of its inverse, that this process needs
  std::vector<float> gathered_;
  DenseInverse<float> inverse_;           // of the coarsest level
  DenseInverse<double> precise_inverse_;  // in its place, for a high contrast
};

}  // namespace pumice
