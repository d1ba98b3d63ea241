// The two parts that every checkpoint of a run has.
#include "solver/run/run_checkpoints.hpp"

#include <set>

namespace pumice {
namespace {

void flush_files(const OutputFolder& folder, const std::vector<StagedFile>& files) {
  std::set<std::filesystem::path> folders;
  for (const auto& [name, size] : files) {
    flush_to_disk(folder.staged(name));
    folders.insert(folder.staged(name).parent_path());
  }
  for (const std::filesystem::path& path : folders) flush_to_disk(path);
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
              if (archive.is_loading()) identity.require_same_as(values, name);
            }),
      files_(&store_, "files", [this](Archive& archive) {
        std::vector<StagedFile> files = folder_.staged_files();
        archive(files);
        if (archive.is_loading()) {
          folder_.keep_only(files);
        } else {
          flush_files(folder_, files);
        }
      }) {}

void RunCheckpoints::prepare_to_drop() const {
  if (std::filesystem::exists(folder_.checkpoint())) flush_files(folder_, folder_.staged_files());
}

}  // namespace pumice
