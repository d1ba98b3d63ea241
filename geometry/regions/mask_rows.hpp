// Filling a mask by runs along its rows.
#pragma once

#include <algorithm>
#include <cmath>

#include "geometry/mask.hpp"
#include "platform/threads.hpp"

namespace pumice {

// Sets the voxels of a row whose x lies in (from, to]. Either may lie outside the box, and the row outside the slab.
inline void set_run(Mask& mask, int y, int z, double from, double to, bool fluid) {
  if (!mask.slab().holds(z)) return;
  const auto after = [&](double x) {
    return static_cast<int>(std::clamp<double>(std::floor(x) + 1, 0, mask.size()[kX]));
  };
  const std::span row = mask.row(y, z);
  for (int x = after(from), end = after(to); x < end;) {
    const int count = std::min(end - x, 64 - x % 64);
    const std::uint64_t bits = ~std::uint64_t{0} >> (64 - count) << x % 64;
    row[x / 64] = fluid ? row[x / 64] | bits : row[x / 64] & ~bits;
    x += count;
  }
}

// Calls body(y, z) for each row of a mask's slab, in parallel.
template <class Body>
void for_each_row(const Mask& mask, const Body& body) {
  const std::size_t rows = mask.size()[kY];
  parallel_for(rows * mask.slab().count(), 512, [&](std::size_t row) {
    body(static_cast<int>(row % rows), mask.slab().first + static_cast<int>(row / rows));
  });
}

}  // namespace pumice
