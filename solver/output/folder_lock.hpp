// Keeps other runs out of a folder.
#pragma once

#include <filesystem>
#include <vector>

namespace pumice {

class FolderLock {
 public:
  // Creates the folder if need be. Throws ResourceError if it cannot be written, or another run holds it.
  explicit FolderLock(const std::filesystem::path& folder);
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;

  // Also removes the folders that it created, if they are empty. A killed process loses its lock as well.
  ~FolderLock();

 private:
  void acquire(const std::filesystem::path& folder);
  void remove_created() const;

  std::filesystem::path file_;
  std::vector<std::filesystem::path> created_;  // deepest first
  int descriptor_ = -1;
};

}  // namespace pumice
