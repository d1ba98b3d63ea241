// A volume whose slices are numbered files.
#include "geometry/readers/slice_series.hpp"

#include <fmt/format.h>

#include <cstdlib>
#include <map>

#include "geometry/readers/header_text.hpp"
#include "geometry/readers/image.hpp"
#include "platform/errors.hpp"

namespace pumice {
namespace {

struct NumberedName {
  std::string pattern;  // in lower case, with a * for each number
  std::vector<std::uint64_t> numbers;
  std::size_t file;
};

NumberedName numbered(const std::string& name, std::size_t file) {
  NumberedName parts{{}, {}, file};
  const std::string lower = lower_case(name);
  for (const char* letter = lower.c_str(); *letter != '\0';) {
    if (*letter < '0' || *letter > '9') {
      parts.pattern += *letter++;
      continue;
    }
    char* end = nullptr;
    parts.numbers.push_back(std::strtoull(letter, &end, 10));
    parts.pattern += '*';
    letter = end;
  }
  return parts;
}

std::vector<SliceFile> in_natural_order(const std::string& series, std::vector<SliceFile> files) {
  const auto refuse = [&](const std::string& cause) { throw InputError(series + ": " + cause); };
  const auto name_of = [&](const NumberedName& parts) { return files[parts.file].name; };
  std::ranges::sort(files, {}, &SliceFile::name);
  std::vector<NumberedName> names;
  std::map<std::string, std::size_t> uses;
  for (const SliceFile& file : files) ++uses[names.emplace_back(numbered(file.name, names.size())).pattern];
  std::ranges::sort(names, {}, [](const NumberedName& parts) { return std::tie(parts.numbers, parts.file); });
  const NumberedName& usual = *std::ranges::max_element(names, {}, [&](const auto& one) { return uses[one.pattern]; });
  const auto refuse_pair = [&](const NumberedName& one, const NumberedName& other, const char* cause) {
    refuse(
        fmt::format("holds both {} and {}, {}. Keep one series of slices, or choose with `member`, which takes a "
                    "name or a pattern such as 'slice_*.png'.",
                    name_of(one), name_of(other), cause));
  };
  for (const NumberedName& parts : names) {
    if (parts.pattern != usual.pattern || parts.numbers.size() != usual.numbers.size()) {
      refuse_pair(usual, parts, "whose names differ in more than a number");
    }
  }
  // Sorted like this, the ends differ first in the first number that varies.
  const std::vector<std::uint64_t>& first = names.front().numbers;
  const std::size_t place = std::ranges::mismatch(first, names.back().numbers).in1 - first.begin();
  for (std::size_t i = 1; i < names.size(); ++i) {
    std::vector<std::uint64_t> expected = names[i - 1].numbers;
    if (expected == names[i].numbers) refuse_pair(names[i - 1], names[i], "which have the same number");
    expected[place] = names[i].numbers[place];
    if (expected != names[i].numbers) refuse_pair(names[i - 1], names[i], "whose names differ in a second number");
  }
  for (std::size_t i = 1; i < names.size(); ++i) {
    if (names[i].numbers[place] == first[place] + i) continue;
    refuse(fmt::format("slice {} is missing, between {} and {}. Add it, or number the slices in a row.",
                       first[place] + i, name_of(names[i - 1]), name_of(names[i])));
  }
  std::vector<SliceFile> ordered;
  ordered.reserve(names.size());
  for (const NumberedName& parts : names) ordered.push_back(std::move(files[parts.file]));
  return ordered;
}

class SliceSeries final : public Volume {
 public:
  SliceSeries(VolumeInfo info, std::vector<SliceFile> files) : Volume(std::move(info)), files_(std::move(files)) {}

 private:
  void read_slice(int index, std::span<std::byte> values) override {
    const std::unique_ptr<Volume> slice = files_[index].open();
    const VolumeInfo& own = slice->info();
    const VolumeInfo& first = info();
    const auto describe = [](const VolumeInfo& one, int pages) {
      return fmt::format("{} x {} x {} voxels with {} {}", one.size[kX], one.size[kY], pages, one.components,
                         element_name(one.type));
    };
    if (describe(own, own.size[kZ]) != describe(first, 1)) {
      throw InputError(fmt::format("{}: holds {}, but {} holds {}. Save the slices alike, one to a file.", own.name,
                                   describe(own, own.size[kZ]), files_[0].name, describe(first, 1)));
    }
    if (own.coding != first.coding) {
      throw InputError(
          fmt::format("{}: its bit depth, palette or sense of black differs from that of {}, so one number would mean "
                      "two things. Save all slices as 8-bit or 16-bit grey.",
                      own.name, files_[0].name));
    }
    slice->read_into(values);
  }

  std::vector<SliceFile> files_;
};

}  // namespace

std::unique_ptr<Volume> slice_series(const std::string& name, std::vector<SliceFile> files) {
  files = in_natural_order(name, std::move(files));
  VolumeInfo info = files.front().open()->info();
  if (info.size[kZ] > 1) {
    throw InputError(
        fmt::format("{}: {} is a stack of {} slices itself. Name that file.", name, files[0].name, info.size[kZ]));
  }
  info.name = name;
  info.format += " slices";
  info.size[kZ] = as_count(static_cast<double>(files.size()));
  info.is_2d = false;
  // A slice may not know how far away the next one is.
  info.unit_m.reset();
  if (has_cubic_voxels(info)) info.spacing.reset();
  return std::make_unique<SliceSeries>(std::move(info), std::move(files));
}

}  // namespace pumice
