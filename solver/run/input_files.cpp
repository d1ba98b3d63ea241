// Finds a case's files through its keys, and digests them.
#include "solver/run/input_files.hpp"

#include <fmt/core.h>
#include <zlib.h>

#include "geometry/readers/bytes.hpp"
#include "solver/case/keys.hpp"

namespace pumice {

std::vector<InputFile> input_files(const Case& input) {
  Case unused;
  unused.study = input.study;
  std::vector<InputFile> files;
  for (const Key& key : declare_keys(unused, &input.resolved)) {
    const Node* node = key.form.kind == ValueForm::Kind::file ? input.resolved.find(key.path) : nullptr;
    // A pipe can be read only once.
    if (std::error_code is_gone; node == nullptr || std::filesystem::is_other(node->text, is_gone)) continue;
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
    checksum = crc32_z(checksum, reinterpret_cast<const Bytef*>(block.data()), block.size());
  }
  return fmt::format("{} bytes with the checksum {:08x}", size, checksum);
}

}  // namespace pumice
