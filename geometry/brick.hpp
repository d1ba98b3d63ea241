// A brick is 4 x 4 x 4 voxels in one 64-bit word, so that set-up handles 64 voxels with each instruction.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

#include "geometry/box.hpp"

namespace pumice {

inline constexpr int kBrickEdge = 4;

// A set of voxels of one brick. Voxel (x, y, z) is bit x + 4 y + 16 z.
using VoxelBits = std::uint64_t;

inline constexpr Int3 kBitStride{1, 4, 16};

constexpr int bit_of(const Int3& voxel) { return (voxel[kX] & 3) + 4 * (voxel[kY] & 3) + 16 * (voxel[kZ] & 3); }

constexpr Int3 voxel_of(const Int3& brick_origin, int bit) {
  return {brick_origin[kX] + (bit & 3), brick_origin[kY] + (bit >> 2 & 3), brick_origin[kZ] + (bit >> 4)};
}

// The 16 voxels whose coordinate along `axis` is `layer`.
constexpr VoxelBits brick_layer(Axis axis, int layer) {
  constexpr std::array<VoxelBits, 3> first{0x1111111111111111, 0x000f000f000f000f, 0xffff};
  return first[axis] << (layer * kBitStride[axis]);
}

// How many voxels of the set come before `bit`.
constexpr int rank_of(VoxelBits voxels, int bit) { return std::popcount(voxels & ((VoxelBits{1} << bit) - 1)); }

template <class Body>
constexpr void for_each_bit(std::uint64_t bits, Body&& body) {
  for (; bits != 0; bits &= bits - 1) body(std::countr_zero(bits));
}

// Calls body(voxels) for each set of the voxels that connect through faces, lowest first.
template <class Body>
constexpr void for_each_connected(VoxelBits voxels, const Body& body) {
  while (voxels != 0) {
    VoxelBits set = voxels & (~voxels + 1);
    for (VoxelBits before = 0; set != before && set != voxels;) {
      before = set;
      for (const Axis axis : kAxes) {
        const VoxelBits up = (set & ~brick_layer(axis, kBrickEdge - 1)) << kBitStride[axis];
        const VoxelBits down = (set & ~brick_layer(axis, 0)) >> kBitStride[axis];
        set |= (up | down) & voxels;
      }
    }
    body(set);
    voxels ^= set;
  }
}

// A tile is a cube of bricks.
inline constexpr int kTileEdge = 8 * kBrickEdge;
inline constexpr std::size_t kTileBricks = 512;

// Numbers the tiles of a box by rows, with one more all around it.
class TileGrid {
 public:
  explicit TileGrid(const Int3& box) {
    for (const Axis axis : kAxes) counts_[axis] = (box[axis] + kTileEdge - 1) / kTileEdge + 2;
  }

  [[nodiscard]] std::size_t count() const { return voxel_count(counts_); }

  [[nodiscard]] std::size_t index(const Int3& voxel) const {
    const auto along = [&](Axis axis) { return static_cast<std::size_t>(voxel[axis] + kTileEdge) / kTileEdge; };
    return (along(kZ) * counts_[kY] + along(kY)) * counts_[kX] + along(kX);
  }

 private:
  Int3 counts_{};
};

// Calls body(origin) for the cubes of edge `step` that cover [from, from + edge) inside the box.
template <class Body>
void for_each_cube(const Int3& from, int edge, int step, const Int3& box, const Body& body) {
  for (int z = from[kZ]; z < std::min(from[kZ] + edge, box[kZ]); z += step) {
    for (int y = from[kY]; y < std::min(from[kY] + edge, box[kY]); y += step) {
      for (int x = from[kX]; x < std::min(from[kX] + edge, box[kX]); x += step) body(Int3{x, y, z});
    }
  }
}

}  // namespace pumice
