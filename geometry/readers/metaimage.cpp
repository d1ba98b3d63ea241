// MetaImage: lines of `Key = value`, with the voxels after them (.mha) or in a second file (.mhd).
#include <fmt/core.h>

#include <map>

#include "geometry/readers/flat_volume.hpp"
#include "geometry/readers/formats.hpp"
#include "geometry/readers/header_text.hpp"
#include "geometry/readers/stream.hpp"

namespace pumice {
namespace {

constexpr std::size_t kLongestHeader = std::size_t{1} << 20;

class Header {
 public:
  explicit Header(Bytes& bytes) : bytes_(bytes) {
    const std::string text = bytes.read_text(0, kLongestHeader);
    end_ = text.starts_with("\xef\xbb\xbf") ? 3 : 0;
    // Voxels may follow `ElementDataFile = LOCAL`. In any other header, the keys may come in any order.
    for (int number = 1; end_ < text.size() && !is_local(); ++number) {
      const std::size_t line_end = std::min(text.find_first_of("\r\n", end_), text.size());
      const std::string_view line = trimmed(std::string_view(text).substr(end_, line_end - end_));
      end_ = line_end + (text.compare(line_end, 2, "\r\n") == 0 ? 2 : 1);
      if (!line.empty() && !line.starts_with('#') && !line.starts_with("//")) add(line, number);
    }
  }

  [[nodiscard]] std::size_t end() const { return end_; }
  [[nodiscard]] bool has(const char* key) const { return entries_.contains(lower_case(key)); }
  [[nodiscard]] bool is_local() const {
    return has("ElementDataFile") && lower_case(text("ElementDataFile")) == "local";
  }

  [[nodiscard]] const std::string& text(const char* key) const {
    if (!has(key)) bytes_.fail(fmt::format("the MetaImage header has no {}. Add it, or export the image again.", key));
    return entries_.at(lower_case(key)).value;
  }

  [[nodiscard]] bool flag(const char* key) const {
    const std::string value = has(key) ? lower_case(text(key)) : "false";
    if (value != "true" && value != "1" && value != "false" && value != "0") fail(key, "True or False");
    return value == "true" || value == "1";
  }

  [[nodiscard]] std::vector<double> numbers(const char* key, std::size_t count) const {
    std::vector<double> values = numbers_in(text(key));
    if (values.size() != count) fail(key, count == 1 ? "a number" : fmt::format("{} numbers, such as 0.5", count));
    return values;
  }

  [[noreturn]] void fail(const char* key, std::string_view expected) const {
    const Entry& entry = entries_.at(lower_case(key));
    bytes_.fail(fmt::format("line {}: {} is '{}', but must be {}.", entry.line, key, entry.value, expected));
  }

 private:
  struct Entry {
    std::string value;
    int line;
  };

  void add(std::string_view line, int number) {
    const std::size_t equals = line.find('=');
    if (equals == std::string_view::npos || line.find('\0') != std::string_view::npos) {
      if (has("ElementDataFile")) return;  // a list of slices, which is refused by name
      bytes_.fail(fmt::format("line {} is not `Key = value`. A MetaImage header is such lines in UTF-8.", number));
    }
    const std::string key(trimmed(line.substr(0, equals)));
    const Entry entry{std::string(trimmed(line.substr(equals + 1))), number};
    const Entry& first = entries_.emplace(lower_case(key), entry).first->second;
    if (first.value != entry.value && key != "Comment") {
      bytes_.fail(fmt::format("lines {} and {} both give {}. Keep one.", first.line, number, key));
    }
  }

  Bytes& bytes_;
  std::map<std::string, Entry> entries_;
  std::size_t end_ = 0;
};

ElementType element_type(const Header& header) {
  using enum ElementType;
  static const std::map<std::string, ElementType> kTypes{
      {"met_uchar", uint8},       {"met_char", int8},       {"met_ushort", uint16}, {"met_short", int16},
      {"met_uint", uint32},       {"met_int", int32},       {"met_ulong", uint32},  {"met_long", int32},
      {"met_ulong_long", uint64}, {"met_long_long", int64}, {"met_float", float32}, {"met_double", float64}};
  const auto found = kTypes.find(lower_case(header.text("ElementType")));
  if (found == kTypes.end()) header.fail("ElementType", "a number type such as MET_UCHAR, MET_SHORT or MET_FLOAT");
  return found->second;
}

VolumeInfo describe_volume(const Header& header, const std::string& name) {
  const double rank = header.has("NDims") ? header.numbers("NDims", 1)[0] : 3;
  if (rank != 2 && rank != 3) header.fail("NDims", "2 or 3");
  const auto axes = static_cast<std::size_t>(rank);
  VolumeInfo info{.name = name, .format = "MetaImage", .size = {1, 1, 1}, .type = element_type(header)};
  std::ranges::transform(header.numbers("DimSize", axes), info.size.begin(), as_count);
  if (header.has("ElementNumberOfChannels"))
    info.components = as_count(header.numbers("ElementNumberOfChannels", 1)[0]);
  for (const char* key : {"ElementSize", "ElementSpacing"}) {
    if (!header.has(key)) continue;
    const std::vector<double> spacing = header.numbers(key, axes);
    if (std::ranges::min(spacing) <= 0) header.fail(key, "positive");
    info.spacing = {spacing[kX], spacing[kY], spacing[axes == 3 ? kZ : kX]};
  }
  for (const char* key : {"Position", "Origin", "Offset"}) {
    if (header.has(key)) std::ranges::copy(header.numbers(key, axes), info.origin.emplace().begin());
  }
  return info;
}

}  // namespace

std::unique_ptr<Volume> open_metaimage(const ImageSource& source) {
  const Header header(*source.bytes);
  VolumeInfo info = describe_volume(header, source.bytes->name());
  if (header.has("BinaryData") && !header.flag("BinaryData")) header.fail("BinaryData", "True");
  const std::string& data_file = header.text("ElementDataFile");
  const bool pattern = data_file.find('%') != std::string::npos && std::ranges::count(data_file, ' ') >= 3;
  if (pattern || data_file == "LIST" || data_file.starts_with("LIST ")) {
    header.fail("ElementDataFile", "LOCAL or one file that holds every slice");
  }
  BytesPtr data = header.is_local() ? source.bytes : source.open_beside(data_file);
  std::size_t offset = header.is_local() ? header.end() : 0;
  const double skip = header.has("HeaderSize") ? header.numbers("HeaderSize", 1)[0] : 0;
  if (skip != -1 && as_count(skip) < 0) header.fail("HeaderSize", "a count of bytes, or -1");
  if (skip > 0) offset = as_count(skip);
  if (header.flag("CompressedData")) {
    data = inflated(data, std::exchange(offset, 0));
  } else if (const std::size_t size = data->size_bounds().least; skip == -1 && size > offset + info.bytes()) {
    offset = size - info.bytes();  // -1 says that the voxels end the file
  }
  const bool big = header.flag("BinaryDataByteOrderMSB") || header.flag("ElementByteOrderMSB");
  return flat_volume(std::move(info), data, offset, big ? Endian::big : Endian::little);
}

}  // namespace pumice
