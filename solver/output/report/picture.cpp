// Colour maps, and pictures as PNG.
#include "solver/output/report/picture.hpp"

#include <png.h>

#include <algorithm>
#include <boost/archive/iterators/base64_from_binary.hpp>
#include <boost/archive/iterators/transform_width.hpp>
#include <cmath>

#include "platform/errors.hpp"

namespace pumice {
namespace {

// Even samples of van der Walt and Smith's maps (CC0), whose lightness rises steadily.
constexpr std::array<std::array<std::uint32_t, 9>, 2> kColourMaps{
    {{0x440154, 0x472d7b, 0x3b528b, 0x2c728e, 0x21918c, 0x28ae80, 0x5ec962, 0xaddc30, 0xfde725},
     {0x0d0887, 0x4c02a1, 0x7e03a8, 0xaa2395, 0xcc4778, 0xe66c5c, 0xf89540, 0xfdc527, 0xf0f921}}};

std::vector<float> finite_values(std::span<const float> values) {
  std::vector<float> finite;
  std::ranges::copy_if(values, std::back_inserter(finite), [](float value) { return std::isfinite(value); });
  return finite;
}

}  // namespace

Colour colour_at(ColourMap map, double share) {
  const auto& samples = kColourMaps.at(static_cast<std::size_t>(map));
  const double place = share * (samples.size() - 1);
  const std::size_t below = std::min(static_cast<std::size_t>(place), samples.size() - 2);
  Colour colour{};
  for (std::size_t k = 0; k < colour.size(); ++k) {
    const auto part = [&](std::size_t sample) { return static_cast<double>(samples[sample] >> (16 - 8 * k) & 255U); };
    colour[k] = static_cast<std::uint8_t>(std::lerp(part(below), part(below + 1), place - static_cast<double>(below)));
  }
  return colour;
}

ColourScale ColourScale::of_magnitudes(std::string label, std::span<const float> values) {
  std::vector<float> finite = finite_values(values);
  if (finite.empty()) return {std::move(label), ColourMap::viridis};
  const auto top = finite.end() - 1 - std::ssize(finite) / 200;
  std::ranges::nth_element(finite, top);
  const float most = *std::max_element(top, finite.end());
  // A peak that is barely higher, as in a pipe, is worth showing.
  const bool is_exceeded = *top > 0 && most > 1.1F * *top;
  return {std::move(label), ColourMap::viridis, 0, is_exceeded ? *top : most, is_exceeded};
}

ColourScale ColourScale::of_range(std::string label, std::span<const float> values) {
  const std::vector<float> finite = finite_values(values);
  if (finite.empty()) return {std::move(label), ColourMap::plasma};
  const auto [least, most] = std::ranges::minmax(finite);
  return {std::move(label), ColourMap::plasma, least, most};
}

double ColourScale::share(double value) const {
  return high > low && value > low ? std::min(1.0, (value - low) / (high - low)) : 0;
}

std::string data_url(const Picture& picture) {
  png_image image{};
  image.version = PNG_IMAGE_VERSION;
  image.width = picture.columns;
  image.height = picture.rows;
  image.format = picture.palette.empty() ? PNG_FORMAT_RGB : PNG_FORMAT_RGB_COLORMAP;
  image.flags = PNG_IMAGE_FLAG_FAST;
  image.colormap_entries = picture.palette.size();
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
  std::string png(size, '\0');
  if (png_image_write_to_memory(&image, png.data(), &size, 0, picture.pixels.data(), 0, picture.palette.data()) == 0) {
    throw ResourceError(std::string("Cannot draw the report's pictures: ") + image.message);
  }
  namespace digits = boost::archive::iterators;
  using Base64 = digits::base64_from_binary<digits::transform_width<const char*, 6, 8>>;
  return "data:image/png;base64," + std::string(Base64(png.data()), Base64(png.data() + size)) +
         std::string((3 - size % 3) % 3, '=');
}

}  // namespace pumice
