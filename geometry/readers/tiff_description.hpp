// What ImageJ, OME and tifffile write about a stack into the description of its first page.
#pragma once

#include <array>
#include <optional>
#include <string_view>

namespace pumice {

struct TiffDescription {
  std::optional<int> pages;
  bool open_ended = false;   // more pages may have been appended
  bool interleaved = false;  // the pages are not just slices, but also channels or times
  std::optional<std::array<double, 3>> spacing;
  std::optional<double> unit_m;
};

// The resolution tags alone are never a voxel size: most programs write 72 or 96 dpi there.
TiffDescription parse_tiff_description(std::string_view text, int samples, std::array<double, 2> pixels_per_unit);

}  // namespace pumice
