// The bytes of a file, whether they lie on disk or must be unpacked first.
#pragma once

#include <algorithm>
#include <filesystem>
#include <memory>
#include <span>
#include <string>

namespace pumice {

// What a packed file may hold beyond its voxels.
inline constexpr std::size_t kMostUnaccountedBytes = std::size_t{1} << 24;

inline constexpr std::size_t kBestDeflateRatio = 1032;  // two bits for a match of 258 bytes

// Every member may be called from several threads.
class Bytes {
 public:
  struct SizeBounds {
    std::size_t least;
    std::size_t most;
  };

  explicit Bytes(std::string name) : name_(std::move(name)) {}
  Bytes(const Bytes&) = delete;
  Bytes& operator=(const Bytes&) = delete;
  virtual ~Bytes() = default;

  [[nodiscard]] const std::string& name() const { return name_; }

  // Returns how many bytes it read: fewer than asked only at the end.
  virtual std::size_t read(std::size_t offset, std::span<std::byte> out) = 0;

  // Up to `count` bytes as text.
  std::string read_text(std::size_t offset, std::size_t count);

  // What is known without unpacking anything.
  [[nodiscard]] virtual SizeBounds size_bounds() const = 0;

  // The size, or `limit` if that is less. A stream that ends before the limit has then passed its checksum.
  virtual std::size_t size_up_to(std::size_t limit) { return std::min(limit, size_bounds().most); }

  // Whether going back means unpacking again from the start.
  [[nodiscard]] virtual bool is_stream() const { return false; }

  // Whether they may be far more than the file on disk.
  [[nodiscard]] virtual bool is_packed() const { return is_stream(); }

  // Where fseek would go from `position`, for the callbacks of C libraries.
  [[nodiscard]] std::size_t seek_target(std::size_t position, std::int64_t offset, int whence) const;

  // Throw InputError, with the name in front.
  [[noreturn]] void fail(std::string_view cause_and_cure) const;
  [[noreturn]] void fail_damaged(std::string_view detail) const;

 private:
  std::string name_;
};

using BytesPtr = std::shared_ptr<Bytes>;

BytesPtr open_file(const std::filesystem::path& path);

// A stream made seekable, by holding in memory as much of it as has been asked for.
BytesPtr with_random_access(BytesPtr bytes);

}  // namespace pumice
