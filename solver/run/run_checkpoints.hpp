// A run's checkpoints in its output folder. Each holds the case that it is of, and the files staged so
// far.
#pragma once

#include <map>

#include "solver/checkpoint/checkpoint_store.hpp"
#include "solver/output/folder.hpp"
#include "solver/run/case_identity.hpp"
#include "solver/run/run.hpp"

namespace pumice {

// Its arguments must outlive it.
class RunCheckpoints {
 public:
  // Resumes if the folder has a checkpoint. Throws CheckpointRefused if that is damaged, or of another case.
  RunCheckpoints(Backend& backend, const Case& input, CaseIdentity& identity, const OutputFolder& folder,
                 const std::filesystem::path& name, const RunObserver& observer);

  [[nodiscard]] CheckpointStore& store() { return store_; }
  [[nodiscard]] bool has_resumed() const { return case_.was_restored(); }

  // A checkpoint may go only once the files that replace it are on the disk.
  void prepare_to_drop();

 private:
  // Puts on the disk those that are new or have changed since the last call.
  void flush(const std::vector<StagedFile>& files);

  const OutputFolder& folder_;
  std::map<StagedFile, std::filesystem::file_time_type> flushed_;
  CheckpointStore store_;
  Kept case_;
  Kept files_;
};

}  // namespace pumice
