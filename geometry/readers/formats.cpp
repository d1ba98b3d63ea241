// Unpacks a file and hands it to the reader that its ending names.
#include "geometry/readers/formats.hpp"

#include <fmt/format.h>
#include <fnmatch.h>

#include "geometry/readers/array_view.hpp"
#include "geometry/readers/endings.hpp"
#include "geometry/readers/slice_series.hpp"
#include "geometry/readers/stream.hpp"
#include "geometry/readers/text_volume.hpp"
#include "platform/errors.hpp"

namespace pumice {
namespace {

namespace fs = std::filesystem;

struct Format {
  std::string_view ending;
  std::unique_ptr<Volume> (*open)(const ImageSource&);
  bool may_be_a_slice = false;
};

// A file with any other ending is raw.
constexpr std::array kFormats{
    Format{".tif", open_tiff, true},   //
    Format{".tiff", open_tiff, true},  //
    Format{".btf", open_tiff, true},   //
    Format{".png", open_png, true},    //
    Format{".npy", open_numpy},        //
    Format{".mhd", open_metaimage},    //
    Format{".mha", open_metaimage},    //
    Format{".nrrd", open_nrrd},        //
    Format{".nhdr", open_nrrd},        //
    Format{".nii", open_nifti},        //
    Format{".vti", open_vtk},          //
    Format{".vtu", open_vtk},
};

// What counts as a raw image among the files of an archive.
constexpr std::array<std::string_view, 7> kRawEndings{".raw", ".bin", ".dat", ".img", ".vol", ".ubc", ""};
constexpr std::array<std::string_view, 2> kTextEndings{".dat", ".txt"};
constexpr std::array<std::string_view, 4> kArchiveEndings{".zip", ".npz", ".tar", ".tgz"};

const Format* format_of(const fs::path& path) {
  const auto* format = std::ranges::find(kFormats, ending_of(path), &Format::ending);
  return format != kFormats.end() ? format : nullptr;
}

bool may_be_a_slice(const std::string& path) { return format_of(path) != nullptr && format_of(path)->may_be_a_slice; }

bool is_png(const std::string& path) { return ending_of(path) == ".png"; }

std::string known_formats() {
  std::string endings;
  for (const Format& format : kFormats) endings += fmt::format("{}, ", format.ending);
  return endings + "or raw data with its `size` and `type` given";
}

MemberQuery named(const fs::path& name) {
  const std::string wanted = name.lexically_normal().string();
  return {[=](const std::string& path) { return path == wanted || path == wanted + ".npy"; }, wanted};
}

// `member` may also be a pattern, or a folder of slices.
MemberQuery chosen(const fs::path& member) {
  const MemberQuery exact = named(member);
  return {[exact, folder = (member / "").lexically_normal()](const std::string& path) {
            return exact.matches(path) || fnmatch(exact.description.c_str(), path.c_str(), 0) == 0 ||
                   (may_be_a_slice(path) && fs::path(path).remove_filename() == folder);
          },
          exact.description};
}

// A PNG beside an image of another format is taken for its preview.
MemberQuery image_query(const ImageFile& file, const BytesPtr& archive) {
  if (!file.member.empty()) return chosen(file.member);
  if (file.size && ending_of(file.path) != ".npz") {
    return {[](const std::string& path) { return ends_in(path, kRawEndings) && fs::path(path).has_extension(); },
            "raw image. Name it with `member`, or leave `size` out if it is not raw"};
  }
  MemberQuery query{[](const std::string& path) { return format_of(path) != nullptr && !is_png(path); },
                    "image: " + known_formats()};
  if (!first_member(archive, query)) query.matches = is_png;
  return query;
}

// What the user said about a file that describes itself must not be dropped in silence.
std::unique_ptr<Volume> in_agreement(const ImageFile& file, std::unique_ptr<Volume> volume) {
  const VolumeInfo& info = volume->info();
  if (file.size.value_or(info.size) != info.size || file.type.value_or(info.type) != info.type) {
    throw InputError(fmt::format("{}: holds {} voxels of {}. Leave out `size` and `type`: they are for raw files.",
                                 info.name, fmt::join(info.size, " x "), element_name(info.type)));
  }
  if (file.order == IndexOrder::xyz && info.format != "NumPy") {
    throw InputError(fmt::format("{}: {} fixes the order of its axes. Leave out `order`.", info.name, info.format));
  }
  return volume;
}

std::unique_ptr<Volume> open_source(const fs::path& path, const ImageSource& source) {
  if (const Format* format = format_of(path)) return in_agreement(source.file, format->open(source));
  if (ends_in(path, kTextEndings) && starts_with_numbers(*source.bytes)) return open_text(source);
  if (path.extension() == ".pvti" || path.extension() == ".pvtu") {
    source.bytes->fail("only lists its pieces. Name one of those, or save the whole as one file in ParaView.");
  }
  if (!source.file.size && !ends_in(path, kRawEndings)) {
    source.bytes->fail(fmt::format("the ending names no format that can be read. Use {}.", known_formats()));
  }
  return open_raw(source);
}

std::unique_ptr<Volume> open_slice(const fs::path& path, BytesPtr bytes) {
  return format_of(path)->open({std::move(bytes), ImageFile{path}, {}});
}

std::unique_ptr<Volume> open_folder(const ImageFile& file, std::vector<fs::path>& files) {
  const MemberQuery query = chosen(file.member.empty() ? "*" : file.member);
  std::vector<SliceFile> slices;
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator(file.path, error)) {
    const std::string name = entry.path().filename();
    if (name.starts_with('.') || !may_be_a_slice(name) || !query.matches(name)) continue;
    files.push_back(entry.path());
    slices.push_back({name, [path = entry.path()] { return open_slice(path, unpacked(path, open_file(path))); }});
  }
  const std::string name = (file.path / "").parent_path();
  if (error) throw InputError(fmt::format("{}: cannot be read: {}. Check its permissions.", name, error.message()));
  if (slices.empty()) {
    throw InputError(
        fmt::format("{}: this is a folder with no PNG or TIFF slices{}. Name the folder that has them, or "
                    "an image file.",
                    name, file.member.empty() ? "" : " that match `member`"));
  }
  std::ranges::sort(files);
  return in_agreement(file, slice_series(name, std::move(slices)));
}

// One stack, or a series of slices. They come in any order, and so are held as their files are.
std::unique_ptr<Volume> open_packed_pictures(const ImageFile& file, const BytesPtr& archive, const MemberQuery& query) {
  std::vector<SliceFile> slices;
  std::unique_ptr<Volume> first;
  for_each_member(archive, query, [&](const ArchiveMember& member) {
    if (first && (first->info().size[kZ] > 1 || !may_be_a_slice(member.path))) {
      fail_rivals(*archive, slices.front().name, member.path);
    }
    if (slices.size() == kMaxBoxEdge) archive->fail(fmt::format("a series may have {} slices.", kMaxBoxEdge));
    const BytesPtr held = with_random_access(unpacked(member.path, member.bytes));
    slices.push_back({member.path, [path = member.path, held] { return open_slice(path, held); }});
    std::unique_ptr<Volume> opened = slices.back().open();
    if (!first) first = std::move(opened);
  });
  if (slices.size() > 1) return in_agreement(file, slice_series(archive->name(), std::move(slices)));
  // Beside a picture of one slice, a PNG may as well be the sample.
  if (file.member.empty() && first->info().is_2d && !is_png(slices.front().name)) {
    if (const auto other = first_member(archive, {is_png, ""})) fail_rivals(*archive, slices.front().name, *other);
  }
  return in_agreement(file, std::move(first));
}

std::unique_ptr<Volume> open_archive(const ImageFile& file, const BytesPtr& archive) {
  const MemberQuery query = image_query(file, archive);
  const ArchiveMember member = open_member(archive, query);
  if (may_be_a_slice(member.path)) return open_packed_pictures(file, archive, query);
  const auto open_beside = [&](const std::string& name) {
    return open_member(archive, named(fs::path(member.path).parent_path() / name)).bytes;
  };
  return open_source(member.path, {unpacked(member.path, member.bytes), file, open_beside});
}

// The file's only array, the one that `member` names, or else its first.
std::unique_ptr<Volume> open_first(const ImageFile& file, std::vector<fs::path>& files) {
  if (file.array != nullptr) return open_array_view(file);
  const fs::path& path = file.path;
  if (std::error_code ignored; fs::is_directory(path, ignored)) return open_folder(file, files);
  const BytesPtr bytes = unpacked(path, open_file(path));
  if (ends_in(path, kArchiveEndings)) return open_archive(file, bytes);
  if (!file.member.empty() && (format_of(path) == nullptr || format_of(path)->open != open_vtk)) {
    bytes->fail("this is not an archive. Leave out `member`.");
  }
  const auto open_beside = [&](const std::string& name) {
    return open_file(files.emplace_back(path.parent_path() / name));
  };
  return open_source(path, {bytes, file, open_beside, file.member});
}

}  // namespace

bool needs_a_size(fs::path path) {
  while (ends_in(path, kArchiveEndings)) path.replace_extension();
  std::error_code ignored;
  return !ending_of(path).empty() && !fs::is_directory(path, ignored) &&
         (ends_in(path, kRawEndings) || ends_in(path, kTextEndings));
}

OpenedArrays open_arrays(const ImageFile& file) {
  OpenedArrays opened{{}, {file.path}};
  std::unique_ptr<Volume> first = open_first(file, opened.files);
  opened.arrays = first->other_arrays();
  opened.arrays.insert(opened.arrays.begin(), std::move(first));
  return opened;
}

std::vector<fs::path> files_of(const ImageFile& file) {
  std::error_code ignored;
  const bool is_folder = fs::is_directory(file.path, ignored);
  const Format* format = format_of(file.path);
  if (!is_folder && (format == nullptr || (format->open != open_metaimage && format->open != open_nrrd)))
    return {file.path};
  std::vector<fs::path> files = open_arrays(file).files;
  if (is_folder) std::erase(files, file.path);
  return files;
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
