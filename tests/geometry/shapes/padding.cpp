// Padding a mask.
#include "geometry/padding.hpp"

#include <doctest/doctest.h>

#include "tests/support/masks.hpp"

namespace pumice::test {
namespace {

TEST_CASE("padding moves every voxel, and surrounds them with solid or fluid") {
  std::mt19937 random(1);
  const auto length = [&] { return std::array{0, 1, 3, 63, 64, 65, 130}[random() % 7]; };
  for (unsigned trial = 0; trial < 60; ++trial) {
    const Mask mask = noise_mask({std::max(length(), 1), 3, 2}, 0.5, trial);
    const Padding padding{{{{length(), length()}, {1, 0}, {2, 1}}}, static_cast<Phase>(trial % 2)};
    const int width = padding.layers[kX][0] + mask.size()[kX] + padding.layers[kX][1];
    const Mask expected = mask_of({width, 4, 5}, [&](Int3 voxel) {
      for (const Axis axis : kAxes) {
        voxel[axis] -= padding.layers[axis][0];
        if (voxel[axis] < 0 || voxel[axis] >= mask.size()[axis]) return padding.with == Phase::fluid;
      }
      return mask.fluid(voxel);
    });
    CHECK(padded(mask, padding) == expected);
  }
}

}  // namespace
}  // namespace pumice::test
