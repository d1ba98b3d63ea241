// A slice of a sample, drawn in half blocks, two of which make a character.
#include "solver/output/slice_picture.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "platform/team.hpp"

namespace pumice {

std::string slice_picture(const Mask& mask, Depth depth) {
  constexpr int kPixels = 48;  // along the longer edge
  const Int3& size = mask.size();
  const Axis normal = std::ranges::min({kZ, kY, kX}, {}, [&](Axis axis) { return size[axis]; });
  const Axis across = normal == kX ? kY : kX;
  const Axis down = normal == kZ ? kY : kZ;
  const int longest = std::max(size[across], size[down]);
  const int columns = std::max(1, size[across] * kPixels / longest);
  const int rows = std::max(1, size[down] * kPixels / longest);

  const int first = depth == Depth::all ? 0 : size[normal] / 2;
  const int end = depth == Depth::all ? size[normal] : first + 1;
  const auto has_fluid = [&](int column, int row) {
    Int3 voxel{};
    voxel[across] = (2 * column + 1) * size[across] / (2 * columns);
    voxel[down] = (2 * row + 1) * size[down] / (2 * rows);
    for (voxel[normal] = first; row < rows && voxel[normal] < end; ++voxel[normal]) {
      if (mask.fluid(voxel)) return true;
    }
    return false;
  };

  std::vector<std::uint8_t> pixels;
  for (int row = 0; row <= rows; ++row) {
    for (int column = 0; column < columns; ++column) pixels.push_back(has_fluid(column, row) ? 1 : 0);
  }
  team::combine(pixels, team::Combine::most);
  const auto is_fluid = [&](int column, int row) {
    return pixels[static_cast<std::size_t>(row) * columns + column] != 0;
  };

  std::string rule;
  for (int column = 0; column < columns; ++column) rule += "─";
  const std::string view = depth == Depth::all ? fmt::format("The view along {}", axis_name(normal))
                                               : fmt::format("The slice {} = {}", axis_name(normal), first);
  std::string picture = fmt::format("{}, with {} to the right and {} down. The fluid is filled.\n┌{}┐\n", view,
                                    axis_name(across), axis_name(down), rule);
  for (int row = 0; row < rows; row += 2) {
    picture += "│";
    for (int column = 0; column < columns; ++column) {
      const bool lower = is_fluid(column, row + 1);
      picture += is_fluid(column, row) ? (lower ? "█" : "▀") : (lower ? "▄" : " ");
    }
    picture += "│\n";
  }
  return picture + "└" + rule + "┘\n";
}

}  // namespace pumice
