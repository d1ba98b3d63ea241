// The usual sparse scheme in float32, as a baseline: two lattices and an adjacency list.
#pragma once

#include "backends/lattice.hpp"

namespace pumice::bench {

// The faces of the box are walls. Populations start at 0.
class PlainScheme {
 public:
  static constexpr std::size_t kBytesPerCell = (2 * kDirections + kLinks) * sizeof(float);

  PlainScheme(Backend& backend, const Cells& cells);

  void step(const Dynamics& dynamics);

  // What each cell has sent along q.
  [[nodiscard]] std::vector<float> sent(int q) const;

 private:
  Backend& backend_;
  std::size_t cells_;
  std::size_t stride_;
  Buffer<u32> adjacency_;
  Buffer<float> source_;
  Buffer<float> destination_;
};

}  // namespace pumice::bench
