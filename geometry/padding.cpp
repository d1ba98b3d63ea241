// Layers of voxels around a mask.
#include "geometry/padding.hpp"

#include <algorithm>
#include <utility>

#include "kernels/dialect.h"

namespace pumice {
namespace {

template <class Body>
void for_each_row(Mask& mask, const Body& body) {
  mask.for_each_plane([&](int z) {
    for (int y = 0; y < mask.size()[kY]; ++y) body(mask.row(y, z));
  });
}

void swap_phases(Mask& mask) {
  for_each_row(mask, [spare_bits = -mask.size()[kX] & 63](std::span<u64> row) {
    for (u64& word : row) word = ~word;
    row.back() &= ~u64{0} >> spare_bits;
  });
}

}  // namespace

Mask padded(Mask mask, const Padding& padding) {
  Int3 size = mask.size();
  for (const Axis axis : kAxes) size[axis] += padding.layers[axis][0] + padding.layers[axis][1];
  Mask larger(size);
  if (padding.with == Phase::fluid) swap_phases(mask);
  const int below = padding.layers[kZ][0];
  const Slab moved{std::max(larger.slab().first - below, 0), std::min(larger.slab().last - below, mask.size()[kZ])};
  const MaskPlanes source(mask, planes_around(moved, 0, mask.size()[kZ], false));
  // Whole words move first, which leaves a shift of less than a word.
  larger.for_each_plane([&](int z) {
    for (int y = 0; moved.holds(z - below) && y < mask.size()[kY]; ++y) {
      std::ranges::copy(source->row(y, z - below),
                        &larger.row(y + padding.layers[kY][0], z)[padding.layers[kX][0] / 64]);
    }
  });
  for_each_row(larger, [shift = padding.layers[kX][0] % 64](std::span<u64> row) {
    for (u64 carried = 0; u64 & word : row) word = (word << shift) | std::exchange(carried, word >> 1 >> (63 - shift));
  });
  if (padding.with == Phase::fluid) swap_phases(larger);
  return larger;
}

}  // namespace pumice
