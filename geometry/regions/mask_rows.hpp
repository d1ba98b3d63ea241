// Filling a mask by runs along its rows.
#pragma once

#include <algorithm>
#include <cmath>

#include "geometry/mask.hpp"
#include "platform/threads.hpp"

namespace pumice {

// Sets the voxels of a row whose x lies in (from, to]. Either may lie outside the box.
inline void set_run(Mask& mask, int y, int z, double from, double to, bool fluid) {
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

// Calls body(y, z) for each row of a box, in parallel.
template <class Body>
void for_each_row(const Int3& box, const Body& body) {
  parallel_for(static_cast<std::size_t>(box[kY]) * box[kZ], 512,
               [&](std::size_t row) { body(static_cast<int>(row % box[kY]), static_cast<int>(row / box[kY])); });
}

}  // namespace pumice
