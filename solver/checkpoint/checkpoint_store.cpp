// When a checkpoint is taken, and how it replaces the one before.
#include "solver/checkpoint/checkpoint_store.hpp"

#include <unistd.h>

#include <cerrno>

namespace pumice {

namespace fs = std::filesystem;

CheckpointStore::CheckpointStore(Backend& backend, fs::path file, CheckpointPolicy policy)
    : backend_(backend), file_(std::move(file)), policy_(std::move(policy)) {
  if (team::any(fs::exists(file_))) reader_.emplace(backend, file_);
}

bool CheckpointStore::restore(const Part& part) {
  if (!reader_ || !reader_->take_section(part.name, part.keep)) return false;
  if (reader_->is_used_up()) reader_.reset();
  since_last_.lap();
  return true;
}

// While work is repeated on the way to the innermost part, the file is further on than the run.
void CheckpointStore::offer(const std::vector<Part>& parts) {
  std::exception_ptr stop;
  try {
    policy_.on_safe_point();
  } catch (...) {
    stop = std::current_exception();
  }
  // A signal may reach only one process, and each has its own clock.
  const auto [stops, is_due] =
      team::most(std::array{stop ? 1 : 0, since_last_.seconds() >= policy_.interval_s ? 1 : 0});
  if (stops != 0) {
    if (!reader_) save(parts);
    has_stopped_ = true;
    std::rethrow_exception(stop ? stop : std::make_exception_ptr(team::FailedElsewhere()));
  }
  if (reader_ || is_due == 0) return;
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
    require_written(file_, team::leads() && rename(partial.c_str(), file_.c_str()) != 0 ? errno : 0);
    require_written(file_, flush_to_disk(file_.parent_path()));
  } catch (...) {
    if (team::leads()) unlink(partial.c_str());
    throw;
  }
}

}  // namespace pumice
