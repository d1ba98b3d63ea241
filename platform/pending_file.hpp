// A file that appears whole or not at all.
#pragma once

#include <filesystem>
#include <span>

namespace pumice {

// Written under another name, and removed unless it is committed. Failures are thrown as ResourceError.
class PendingFile {
 public:
  explicit PendingFile(std::filesystem::path path);
  PendingFile(const PendingFile&) = delete;
  PendingFile& operator=(const PendingFile&) = delete;
  ~PendingFile();

  // Returns the offset after the values.
  template <class T, std::size_t extent>
  std::size_t write(std::size_t offset, std::span<T, extent> values) {
    return write_bytes(offset, std::as_bytes(values));
  }

  // For libraries that open files themselves.
  [[nodiscard]] const std::filesystem::path& draft() const { return draft_; }

  void commit();

  // With the cause that errno gives.
  [[noreturn]] void fail() const;

 private:
  std::size_t write_bytes(std::size_t offset, std::span<const std::byte> bytes) const;

  std::filesystem::path path_;
  std::filesystem::path draft_;
  int descriptor_;
};

}  // namespace pumice
