// Finds a case's files through its keys, and digests them in parallel.
#include "solver/run/input_files.hpp"

#include <fmt/core.h>
#include <zlib.h>

#include "geometry/readers/bytes.hpp"
#include "platform/threads.hpp"
#include "solver/case/keys.hpp"

namespace pumice {

std::vector<InputFile> input_files(const Case& input) {
  Case unused;
  unused.study = input.study;
  std::vector<InputFile> files;
  for (const Key& key : declare_keys(unused, &input.resolved)) {
    const Node* node = key.form.kind == ValueForm::Kind::file ? input.resolved.find(key.path) : nullptr;
    if (node == nullptr) continue;
    const auto of_image = [&] { return files_of(input.geometry.image); };
    const auto paths = key.path == "geometry.image" ? input.at_key(key.path, of_image)
                                                    : std::vector<std::filesystem::path>{node->text};
    for (const std::filesystem::path& path : paths) files.push_back({key.path, path});
  }
  return files;
}

std::string content_digest(const std::filesystem::path& file) {
  constexpr std::size_t kBlock = std::size_t{1} << 20;
  const BytesPtr bytes = open_file(file);
  const std::size_t size = bytes->size_bounds().most;
  std::vector<uLong> blocks(size / kBlock + 1);
  parallel_for(blocks.size(), 1, [&](std::size_t i) {
    const std::string block = bytes->read_text(i * kBlock, kBlock);
    blocks[i] = crc32_z(0, reinterpret_cast<const Bytef*>(block.data()), block.size());
  });
  uLong whole = 0;
  for (std::size_t i = 0; i < blocks.size(); ++i) {
    whole = crc32_combine(whole, blocks[i], static_cast<z_off_t>(std::min(kBlock, size - i * kBlock)));
  }
  return fmt::format("{} bytes with the checksum {:08x}", size, whole);
}

}  // namespace pumice
