// Bytes on disk, and bytes held in memory.
#include "geometry/readers/bytes.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <deque>
#include <mutex>

#include "platform/errors.hpp"
#include "platform/host_memory.hpp"

namespace pumice {
namespace {

// Copies with pread: mapped pages would count as this process's memory.
class FileBytes final : public Bytes {
 public:
  explicit FileBytes(const std::filesystem::path& path) : Bytes(path.string()) {
    if (std::error_code ignored; std::filesystem::is_directory(path, ignored)) {
      fail("this is a folder. Name a file.");
    }
    std::error_code error;
    size_ = std::filesystem::file_size(path, error);
    if (error) fail_to_read(error.value());
    if (size_ == 0) fail("the file is empty. Copy or export it again.");
    descriptor_ = open(path.c_str(), O_RDONLY | O_CLOEXEC);
    if (descriptor_ < 0) fail_to_read(errno);
  }
  ~FileBytes() override { close(descriptor_); }

  std::size_t read(std::size_t offset, std::span<std::byte> out) override {
    std::size_t done = 0;
    while (done < out.size() && offset + done < size_) {
      const ssize_t count = pread(descriptor_, &out[done], out.size() - done, static_cast<off_t>(offset + done));
      if (count == 0) break;
      if (count < 0 && errno != EINTR) fail_to_read(errno);
      done += std::max<ssize_t>(count, 0);
    }
    return done;
  }

  [[nodiscard]] SizeBounds size_bounds() const override { return {size_, size_}; }

 private:
  [[noreturn]] void fail_to_read(int error) const {
    fail(fmt::format("cannot be read: {}. Check the path and the file's permissions.",
                     std::generic_category().message(error)));
  }

  std::size_t size_ = 0;
  int descriptor_ = -1;
};

class HeldBytes final : public Bytes {
 public:
  explicit HeldBytes(BytesPtr stream) : Bytes(stream->name()), stream_(std::move(stream)) {}

  std::size_t read(std::size_t offset, std::span<std::byte> out) override {
    std::size_t done = 0;
    while (done < out.size() && offset + done < size_bounds().most) {
      const std::span<const std::byte> held = block((offset + done) / kBlock);
      const std::size_t start = (offset + done) % kBlock;
      if (start >= held.size()) break;
      const std::size_t count = std::min(held.size() - start, out.size() - done);
      std::ranges::copy(held.subspan(start, count), &out[done]);
      done += count;
    }
    return done;
  }

  [[nodiscard]] SizeBounds size_bounds() const override { return stream_->size_bounds(); }
  [[nodiscard]] bool is_packed() const override { return true; }

  std::size_t size_up_to(std::size_t limit) override {
    block(limit / kBlock);  // or what is passed over would be unpacked twice
    return stream_->size_up_to(limit);
  }

 private:
  static constexpr std::size_t kBlock = std::size_t{4} << 20;
  static constexpr std::size_t kBlocksPerMemoryCheck = 32;

  std::span<const std::byte> block(std::size_t index) {
    const std::scoped_lock lock(mutex_);
    while (blocks_.size() <= index) {
      if (!blocks_.empty() && blocks_.back().size() < kBlock) return {};
      const std::size_t offset = blocks_.size() * kBlock;
      if (blocks_.size() % kBlocksPerMemoryCheck == 0) {
        const std::size_t end = std::max(size_bounds().least, offset + kBlocksPerMemoryCheck * kBlock);
        require_host_memory("Unpacking " + name(), end - offset);
      }
      HostArray<std::byte> next(std::min(kBlock, size_bounds().most - offset));
      next.resize(stream_->read(offset, next));
      if (next.size() < next.capacity()) next = HostArray<std::byte>(next.begin(), next.end());
      blocks_.push_back(std::move(next));
    }
    return blocks_[index];
  }

  BytesPtr stream_;
  std::mutex mutex_;
  std::deque<HostArray<std::byte>> blocks_;
};

}  // namespace

std::string Bytes::read_text(std::size_t offset, std::size_t count) {
  std::string text(count, '\0');
  text.resize(read(offset, std::as_writable_bytes(std::span(text))));
  return text;
}

std::size_t Bytes::seek_target(std::size_t position, std::int64_t offset, int whence) const {
  if (whence == SEEK_END) return size_bounds().most + offset;
  return (whence == SEEK_CUR ? position : 0) + offset;
}

void Bytes::fail_damaged(std::string_view detail) const {
  fail(
      fmt::format("the file is truncated, damaged or not what its ending says ({}). Copy or export it again.", detail));
}

void Bytes::fail(std::string_view cause_and_cure) const {
  throw InputError(fmt::format("{}: {}", name_, cause_and_cure));
}

BytesPtr open_file(const std::filesystem::path& path) { return std::make_shared<FileBytes>(path); }

BytesPtr with_random_access(BytesPtr bytes) {
  return bytes->is_stream() ? std::make_shared<HeldBytes>(std::move(bytes)) : bytes;
}

}  // namespace pumice
