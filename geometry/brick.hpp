// A brick is 4 x 4 x 4 voxels in one 64-bit word, so that set-up handles 64 voxels with each instruction.
#pragma once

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

}  // namespace pumice
