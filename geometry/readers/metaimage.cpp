// MetaImage: lines of `Key = value`, with the voxels after them (.mha) or in a second file (.mhd).
#include <fmt/core.h>

#include <map>

#include "geometry/readers/flat_volume.hpp"
#include "geometry/readers/formats.hpp"
#include "geometry/readers/header_entries.hpp"
#include "geometry/readers/header_text.hpp"
#include "geometry/readers/stream.hpp"

namespace pumice {
namespace {

// Voxels may follow `ElementDataFile = LOCAL`. In any other header, the keys may come in any order.
bool is_local(const HeaderEntries& header) {
  return header.has("ElementDataFile") && lower_case(header.text("ElementDataFile")) == "local";
}

void read_meta_header(HeaderEntries& header, const Bytes& bytes) {
  for (std::optional<std::string_view> line; !is_local(header) && (line = header.next_line());) {
    if (line->empty() || line->starts_with('#') || line->starts_with("//") || line->starts_with("Comment")) continue;
    const std::size_t equals = line->find('=');
    if (equals != std::string_view::npos && line->find('\0') == std::string_view::npos) {
      header.add(line->substr(0, equals), line->substr(equals + 1));
    } else if (!header.has("ElementDataFile")) {  // or else a list of slices, which is refused by name
      bytes.fail(fmt::format("line {} is not `Key = value`. A MetaImage header is such lines in UTF-8.",
                             header.line_number()));
    }
  }
}

bool is_set(const HeaderEntries& header, const char* key) {
  const std::string value = header.has(key) ? lower_case(header.text(key)) : "false";
  if (value != "true" && value != "1" && value != "false" && value != "0") header.fail(key, "True or False");
  return value == "true" || value == "1";
}

ElementType element_type(const HeaderEntries& header) {
  using enum ElementType;
  static const std::map<std::string, ElementType> kTypes{
      {"met_uchar", uint8},       {"met_char", int8},       {"met_ushort", uint16}, {"met_short", int16},
      {"met_uint", uint32},       {"met_int", int32},       {"met_ulong", uint32},  {"met_long", int32},
      {"met_ulong_long", uint64}, {"met_long_long", int64}, {"met_float", float32}, {"met_double", float64}};
  const auto found = kTypes.find(lower_case(header.text("ElementType")));
  if (found == kTypes.end()) header.fail("ElementType", "a number type such as MET_UCHAR, MET_SHORT or MET_FLOAT");
  return found->second;
}

VolumeInfo describe_volume(const HeaderEntries& header, const std::string& name) {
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
  if (header.has("TransformMatrix") && axes == 3) {
    info.is_turned = numbers_in(header.text("TransformMatrix")) != numbers_in("1 0 0 0 1 0 0 0 1");
  }
  return info;
}

}  // namespace

std::unique_ptr<Volume> open_metaimage(const ImageSource& source) {
  HeaderEntries header(*source.bytes, "MetaImage");
  read_meta_header(header, *source.bytes);
  VolumeInfo info = describe_volume(header, source.bytes->name());
  if (header.has("BinaryData") && !is_set(header, "BinaryData")) header.fail("BinaryData", "True");
  const std::string& data_file = header.text("ElementDataFile");
  if (names_several_files(data_file)) header.fail("ElementDataFile", "LOCAL or one file that holds every slice");
  BytesPtr data = is_local(header) ? source.bytes : source.open_beside(data_file);
  std::size_t offset = is_local(header) ? header.end() : 0;
  const int skip = header.skip("HeaderSize");
  if (skip > 0) offset = skip;
  if (is_set(header, "CompressedData")) {
    data = inflated(data, std::exchange(offset, 0));
  } else if (skip == -1) {
    offset = start_of_last(*data, offset, info.bytes());
  }
  const bool big = is_set(header, "BinaryDataByteOrderMSB") || is_set(header, "ElementByteOrderMSB");
  return flat_volume(std::move(info), data, offset, big ? Endian::big : Endian::little);
}

}  // namespace pumice
