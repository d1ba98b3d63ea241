// Unpacks a file and hands it to the reader that its ending names.
#include "geometry/readers/formats.hpp"

#include <fmt/format.h>

#include "geometry/readers/array_view.hpp"
#include "geometry/readers/header_text.hpp"
#include "geometry/readers/stream.hpp"
#include "platform/errors.hpp"

namespace pumice {
namespace {

namespace fs = std::filesystem;

struct Format {
  std::string_view ending;
  std::unique_ptr<Volume> (*open)(const ImageSource&);
  bool takes_order;
};

// A file with any other ending is raw.
constexpr std::array kFormats{
    Format{".tif", open_tiff, false},       //
    Format{".tiff", open_tiff, false},      //
    Format{".btf", open_tiff, false},       //
    Format{".npy", open_numpy, true},       //
    Format{".mhd", open_metaimage, false},  //
    Format{".mha", open_metaimage, false},  //
    Format{".vti", open_vtk, false},        //
    Format{".vtu", open_vtk, false},
};

// What counts as a raw image among the files of an archive.
constexpr std::array<std::string_view, 7> kRawEndings{".raw", ".bin", ".dat", ".img", ".vol", ".ubc", ""};
constexpr std::array<std::string_view, 4> kArchiveEndings{".zip", ".npz", ".tar", ".tgz"};

bool is_gzip(const fs::path& path) {
  const std::string ending = lower_case(path.extension().string());
  return ending == ".gz" || ending == ".tgz";
}

// In lower case, and without any ".gz".
std::string ending_of(const fs::path& path) {
  const std::string ending = lower_case(path.extension().string());
  return ending == ".gz" ? lower_case(path.stem().extension().string()) : ending;
}

bool ends_in(const fs::path& path, std::span<const std::string_view> endings) {
  return std::ranges::count(endings, ending_of(path)) > 0;
}

const Format* format_of(const fs::path& path) {
  const auto* format = std::ranges::find(kFormats, ending_of(path), &Format::ending);
  return format != kFormats.end() ? format : nullptr;
}

std::string known_formats() {
  std::string endings;
  for (const Format& format : kFormats) endings += fmt::format("{}, ", format.ending);
  return endings + "or raw data with its `size` and `type` given";
}

BytesPtr unzipped(const fs::path& path, const BytesPtr& bytes) { return is_gzip(path) ? inflated(bytes) : bytes; }

MemberQuery named(const fs::path& name) {
  const std::string wanted = name.lexically_normal().string();
  return {[=](const std::string& path) { return path == wanted || path == wanted + ".npy"; }, wanted};
}

MemberQuery image_query(const ImageFile& file) {
  if (!file.member.empty()) return named(file.member);
  if (file.size && ending_of(file.path) != ".npz") {
    return {[](const std::string& path) { return ends_in(path, kRawEndings) && fs::path(path).has_extension(); },
            "raw image. Name it with `member`, or leave `size` out if it is not raw"};
  }
  return {[](const std::string& path) { return format_of(path) != nullptr; }, "image: " + known_formats()};
}

// What the user said about a file that describes itself must not be dropped in silence.
void require_agreement(const ImageSource& source, const Format& format, const VolumeInfo& info) {
  const ImageFile& file = source.file;
  if (file.size.value_or(info.size) != info.size || file.type.value_or(info.type) != info.type) {
    source.bytes->fail(fmt::format("holds {} voxels of {}. Leave out `size` and `type`: they are for raw files.",
                                   fmt::join(info.size, " x "), element_name(info.type)));
  }
  if (file.order != IndexOrder::zyx && !format.takes_order) {
    source.bytes->fail(fmt::format("{} fixes the order of its axes. Leave out `order`.", info.format));
  }
}

// The file's only array, the one that `member` names, or else its first.
std::unique_ptr<Volume> open_first(const ImageFile& file, std::vector<fs::path>& files) {
  if (file.array != nullptr) return open_array_view(file);
  fs::path path = file.path;
  ImageSource source{unzipped(path, open_file(path)), file,
                     [&](const std::string& name) { return open_file(files.emplace_back(path.parent_path() / name)); }};
  if (ends_in(path, kArchiveEndings)) {
    const ArchiveMember member = open_member(source.bytes, image_query(file));
    path = member.path;
    source.open_beside = [&path, archive = source.bytes](const std::string& name) {
      return open_member(archive, named(path.parent_path() / name)).bytes;
    };
    source.bytes = unzipped(path, member.bytes);
  } else if (format_of(path) != nullptr && format_of(path)->open == open_vtk) {
    source.array = file.member;
  } else if (!file.member.empty()) {
    source.bytes->fail("this is not an archive. Leave out `member`.");
  }
  const Format* format = format_of(path);
  if (format == nullptr) {
    if (!file.size && !ends_in(path, kRawEndings)) {
      source.bytes->fail(fmt::format("the ending names no format that can be read. Use {}.", known_formats()));
    }
    return open_raw(source);
  }
  std::unique_ptr<Volume> volume = format->open(source);
  require_agreement(source, *format, volume->info());
  return volume;
}

}  // namespace

OpenedArrays open_arrays(const ImageFile& file) {
  OpenedArrays opened{{}, {file.path}};
  std::unique_ptr<Volume> first = open_first(file, opened.files);
  opened.arrays = first->other_arrays();
  opened.arrays.insert(opened.arrays.begin(), std::move(first));
  return opened;
}

std::unique_ptr<Volume> open_volume(const ImageFile& file) {
  std::vector<std::unique_ptr<Volume>> arrays = open_arrays(file).arrays;
  if (arrays.size() > 1 && arrays.front()->info().array != file.member) {
    std::vector<std::string> names;
    names.reserve(arrays.size());
    for (const auto& array : arrays) names.push_back(array->info().array);
    throw InputError(fmt::format("{}: holds the arrays {}. Name one with `member`.", arrays.front()->info().name,
                                 fmt::join(names, ", ")));
  }
  return std::move(arrays.front());
}

}  // namespace pumice
