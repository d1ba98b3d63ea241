// One page of a TIFF file: how it is stored, and its samples as stored numbers.
#include "geometry/readers/tiff_page.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "geometry/box.hpp"
#include "platform/host_memory.hpp"

namespace pumice {
namespace {

bool has_separate_planes(const TiffFile& file) {
  return file.tag<std::uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE && tiff_pixels(file).samples > 1;
}

// Copies `count` samples to every `step`-th element.
void spread_samples(const std::byte* in, std::size_t count, unsigned bits, std::byte* out, std::size_t step) {
  const std::size_t bytes = bits / 8;
  if (bits < 8) {
    for (std::size_t i = 0; i < count; ++i) {
      out[i * step] = in[i * bits / 8] >> (8 - bits - i * bits % 8) & static_cast<std::byte>((1U << bits) - 1);
    }
  } else if (step == 1) {
    std::memcpy(out, in, count * bytes);
  } else {
    for (std::size_t i = 0; i < count; ++i) std::memcpy(out + i * step * bytes, in + i * bytes, bytes);
  }
}

// How many bytes one stored byte can become, for the schemes that have a bound.
std::optional<std::size_t> best_ratio(const TiffFile& file) {
  switch (file.tag<std::uint16_t>(TIFFTAG_COMPRESSION)) {
    case COMPRESSION_NONE:
      return 1;
    case COMPRESSION_PACKBITS:
    case COMPRESSION_DEFLATE:
    case COMPRESSION_ADOBE_DEFLATE:
      return kBestDeflateRatio;
    case COMPRESSION_LZW:
      return 4096;
    default:
      return std::nullopt;
  }
}

}  // namespace

std::optional<ElementType> TiffPixels::element_type() const {
  if (!std::has_single_bit(bits) || bits > 64) return std::nullopt;
  if (sample_format == SAMPLEFORMAT_IEEEFP && bits >= 32)
    return bits == 32 ? ElementType::float32 : ElementType::float64;
  const bool is_signed = sample_format == SAMPLEFORMAT_INT && bits >= 8;
  if (!is_signed && sample_format != SAMPLEFORMAT_UINT && sample_format != SAMPLEFORMAT_VOID) return std::nullopt;
  return static_cast<ElementType>(2 * std::max(std::countr_zero(bits) - 3, 0) + (is_signed ? 1 : 0));
}

TiffPixels tiff_pixels(const TiffFile& file) {
  return {file.tag<std::uint32_t>(TIFFTAG_IMAGEWIDTH), file.tag<std::uint32_t>(TIFFTAG_IMAGELENGTH),
          file.tag<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL), file.tag<std::uint16_t>(TIFFTAG_BITSPERSAMPLE),
          file.tag<std::uint16_t>(TIFFTAG_SAMPLEFORMAT)};
}

TiffPage locate_page(TiffFile& file) {
  TIFF* tiff = file.get();
  const bool tiled = TIFFIsTiled(tiff) != 0;
  const TiffPixels pixels = tiff_pixels(file);
  const bool plain = file.tag<std::uint16_t>(TIFFTAG_COMPRESSION) == COMPRESSION_NONE;
  bool flat = plain && !tiled && pixels.bits >= 8 && !has_separate_planes(file) &&
              file.tag<std::uint16_t>(TIFFTAG_FILLORDER) == FILLORDER_MSB2LSB;
  const std::size_t start = TIFFGetStrileOffset(tiff, 0);
  const std::size_t strip_bytes = tiled ? 0 : TIFFStripSize64(tiff);
  const std::uint32_t count = tiled ? TIFFNumberOfTiles(tiff) : TIFFNumberOfStrips(tiff);
  std::size_t end = 0;
  for (std::uint32_t i = 0; i < count; ++i) {
    const std::size_t offset = TIFFGetStrileOffset(tiff, i);
    const std::size_t bytes = TIFFGetStrileByteCount(tiff, i);
    if (offset == 0 || bytes == 0) file.check(false);
    flat = flat && offset == start + i * strip_bytes;
    end = std::max(end, offset + bytes);
  }
  if (flat) return {TIFFCurrentDirOffset(tiff), start, start + pixels.page_bytes()};
  return {TIFFCurrentDirOffset(tiff), std::nullopt,
          std::max(end, pixels.page_bytes() / best_ratio(file).value_or(SIZE_MAX))};
}

void decode_page(TiffFile& file, std::span<std::byte> values) {
  TIFF* tiff = file.get();
  if (file.tag<std::uint16_t>(TIFFTAG_COMPRESSION) == COMPRESSION_JPEG) {
    TIFFSetField(tiff, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
  }
  // A strip is a tile as wide as the page.
  const TiffPixels pixels = tiff_pixels(file);
  const bool tiled = TIFFIsTiled(tiff) != 0;
  const std::size_t tile_width = tiled ? file.tag<std::uint32_t>(TIFFTAG_TILEWIDTH) : pixels.width;
  const std::size_t tile_height = file.tag<std::uint32_t>(tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP);
  const std::size_t planes = has_separate_planes(file) ? pixels.samples : 1;
  const std::size_t samples = pixels.samples / planes;
  file.check(tile_width <= kMaxBoxEdge);
  const std::size_t row_bytes = (tile_width * samples * pixels.bits + 7) / 8;
  const std::size_t sample_bytes = (pixels.bits + 7U) / 8;
  HostArray<std::byte> tile(row_bytes * std::min<std::size_t>(tile_height, pixels.height));
  const auto decode = tiled ? TIFFReadEncodedTile : TIFFReadEncodedStrip;
  std::uint32_t index = 0;
  for (std::size_t plane = 0; plane < planes; ++plane) {
    for (std::size_t y = 0; y < pixels.height; y += tile_height) {
      for (std::size_t x = 0; x < pixels.width; x += tile_width) {
        const std::size_t rows = std::min(tile_height, pixels.height - y);
        const auto bytes = static_cast<tmsize_t>(rows * row_bytes);
        file.check(decode(tiff, index++, tile.data(), bytes) == bytes);
        for (std::size_t row = 0; row < rows; ++row) {
          const std::size_t first = ((y + row) * pixels.width + x) * pixels.samples + plane;
          spread_samples(&tile[row * row_bytes], std::min(tile_width, pixels.width - x) * samples, pixels.bits,
                         &values[first * sample_bytes], planes);
        }
      }
    }
  }
}

}  // namespace pumice
