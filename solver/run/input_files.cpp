// Finds a case's files through its keys, and digests them.
#include "solver/run/input_files.hpp"

#include <fmt/format.h>
#include <zlib.h>

#include "geometry/readers/bytes.hpp"
#include "solver/case/keys.hpp"

namespace pumice {
namespace {

uLong with_bytes(uLong checksum, std::span<const std::byte> bytes) {
  return crc32_z(checksum, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

}  // namespace

std::vector<InputFile> input_files(const Case& input) {
  Case unused;
  unused.study = input.study;
  std::vector<InputFile> files;
  for (const Key& key : declare_keys(unused, &input.resolved)) {
    const Node* node = key.form.kind == ValueForm::Kind::file ? input.resolved.find(key.path) : nullptr;
    // A pipe can be read only once.
    if (std::error_code is_gone; node == nullptr || std::filesystem::is_other(node->text, is_gone)) continue;
    if (key.path == "geometry.image" && input.geometry.image.array != nullptr) continue;
    const auto of_image = [&] { return files_of(input.geometry.image); };
    const auto paths = key.path == "geometry.image" ? input.at_key(key.path, of_image)
                                                    : std::vector<std::filesystem::path>{node->text};
    for (const std::filesystem::path& path : paths) files.push_back({key.path, path});
  }
  return files;
}

std::string content_digest(const std::filesystem::path& file, const std::stop_token& stop) {
  constexpr std::size_t kBlock = std::size_t{1} << 20;
  const BytesPtr bytes = open_file(file);
  const std::size_t size = bytes->size_bounds().most;
  uLong checksum = 0;
  for (std::size_t start = 0; start < size && !stop.stop_requested(); start += kBlock) {
    const std::string block = bytes->read_text(start, kBlock);
    checksum = with_bytes(checksum, std::as_bytes(std::span(block)));
  }
  return fmt::format("{} bytes with the checksum {:08x}", size, checksum);
}

std::string array_digest(const ImageFile& image) {
  const std::unique_ptr<Volume> volume = open_volume(image);
  const VolumeInfo& info = volume->info();
  std::vector<uLong> slices(info.stored_size()[2]);
  volume->for_each_slice(0, info.stored_size()[2],
                         [&](int slice, std::span<const std::byte> values) { slices[slice] = with_bytes(0, values); });
  // A cube and its transpose may have the same slices, stored in the other order.
  slices.push_back(static_cast<uLong>(info.stored_order));
  return fmt::format("an array of {} {} with the checksum {:08x}", fmt::join(info.size, " x "), element_name(info.type),
                     with_bytes(0, std::as_bytes(std::span(slices))));
}

}  // namespace pumice
