// A slice of a sample, drawn in half blocks, two of which make a character.
#include "solver/output/slice_picture.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace pumice {

std::string slice_picture(const Mask& mask) {
  constexpr int kPixels = 48;  // along the longer edge
  const Int3& size = mask.size();
  const Axis normal = std::ranges::min({kZ, kY, kX}, {}, [&](Axis axis) { return size[axis]; });
  const Axis across = normal == kX ? kY : kX;
  const Axis down = normal == kZ ? kY : kZ;
  const int longest = std::max(size[across], size[down]);
  const int columns = std::max(1, size[across] * kPixels / longest);
  const int rows = std::max(1, size[down] * kPixels / longest);

  const auto is_pore = [&](int column, int row) {
    Int3 voxel{};
    voxel[normal] = size[normal] / 2;
    voxel[across] = (2 * column + 1) * size[across] / (2 * columns);
    voxel[down] = (2 * row + 1) * size[down] / (2 * rows);
    return row < rows && mask.fluid(voxel);
  };

  std::string rule;
  for (int column = 0; column < columns; ++column) rule += "─";
  std::string picture = fmt::format("The slice {} = {}, with {} to the right and {} down. Pores are filled.\n┌{}┐\n",
                                    axis_name(normal), size[normal] / 2, axis_name(across), axis_name(down), rule);
  for (int row = 0; row < rows; row += 2) {
    picture += "│";
    for (int column = 0; column < columns; ++column) {
      const bool lower = is_pore(column, row + 1);
      picture += is_pore(column, row) ? (lower ? "█" : "▀") : (lower ? "▄" : " ");
    }
    picture += "│\n";
  }
  return picture + "└" + rule + "┘\n";
}

}  // namespace pumice
