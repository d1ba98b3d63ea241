// A mask, brick by brick.
#pragma once

#include <algorithm>
#include <vector>

#include "geometry/brick.hpp"
#include "geometry/mask.hpp"

namespace pumice {

// Some voxels of a brick, as they travel between processes.
struct BrickVoxels {
  BrickVoxels() = default;
  BrickVoxels(const Int3& origin, VoxelBits bits)
      : voxels(bits),
        place{static_cast<std::uint16_t>(origin[kX]), static_cast<std::uint16_t>(origin[kY]),
              static_cast<std::uint16_t>(origin[kZ])} {}

  [[nodiscard]] Int3 origin() const { return {place[kX], place[kY], place[kZ]}; }

  VoxelBits voxels = 0;
  std::array<std::uint16_t, 4> place{};
};

using BrickList = std::vector<BrickVoxels>;

// The fluid voxels of the brick that starts at `origin`.
VoxelBits brick_of(const Mask& mask, const Int3& origin);

// Calls body(origin, voxels) for each brick that starts in plane z and has fluid.
template <class Body>
void for_each_brick_of_layer(const Mask& mask, int z, const Body& body) {
  const Int3& box = mask.size();
  std::vector<VoxelBits> row((box[kX] + kBrickEdge - 1) / kBrickEdge);
  for (int y = 0; y < box[kY]; y += kBrickEdge) {
    std::ranges::fill(row, 0);
    for (int line_z = z; line_z < std::min(z + kBrickEdge, box[kZ]); ++line_z) {
      for (int line_y = y; line_y < std::min(y + kBrickEdge, box[kY]); ++line_y) {
        const std::span words = mask.row(line_y, line_z);
        const int shift = bit_of({0, line_y, line_z});
        for (std::size_t b = 0; b < row.size(); ++b) row[b] |= (words[b / 16] >> (b % 16 * 4) & 0xf) << shift;
      }
    }
    for (std::size_t b = 0; b < row.size(); ++b) {
      if (row[b] != 0) body(Int3{static_cast<int>(b) * kBrickEdge, y, z}, row[b]);
    }
  }
}

// By TileGrid::index, the fluid voxels in this process's share of the planes.
std::vector<std::uint32_t> fluid_by_tile(const Mask& mask);

// Sets the voxels that any process lists.
void set_voxels(Mask& mask, const BrickList& bricks, bool fluid);

}  // namespace pumice
