// From voxels of three different edges to cubes.
#include "geometry/resampling.hpp"

#include <algorithm>
#include <cmath>

namespace pumice {

Mask in_cubes(Mask mask, const std::array<double, 3>& edges) {
  const double cube = std::ranges::min(edges);
  Int3 size{};
  for (const Axis axis : kAxes)
    size[axis] = static_cast<int>(std::min(std::round(mask.size()[axis] * edges[axis] / cube), 1e9));
  if (size == mask.size()) return mask;
  Mask cubes(size);
  std::array<std::vector<int>, 3> source;
  for (const Axis axis : kAxes) {
    for (int i = 0; i < size[axis]; ++i) {
      source[axis].push_back(std::min(static_cast<int>((i + 0.5) * cube / edges[axis]), mask.size()[axis] - 1));
    }
  }
  const MaskPlanes held(mask, std::span(source[kZ]).subspan(cubes.slab().first, cubes.slab().count()));
  cubes.for_each_plane([&](int z) {
    for (int y = 0; y < size[kY]; ++y) {
      if (size[kX] == mask.size()[kX]) {
        std::ranges::copy(held->row(source[kY][y], source[kZ][z]), cubes.row(y, z).begin());
        continue;
      }
      for (int x = 0; x < size[kX]; ++x)
        cubes.set({x, y, z}, held->fluid({source[kX][x], source[kY][y], source[kZ][z]}));
    }
  });
  return cubes;
}

}  // namespace pumice
