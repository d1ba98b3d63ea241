// NRRD: lines of `field: value`, with the voxels after an empty line (.nrrd) or in a second file (.nhdr).
#include <fmt/core.h>

#include <sstream>

#include "geometry/readers/flat_volume.hpp"
#include "geometry/readers/formats.hpp"
#include "geometry/readers/header_entries.hpp"
#include "geometry/readers/header_text.hpp"
#include "geometry/readers/stream.hpp"
#include "geometry/readers/text_volume.hpp"

namespace pumice {
namespace {

void read_nrrd_header(HeaderEntries& header, const Bytes& bytes) {
  if (!header.next_line().value_or("").starts_with("NRRD")) bytes.fail_damaged("no NRRD header");
  for (auto line = header.next_line(); line && !line->empty(); line = header.next_line()) {
    const std::size_t colon = line->find(':');
    if (line->starts_with('#') || (colon != std::string_view::npos && line->substr(colon).starts_with(":="))) continue;
    if (colon == std::string_view::npos) {
      if (header.has("data file")) return;  // a list of slices, which is refused by name
      bytes.fail_damaged(fmt::format("line {} is not `field: value`", header.line_number()));
    }
    header.add(line->substr(0, colon), line->substr(colon + 1));
  }
}

ElementType nrrd_type(const HeaderEntries& header) {
  // In the order of ElementType, which also has the names with a count of bits.
  constexpr std::array<std::string_view, 10> kNames{
      ",uchar,unsigned char,",
      ",signed char,",
      ",ushort,unsigned short,unsigned short int,",
      ",short,short int,signed short,signed short int,",
      ",uint,unsigned int,",
      ",int,signed int,",
      ",ulonglong,unsigned long long,unsigned long long int,",
      ",longlong,long long,long long int,signed long long,signed long long int,",
      ",float,",
      ",double,"};
  std::string name = lower_case(header.text("type"));
  if (name.ends_with("_t")) name.resize(name.size() - 2);
  for (std::size_t i = 0; i < kNames.size(); ++i) {
    if (name == kElementTypeNames[i] || kNames[i].find(',' + name + ',') != std::string_view::npos) {
      return static_cast<ElementType>(i);
    }
  }
  header.fail("type", "a number type such as uchar, short or float");
}

// The words of a field, in lower case and without quotes.
std::vector<std::string> field_words(const HeaderEntries& header, const char* key) {
  std::string text = header.has(key) ? lower_case(header.text(key)) : "";
  std::ranges::replace(text, '"', ' ');
  std::istringstream in(text);
  return {std::istream_iterator<std::string>(in), {}};
}

// A first axis that is not one of space holds the values of a voxel.
bool has_component_axis(const HeaderEntries& header) {
  constexpr std::array<std::string_view, 4> kOfSpace{"domain", "space", "???", "none"};
  const std::vector<std::string> kinds = field_words(header, "kinds");
  const std::vector<std::string> directions = field_words(header, "space directions");
  return (!kinds.empty() && std::ranges::count(kOfSpace, kinds[0]) == 0) ||
         (!directions.empty() && directions[0] == "none");
}

// Gives the image the last of the field's units, and returns what each of `count` coordinates is multiplied by for
// that.
std::array<double, 3> take_units(const HeaderEntries& header, const char* key, std::size_t count, VolumeInfo& info) {
  const std::vector<std::string> words = field_words(header, key);
  std::array<double, 3> factors{1, 1, 1};
  if (words.size() < count) return factors;
  const std::optional<double> last_m = length_unit_m(words.back());
  for (std::size_t i = 0; i < count; ++i) {
    const std::optional<double> unit_m = length_unit_m(words[words.size() - count + i]);
    if (!unit_m || !last_m) return {1, 1, 1};
    factors[i] = *unit_m / *last_m;
  }
  info.unit_m = last_m;
  return factors;
}

void place_nrrd(const HeaderEntries& header, std::size_t axes, VolumeInfo& info) {
  AxisSteps steps{};
  if (header.has("space directions")) {
    const std::string_view vectors = header.text("space directions");
    const std::vector<double> parts = numbers_in(vectors.substr(vectors.starts_with("none") ? 4 : 0), " \t(),");
    const std::size_t rank = parts.size() / axes;
    if (parts.size() % axes != 0 || rank < axes || rank > 3) header.fail("space directions", "a vector for each axis");
    const std::array<double, 3> factors = take_units(header, "space units", rank, info);
    for (std::size_t i = 0; i < parts.size(); ++i) steps[i / rank][i % rank] = parts[i] * factors[i % rank];
    set_axis_steps(info, steps);
    if (header.has("space origin")) {
      std::ranges::transform(header.numbers("space origin", rank, " \t(),"), factors, info.origin.emplace().begin(),
                             std::multiplies());
    }
  } else if (header.has("spacings")) {
    std::vector<std::string> words = field_words(header, "spacings");
    std::erase(words, "nan");
    if (words.empty()) return;
    const std::array<double, 3> factors = take_units(header, "units", axes, info);
    for (std::size_t axis = 0; axis < axes; ++axis) {
      const std::vector<double> step = numbers_in(words.size() == axes ? words[axis] : "");
      if (step.empty()) header.fail("spacings", "a number for each axis of space");
      steps[axis][axis] = step[0] * factors[axis];
    }
    set_axis_steps(info, steps);
  }
}

VolumeInfo describe_nrrd(const HeaderEntries& header, const std::string& name) {
  const int rank = as_count(header.numbers("dimension", 1)[0]);
  const int first = has_component_axis(header) ? 1 : 0;
  const int axes = rank - first;
  if (axes != 2 && axes != 3) header.fail("dimension", "2 or 3 axes of space. Save one time or channel alone");
  const std::vector<double> sizes = header.numbers("sizes", rank);
  VolumeInfo info{.name = name,
                  .format = "NRRD",
                  .size = {1, 1, 1},
                  .type = nrrd_type(header),
                  .components = first == 1 ? as_count(sizes[0]) : 1,
                  .is_2d = axes == 2};
  std::transform(sizes.begin() + first, sizes.end(), info.size.begin(), as_count);
  place_nrrd(header, axes, info);
  return info;
}

std::size_t after_skipped_lines(const HeaderEntries& header, Bytes& data, std::size_t offset) {
  const int lines = header.skip("line skip");
  const std::string text = lines != 0 ? data.read_text(offset, kMaxHeaderBytes) : "";
  std::size_t end = 0;
  for (int line = 0; line != lines; ++line) {
    end = text.find('\n', end) + 1;
    if (end == 0) header.fail("line skip", "a count of the lines before the voxels");
  }
  return offset + end;
}

}  // namespace

std::unique_ptr<Volume> open_nrrd(const ImageSource& source) {
  HeaderEntries header(*source.bytes, "NRRD");
  read_nrrd_header(header, *source.bytes);
  VolumeInfo info = describe_nrrd(header, source.bytes->name());
  const bool is_detached = header.has("data file");
  if (is_detached && names_several_files(header.text("data file"))) {
    header.fail("data file", "one file that holds every slice");
  }
  BytesPtr data = is_detached ? source.open_beside(header.text("data file")) : source.bytes;
  std::size_t offset = after_skipped_lines(header, *data, is_detached ? 0 : header.end());

  const std::string encoding = lower_case(header.text("encoding"));
  const bool is_text = encoding == "ascii" || encoding == "text" || encoding == "txt";
  if (encoding == "gzip" || encoding == "gz") {
    data = inflated(data, std::exchange(offset, 0));
  } else if (encoding == "bzip2" || encoding == "bz2") {
    data = decompressed(data, std::exchange(offset, 0));
  } else if (encoding != "raw" && !is_text) {
    header.fail("encoding", "raw, gzip, bzip2 or text");
  }
  const int skip = header.skip("byte skip");
  if (is_text) return text_volume(std::move(info), data, offset + std::max(skip, 0));
  offset = skip >= 0 ? offset + skip : start_of_last(*data, offset, info.bytes());

  const std::string endian = element_bytes(info.type) > 1 ? lower_case(header.text("endian")) : "little";
  if (endian != "little" && endian != "big") header.fail("endian", "little or big");
  return flat_volume(std::move(info), data, offset, endian == "big" ? Endian::big : Endian::little);
}

}  // namespace pumice
