// One page of a TIFF file: how it is stored, and its samples as stored numbers.
#pragma once

#include <optional>

#include "geometry/readers/element_type.hpp"
#include "geometry/readers/tiff_file.hpp"

namespace pumice {

// What the pages of a stack have in common.
struct TiffPixels {
  std::uint32_t width;
  std::uint32_t height;
  std::uint16_t samples;
  std::uint16_t bits;
  std::uint16_t sample_format;

  [[nodiscard]] std::optional<ElementType> element_type() const;
  [[nodiscard]] std::size_t page_bytes() const { return (std::size_t{width} * samples * bits + 7) / 8 * height; }
  bool operator==(const TiffPixels&) const = default;
};

struct TiffPage {
  std::uint64_t directory;
  std::optional<std::size_t> flat_start;  // if the samples lie side by side in the file, in whole bytes
  std::size_t end;                        // of its data
};

// These work on the file's current page.
TiffPixels tiff_pixels(const TiffFile& file);
TiffPage locate_page(TiffFile& file);

// Decodes strips or tiles to [y][x][sample], with a byte for each sample of fewer than 8 bits.
void decode_page(TiffFile& file, std::span<std::byte> values);

}  // namespace pumice
