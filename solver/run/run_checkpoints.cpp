// The two parts that every checkpoint of a run has.
#include "solver/run/run_checkpoints.hpp"

#include <set>

namespace pumice {
namespace {

void flush_files(const OutputFolder& folder, const std::vector<std::string>& names) {
  std::set<std::filesystem::path> folders;
  for (const std::string& name : names) {
    flush_to_disk(folder.staged(name));
    folders.insert(folder.staged(name).parent_path());
  }
  for (const std::filesystem::path& path : folders) flush_to_disk(path);
}

}  // namespace

RunCheckpoints::RunCheckpoints(Backend& backend, const Case& input, const OutputFolder& folder,
                               const std::filesystem::path& name, const RunObserver& observer)
    : folder_(folder),
      identity_(input),
      store_(backend, folder.checkpoint(), {input.checkpoint_interval_s, observer.on_safe_point, observer.on_notice}),
      case_(&store_, "case",
            [this, name](Archive& archive) {
              CaseValues values = identity_.values();
              archive(values);
              if (archive.is_loading()) identity_.require_same_as(values, name);
            }),
      files_(&store_, "files", [this](Archive& archive) {
        std::vector<std::string> names = folder_.staged_names();
        archive(names);
        if (archive.is_loading()) {
          folder_.keep_only(names);
        } else {
          flush_files(folder_, names);
        }
      }) {}

void RunCheckpoints::prepare_to_drop() const {
  if (std::filesystem::exists(folder_.checkpoint())) flush_files(folder_, folder_.staged_names());
}

}  // namespace pumice
