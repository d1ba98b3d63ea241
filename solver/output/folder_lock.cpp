// Keeps other runs out of a folder, with flock on a file, which also holds between the hosts of a cluster.
#include "solver/output/folder_lock.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "platform/errors.hpp"

namespace pumice {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void refuse(const fs::path& folder, std::string_view cause) {
  throw ResourceError(
      fmt::format("Cannot write to {}: {}. Name another folder with --output.", folder.string(), cause));
}

// The run before removes its lock file as it ends, perhaps after this one has opened it.
bool was_removed(int descriptor) {
  struct stat status{};
  return fstat(descriptor, &status) == 0 && status.st_nlink == 0;
}

}  // namespace

FolderLock::FolderLock(const fs::path& folder) : file_(folder / ".pumice-lock") {
  std::error_code ignored;
  for (fs::path part = folder; part.has_relative_path() && !fs::exists(part, ignored); part = part.parent_path()) {
    created_.push_back(part);
  }
  try {
    acquire(folder);
  } catch (...) {
    remove_created();
    throw;
  }
}

FolderLock::~FolderLock() {
  unlink(file_.c_str());
  close(descriptor_);
  remove_created();
}

void FolderLock::acquire(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (error) refuse(folder, error.message());
  while (true) {
    descriptor_ = open(file_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0666);
    if (descriptor_ < 0) refuse(folder, std::strerror(errno));
    // Any other failure means a file system that has no locks.
    const bool is_held = flock(descriptor_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    if (!is_held && !was_removed(descriptor_)) return;
    close(descriptor_);
    if (is_held) refuse(folder, "another run is using it");
  }
}

void FolderLock::remove_created() const {
  for (const fs::path& folder : created_) rmdir(folder.c_str());
}

}  // namespace pumice
