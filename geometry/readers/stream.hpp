// Bytes that are unpacked from the start, one piece after another.
#pragma once

#include <functional>
#include <mutex>
#include <optional>

#include "geometry/readers/bytes.hpp"

namespace pumice {

// More than any file holds.
inline constexpr std::size_t kUnknownSize = std::size_t{1} << 50;

class Stream : public Bytes {
 public:
  using Bytes::Bytes;

  std::size_t read(std::size_t offset, std::span<std::byte> out) final;
  std::size_t size_up_to(std::size_t limit) final;
  [[nodiscard]] bool is_stream() const final { return true; }

 protected:
  virtual void rewind() = 0;

  // Unpacks at least one byte, or returns 0 at an end that has passed its checks.
  virtual std::size_t unpack(std::span<std::byte> out) = 0;

 private:
  std::size_t advance(std::span<std::byte> out);
  void skip_to(std::size_t offset);

  std::mutex mutex_;
  std::size_t position_ = 0;
  std::optional<std::size_t> size_;  // once the end has been seen
};

// The gzip or zlib data that starts at `offset`.
BytesPtr inflated(BytesPtr packed, std::size_t offset = 0);

// The same for bzip2, xz or Zstandard.
BytesPtr decompressed(BytesPtr packed, std::size_t offset = 0);

struct MemberQuery {
  std::function<bool(const std::string& path)> matches;
  std::string description;  // completes "there is no ..."
};

struct ArchiveMember {
  std::string path;
  BytesPtr bytes;
};

// The one file of a zip or tar archive that matches. A second match is an error, thrown at the end of the first.
ArchiveMember open_member(const BytesPtr& archive, const MemberQuery& query);

std::optional<std::string> first_member(const BytesPtr& archive, const MemberQuery& query);

// Calls body for each file that matches, in one pass over the archive.
void for_each_member(const BytesPtr& archive, const MemberQuery& query,
                     const std::function<void(const ArchiveMember&)>& body);

// Throws InputError for two files of which one was to be chosen.
[[noreturn]] void fail_rivals(const Bytes& archive, const std::string& one, const std::string& other);

}  // namespace pumice
