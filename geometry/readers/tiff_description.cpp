// What ImageJ, OME and tifffile write about a stack into the description of its first page.
#include "geometry/readers/tiff_description.hpp"

#include <algorithm>

#include "geometry/readers/header_text.hpp"

namespace pumice {
namespace {

using Text = std::optional<std::string_view>;

std::optional<double> number(Text text) {
  const std::vector<double> numbers = numbers_in(text.value_or(""));
  return numbers.size() == 1 && numbers[0] > 0 ? std::optional(numbers[0]) : std::nullopt;
}

// Restates the spacing in the unit of x, if every axis has a known unit.
void set_spacing(TiffDescription& description, std::array<double, 3> spacing, std::array<std::string_view, 3> units) {
  if (std::ranges::all_of(units, [](std::string_view unit) { return length_unit_m(unit).has_value(); })) {
    description.unit_m = length_unit_m(units[0]);
    for (int i = 0; i < 3; ++i) spacing[i] *= length_unit_m(units[i]).value_or(1) / description.unit_m.value_or(1);
  }
  description.spacing = spacing;
}

TiffDescription parse_imagej(std::string_view text, std::array<double, 2> pixels_per_unit) {
  const auto value = [&](const std::string& key) { return text_after(text, "\n" + key + "=", "\r\n"); };
  const auto several = [&](const char* key) { return number(value(key)).value_or(1) > 1; };
  TiffDescription description;
  if (const auto images = number(value("images"))) description.pages = as_count(*images);
  // Programs that were not told the axes call a plain stack's slices channels or frames.
  description.interleaved = std::ranges::count_if(std::array{"channels", "slices", "frames"}, several) > 1;
  const std::string_view unit = value("unit").value_or("");
  const auto depth = number(value("spacing"));
  if ((length_unit_m(unit) || (depth && unit != "inch")) && pixels_per_unit[0] > 0 && pixels_per_unit[1] > 0) {
    // ImageJ leaves out a spacing of 1.
    const double dz = depth.value_or(several("images") ? 1 : 1 / pixels_per_unit[0]);
    set_spacing(description, {1 / pixels_per_unit[0], 1 / pixels_per_unit[1], dz},
                {unit, value("yunit").value_or(unit), value("zunit").value_or(unit)});
  }
  return description;
}

TiffDescription parse_ome(std::string_view text) {
  const auto value = [&](const std::string& key) { return text_after(text, " " + key + "=\"", "\""); };
  TiffDescription description;
  if (const double slices = number(value("SizeZ")).value_or(1); slices > 1) description.pages = as_count(slices);
  const auto dx = number(value("PhysicalSizeX"));
  const auto dy = number(value("PhysicalSizeY"));
  const auto dz = number(value("PhysicalSizeZ"));
  const auto unit = [&](const std::string& axis) { return value("PhysicalSize" + axis + "Unit").value_or("um"); };
  if (dx && dy && dz) set_spacing(description, {*dx, *dy, *dz}, {unit("X"), unit("Y"), unit("Z")});
  return description;
}

// The shape of the array that tifffile was given.
TiffDescription parse_shape(std::string_view text, int samples) {
  std::vector<double> shape = numbers_in(text, ", ");
  std::erase(shape, 1);
  const std::size_t page_rank = samples > 1 ? 3 : 2;
  TiffDescription description;
  if (shape.size() == page_rank + 1) description.pages = as_count(shape[0]);
  description.open_ended = true;
  description.interleaved = shape.size() > page_rank + 1;
  return description;
}

}  // namespace

TiffDescription parse_tiff_description(std::string_view text, int samples, std::array<double, 2> pixels_per_unit) {
  if (text.starts_with("ImageJ=")) return parse_imagej(text, pixels_per_unit);
  if (text.find("<OME") != std::string_view::npos) return parse_ome(text);
  if (const Text shape = text_after(text, R"({"shape": [)", "]")) return parse_shape(*shape, samples);
  return {};
}

}  // namespace pumice
