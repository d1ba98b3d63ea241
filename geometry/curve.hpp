// Space-filling curves.
#pragma once

#include <cstdint>
#include <vector>

#include "geometry/brick.hpp"

namespace pumice {

// A point's place along the curve through a cube of edge 2^bits, for 1 to 21 bits.
std::uint64_t curve_key(const Int3& point, int bits, Ordering ordering);

// The curve through the bricks of a box. It finishes a tile before it leaves it.
class BrickCurve {
 public:
  BrickCurve(const Int3& box, Ordering ordering);

  // Of the brick that holds a voxel.
  [[nodiscard]] std::uint64_t key(const Int3& voxel) const {
    return curve_key({voxel[kX] / kBrickEdge, voxel[kY] / kBrickEdge, voxel[kZ] / kBrickEdge}, bits_, ordering_);
  }

  // The first voxel of each tile, in order.
  [[nodiscard]] std::vector<Int3> tiles() const;

  [[nodiscard]] Ordering ordering() const { return ordering_; }

 private:
  Int3 box_;
  int bits_;
  Ordering ordering_;
};

}  // namespace pumice
