// How the processes share the cells: each has a run of the bricks along the curve, with about as many fluid voxels.
#pragma once

#include <vector>

#include "geometry/curve.hpp"
#include "geometry/mask_bricks.hpp"

namespace pumice {

// A process keeps the cells within this many voxels of its own bricks as ghosts.
inline constexpr int kGhostDepth = kBrickEdge;

class Parts {
 public:
  Parts(const Mask& mask, Ordering ordering);

  [[nodiscard]] const BrickCurve& curve() const { return curve_; }

  // Of a voxel in the box, whether it is fluid or not.
  [[nodiscard]] int owner(const Int3& voxel) const {
    if (cuts_.empty()) return 0;
    const int of_tile = tile_owners_[tiles_.index(voxel)];
    return of_tile != kShared ? of_tile : owner_of_key(curve_.key(voxel));
  }

  // Lists the processes that hold a brick: its owner, and then those that keep it as ghosts.
  void list_holders(const Int3& origin, const Periodic& periodic, std::vector<int>& holders) const;

  // The bricks of a mask that this process holds.
  [[nodiscard]] std::vector<BrickList> deal(const Mask& mask, const Periodic& periodic) const;

 private:
  static constexpr int kShared = -1;

  [[nodiscard]] int owner_of_key(std::uint64_t key) const;

  Int3 box_;
  BrickCurve curve_;
  TileGrid tiles_;
  std::vector<std::uint64_t> cuts_;  // the first key of each process after the first
  std::vector<int> tile_owners_;
};

}  // namespace pumice
