// NumPy's .npy: a magic string, a Python dictionary that describes the array, then its values.
#include <fmt/core.h>

#include "geometry/readers/flat_volume.hpp"
#include "geometry/readers/formats.hpp"
#include "geometry/readers/header_text.hpp"

namespace pumice {
namespace {

// In the order of ElementType.
constexpr std::array<std::string_view, 10> kTypeCodes{"u1", "i1", "u2", "i2", "u4", "i4", "u8", "i8", "f4", "f8"};

struct Header {
  std::string dictionary;  // without spaces, and in single quotes
  std::size_t end;
};

Header read_header(Bytes& bytes) {
  const std::string start = bytes.read_text(0, 12);
  if (start.size() < 12 || !start.starts_with("\x93NUMPY")) bytes.fail_damaged("no NumPy header");
  const std::size_t text_start = start[6] == 1 ? 10 : 12;
  std::size_t length = 0;
  for (std::size_t i = text_start; i-- > 8;) length = length << 8 | static_cast<unsigned char>(start[i]);
  std::string text = bytes.read_text(text_start, std::min<std::size_t>(length, 1 << 16));
  if (text.size() < length) bytes.fail_damaged("the NumPy header is cut short");
  std::erase(text, ' ');
  std::ranges::replace(text, '"', '\'');
  return {text, text_start + length};
}

ElementType element_type(std::string_view descr, const Bytes& bytes) {
  const std::string_view code = descr.substr(std::min<std::size_t>(descr.size(), 1));
  const auto* found = std::ranges::find(kTypeCodes, code == "b1" ? "u1" : code);
  if (found == kTypeCodes.end()) {
    bytes.fail(
        fmt::format("the array's type '{}' cannot be read. Save it as bool, integers, float32 or float64.", descr));
  }
  return static_cast<ElementType>(found - kTypeCodes.begin());
}

}  // namespace

std::unique_ptr<Volume> open_numpy(const ImageSource& source) {
  Bytes& bytes = *source.bytes;
  const auto [header, end] = read_header(bytes);
  const auto shape_text = text_after(header, "'shape':(", ")");
  const auto fortran_text = text_after(header, "'fortran_order':", ",}");
  if (!shape_text || (fortran_text != "True" && fortran_text != "False")) bytes.fail_damaged("a bad NumPy header");
  const std::string_view descr = text_after(header, "'descr':'", "'").value_or("records");
  const bool fortran = fortran_text == "True";
  const bool zyx = source.file.order != IndexOrder::xyz;

  VolumeInfo info{.name = bytes.name(), .format = "NumPy", .size = {1, 1, 1}, .type = element_type(descr, bytes)};
  std::vector<double> shape = numbers_in(*shape_text, ",L");
  if (shape.size() == 4 && !fortran) {
    info.components = as_count(shape.back());
    shape.pop_back();
  }
  if (shape.size() != 2 && shape.size() != 3) {
    bytes.fail(fmt::format("an array of shape ({}) is not an image. Save one of 2 or 3 dimensions.", *shape_text));
  }
  info.is_2d = shape.size() == 2;
  if (zyx) std::ranges::reverse(shape);
  std::ranges::transform(shape, info.size.begin(), as_count);
  info.stored_order = zyx != fortran ? IndexOrder::zyx : IndexOrder::xyz;
  return flat_volume(std::move(info), source.bytes, end, descr.starts_with('>') ? Endian::big : Endian::little);
}

}  // namespace pumice
