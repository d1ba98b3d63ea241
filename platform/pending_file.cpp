// A file that appears whole or not at all.
#include "platform/pending_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <utility>

#include "platform/errors.hpp"

namespace pumice {

PendingFile::PendingFile(std::filesystem::path path)
    : path_(std::move(path)),
      draft_(fmt::format("{}.{}.part", path_.string(), getpid())),
      descriptor_(open(draft_.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666)) {
  if (descriptor_ < 0) fail();
}

PendingFile::~PendingFile() {
  if (descriptor_ >= 0) close(descriptor_);
  unlink(draft_.c_str());
}

std::size_t PendingFile::write_bytes(std::size_t offset, std::span<const std::byte> bytes) const {
  while (!bytes.empty()) {
    const ssize_t count = pwrite(descriptor_, bytes.data(), bytes.size(), static_cast<off_t>(offset));
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) fail();
    bytes = bytes.subspan(count);
    offset += count;
  }
  return offset;
}

void PendingFile::commit() {
  if (close(std::exchange(descriptor_, -1)) != 0 || rename(draft_.c_str(), path_.c_str()) != 0) fail();
}

void PendingFile::fail() const {
  const std::string cause = std::generic_category().message(errno);
  throw ResourceError(
      fmt::format("Cannot write {}: {}. Make room, or choose another output folder.", path_.string(), cause));
}

}  // namespace pumice
