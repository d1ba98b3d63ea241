// Layers of voxels around a mask.
#include "geometry/padding.hpp"

#include <utility>

#include "geometry/rearrange.hpp"
#include "platform/threads.hpp"

namespace pumice {
namespace {

template <class Body>
void for_each_row(Mask& mask, const Body& body) {
  parallel_for(mask.size()[kZ], 1, [&](std::size_t z) {
    for (int y = 0; y < mask.size()[kY]; ++y) body(mask.row(y, static_cast<int>(z)));
  });
}

void swap_phases(Mask& mask) {
  for_each_row(mask, [spare_bits = -mask.size()[kX] & 63](std::span<u64> row) {
    for (u64& word : row) word = ~word;
    row.back() &= ~u64{0} >> spare_bits;
  });
}

Int3 size_in_words(const Mask& mask) {
  return {static_cast<int>(mask.row(0, 0).size()), mask.size()[kY], mask.size()[kZ]};
}

}  // namespace

Mask padded(Mask mask, const Padding& padding) {
  Int3 size = mask.size();
  for (const Axis axis : kAxes) size[axis] += padding.layers[axis][0] + padding.layers[axis][1];
  Mask larger(size);
  if (padding.with == Phase::fluid) swap_phases(mask);
  // Whole words move as an extension with zeros, which leaves a shift of less than a word.
  const Int3 offset{padding.layers[kX][0] / 64, padding.layers[kY][0], padding.layers[kZ][0]};
  rearrange(Extension{size_in_words(mask), size_in_words(larger), offset, sizeof(u64)},
            std::as_bytes(mask.row(0, 0)).data(), std::as_writable_bytes(larger.row(0, 0)).data());
  for_each_row(larger, [shift = padding.layers[kX][0] % 64](std::span<u64> row) {
    for (u64 carried = 0; u64 & word : row) word = (word << shift) | std::exchange(carried, word >> 1 >> (63 - shift));
  });
  if (padding.with == Phase::fluid) swap_phases(larger);
  return larger;
}

}  // namespace pumice
