// The two parts that every checkpoint of a run has.
#include "solver/run/run_checkpoints.hpp"

#include <fmt/core.h>

#include <set>

#include "solver/output/flow/curves.hpp"

namespace pumice {
namespace {

// A flow's curves grow after a checkpoint, so a resumed run writes them anew from their samples. It writes the case
// too.
bool is_written_anew(const StagedFile& file) {
  return file.first == kCaseName || std::ranges::count(FlowCurves::file_names(), file.first) > 0;
}

void go_back_to(const OutputFolder& folder, std::vector<StagedFile> files) {
  std::erase_if(files, is_written_anew);
  if (const auto damaged = folder.keep_only(files)) {
    throw CheckpointRefused(
        fmt::format("The checkpoint needs {}, which is missing or damaged. Restore it, or run without --resume.",
                    damaged->string()));
  }
}

}  // namespace

RunCheckpoints::RunCheckpoints(Backend& backend, const Case& input, CaseIdentity& identity, const OutputFolder& folder,
                               const std::filesystem::path& name, const RunObserver& observer)
    : folder_(folder),
      store_(backend, folder.checkpoint(), {input.checkpoint_interval_s, observer.on_safe_point, observer.on_notice}),
      case_(&store_, "case",
            [&identity, name](Archive& archive) {
              CaseValues values = identity.values();
              archive(values);
              if (archive.is_loading() && team::leads()) identity.require_same_as(values, name);
            }),
      files_(&store_, "files", [this](Archive& archive) {
        std::vector<StagedFile> files = folder_.staged_files();
        archive(files);
        if (archive.is_loading()) {
          go_back_to(folder_, std::move(files));
        } else {
          flush(files);
        }
      }) {}

void RunCheckpoints::prepare_to_drop() {
  if (team::any(std::filesystem::exists(folder_.checkpoint()))) flush(folder_.staged_files());
}

void RunCheckpoints::flush(const std::vector<StagedFile>& files) {
  std::map<StagedFile, std::filesystem::file_time_type> times;
  std::set<std::filesystem::path> folders;
  int error = 0;
  for (const StagedFile& file : files) {
    const std::filesystem::path path = folder_.staged(file.first);
    const auto time = times[file] = std::filesystem::last_write_time(path);
    if (const auto known = flushed_.find(file); known != flushed_.end() && known->second == time) continue;
    error = std::max(error, flush_to_disk(path));
    folders.insert(path.parent_path());
  }
  for (const std::filesystem::path& path : folders) error = std::max(error, flush_to_disk(path));
  require_written(folder_.staged(""), error);
  flushed_ = std::move(times);
}

}  // namespace pumice
