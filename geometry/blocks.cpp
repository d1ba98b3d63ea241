// Cubes cut from a sample: where they lie, and their voxels.
#include "geometry/blocks.hpp"

#include <algorithm>
#include <cmath>
#include <set>

namespace pumice {

Blocks spread_blocks(const Int3& box, int edge, std::size_t count) {
  Int3 places{};
  Int3 pitch{edge, edge, edge};
  for (const Axis axis : kAxes) places[axis] = box[axis] / edge;
  const bool only_one_fits = voxel_count(places) == 1;
  for (const Axis axis : kAxes) {
    if (!only_one_fits || box[axis] == edge) continue;
    places[axis] = 2;
    pitch[axis] = box[axis] - edge;
  }
  // The additive sequence of the root of g^4 = g + 1 (Roberts, 2018) covers a box evenly, however soon it is stopped.
  constexpr double kRoot = 1.2207440846057595;
  constexpr std::array kStride{1 / kRoot, 1 / (kRoot * kRoot), 1 / (kRoot * kRoot * kRoot)};
  std::set<Int3> by_zyx;
  for (double n = 0; by_zyx.size() < std::min(count, voxel_count(places)); ++n) {
    const auto start = [&](Axis axis) {
      return pitch[axis] * static_cast<int>(places[axis] * std::fmod(0.5 + n * kStride[axis], 1.0));
    };
    by_zyx.insert({start(kZ), start(kY), start(kX)});
  }
  Blocks blocks{edge, {}, only_one_fits && by_zyx.size() > 1};
  for (const auto& [z, y, x] : by_zyx) blocks.corners.push_back({x, y, z});
  return blocks;
}

Mask cut_block(const Mask& mask, const Int3& corner, int edge) {
  Mask block({edge, edge, edge});
  const int shift = corner[kX] % 64;
  const auto [first, last] = block.slab();
  const MaskPlanes source(mask, planes_around({corner[kZ] + first, corner[kZ] + last}, 0, mask.size()[kZ], false));
  for (int z = first; z < last; ++z) {
    for (int y = 0; y < edge; ++y) {
      const auto from = source->row(corner[kY] + y, corner[kZ] + z).subspan(corner[kX] / 64);
      const auto to = block.row(y, z);
      for (std::size_t i = 0; i < to.size(); ++i) {
        to[i] = from[i] >> shift | (i + 1 < from.size() ? from[i + 1] << 1 << (63 - shift) : 0);
      }
      to.back() &= ~std::uint64_t{0} >> (-edge & 63);
    }
  }
  return block;
}

}  // namespace pumice
