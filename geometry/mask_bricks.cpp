// A mask, brick by brick.
#include "geometry/mask_bricks.hpp"

#include "platform/team.hpp"
#include "platform/threads.hpp"

namespace pumice {

VoxelBits brick_of(const Mask& mask, const Int3& origin) {
  VoxelBits voxels = 0;
  for (int z = origin[kZ]; z < std::min(origin[kZ] + kBrickEdge, mask.size()[kZ]); ++z) {
    for (int y = origin[kY]; y < std::min(origin[kY] + kBrickEdge, mask.size()[kY]); ++y)
      voxels |= (mask.row(y, z)[origin[kX] / 64] >> origin[kX] % 64 & 0xf) << bit_of({0, y, z});
  }
  return voxels;
}

std::vector<std::uint32_t> fluid_by_tile(const Mask& mask) {
  static_assert(2 * kTileEdge == 64);
  const TileGrid tiles(mask.size());
  const Slab slab = own_slab(mask.size()[kZ]);
  std::vector<std::uint32_t> counts(tiles.count());
  parallel_ranges(mask.size()[kY], kTileEdge, [&](std::size_t first_y, std::size_t last_y) {
    for (int z = slab.first; z < slab.last; ++z) {
      for (auto y = static_cast<int>(first_y); y < static_cast<int>(last_y); ++y) {
        for (std::uint32_t* count = &counts[tiles.index({0, y, z})]; const std::uint64_t word : mask.row(y, z)) {
          *count++ += std::popcount(static_cast<std::uint32_t>(word));
          *count++ += std::popcount(word >> kTileEdge);
        }
      }
    }
  });
  return counts;
}

void set_voxels(Mask& mask, const BrickList& bricks, bool fluid) {
  std::vector<BrickList> lists(team::size());
  for (const BrickVoxels& brick : bricks) lists[owner_of_plane(brick.origin()[kZ], mask.size()[kZ])].push_back(brick);
  for (const BrickList& list : team::trade(std::move(lists))) {
    for (const BrickVoxels& brick : list)
      for_each_bit(brick.voxels, [&](int bit) { mask.set(voxel_of(brick.origin(), bit), fluid); });
  }
}

}  // namespace pumice
