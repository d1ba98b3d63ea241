// When a checkpoint is taken, and how it replaces the one before.
#include "solver/checkpoint/checkpoint_store.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>

namespace pumice {

namespace fs = std::filesystem;

CheckpointStore::CheckpointStore(Backend& backend, fs::path file, CheckpointPolicy policy)
    : backend_(backend), file_(std::move(file)), policy_(std::move(policy)) {
  if (fs::exists(file_)) reader_.emplace(backend, file_);
}

bool CheckpointStore::restore(const Part& part) {
  if (!reader_ || !reader_->take_section(part.name, part.keep)) return false;
  if (reader_->is_used_up()) reader_.reset();
  since_last_.lap();
  return true;
}

// While work is repeated on the way to the innermost part, the file is further on than the run.
void CheckpointStore::offer(const std::vector<Part>& parts) {
  try {
    policy_.on_safe_point();
  } catch (...) {
    if (!reader_) save(parts);
    has_stopped_ = true;
    throw;
  }
  if (reader_ || since_last_.seconds() < policy_.interval_s) return;
  try {
    save(parts);
  } catch (const CheckpointNotWritten& error) {
    policy_.on_failure(error.what());
  }
  since_last_.lap();
}

void CheckpointStore::save(const std::vector<Part>& parts) {
  const fs::path partial = fs::path(file_) += ".partial";
  try {
    CheckpointWriter writer(backend_, partial);
    // From the inside out, so that the outermost parts see the files that the others have completed.
    for (const auto& [name, keep] : parts | std::views::reverse) {
      writer.begin_section(name);
      keep(writer);
    }
    writer.finish();
    flush_to_disk(partial);
    if (rename(partial.c_str(), file_.c_str()) != 0) throw CheckpointNotWritten(file_, errno);
    flush_to_disk(file_.parent_path());
  } catch (...) {
    unlink(partial.c_str());
    throw;
  }
}

void flush_to_disk(const fs::path& path) {
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  // EINVAL means a file system that cannot.
  const int error = descriptor >= 0 && (fsync(descriptor) == 0 || errno == EINVAL) ? 0 : errno;
  if (descriptor >= 0) close(descriptor);
  if (error != 0) throw CheckpointNotWritten(path, error);
}

}  // namespace pumice
