// What a study gives the program, and the parts of a run that are the same for all.
#pragma once

#include "platform/errors.hpp"
#include "platform/stopwatch.hpp"
#include "solver/checkpoint/checkpoints.hpp"
#include "solver/output/folder.hpp"
#include "solver/output/report/report.hpp"
#include "solver/run/run.hpp"

namespace pumice {

class CaseIdentity;
class RunCheckpoints;

// A run under way. Its arguments must outlive it. A study calls these in their order.
class Run {
 public:
  Run(const Case& input, const PendingBackend& backend, const OutputOptions& output, const RunObserver& observer,
      const RunSharing& sharing);
  Run(const Run&) = delete;
  Run& operator=(const Run&) = delete;
  ~Run();

  [[nodiscard]] const Case& input() const { return *input_; }
  [[nodiscard]] const RunObserver& observer() const { return *observer_; }
  [[nodiscard]] Backend& backend() const { return lent_ != nullptr ? *lent_ : *backend_->get(); }
  [[nodiscard]] GeometryCache* geometry_cache() const { return sharing_->geometry; }  // may be null

  void end_reading(RunFacts& facts);

  // For a run that the CPU finishes before a GPU has started.
  void prefer_cpu();

  // Waits for the back end, takes the folder for every run's files and those named, and ends the set-up. Without
  // `needed`, a run of a sweep overlaps with no other.
  const OutputFolder& begin(RunFacts& facts, std::vector<std::string> file_names,
                            const std::optional<MemoryEstimate>& needed = {});

  // Null if it takes none.
  [[nodiscard]] Checkpoints* checkpoints() const;

  // After a failure: says so in the folder, if the run has stopped at a checkpoint.
  void mark_if_interrupted();

  // Completes the record, writes result.json and the report from it, and puts the files in place. An unstable run then
  // throws its `failure`.
  template <class Record>
  RunOutcome end(Record& record, Status status, const std::string& failure = {}) {
    complete(record);
    RunOutcome outcome = commit(record, status, result_json(record), report_of(record));
    if (status == Status::unstable)
      throw UnstableError(failure + " What came before is in " + record.folder.string() + ".");
    outcome.summary = summary(record);
    return outcome;
  }

 private:
  void complete(RunFacts& facts) const;
  RunOutcome commit(RunFacts& facts, Status status, std::string result, Report report);

  const Case* input_;
  const PendingBackend* backend_;
  const OutputOptions* output_;
  const RunObserver* observer_;
  const RunSharing* sharing_;
  std::shared_ptr<Backend> cpu_;
  Backend* lent_ = nullptr;
  Stopwatch clock_;
  double queued_seconds_ = 0;  // behind other runs
  std::optional<OutputFolder> folder_;
  std::unique_ptr<CaseIdentity> identity_;  // these two if it takes checkpoints
  std::unique_ptr<RunCheckpoints> checkpoints_;
};

// Tells the back end and the memory that a run needs. Throws ResourceError if it would not fit.
void check_memory(const DeviceInfo& device, std::size_t host_bytes, std::size_t device_bytes, std::ostream& sheet);

struct StudyCommands {
  RunOutcome (*run)(Run& run);
  void (*check)(const Case& input, const PendingBackend& backend, std::ostream& sheet);
  std::string (*new_case)(const NewCaseOptions& options);
};

// Each is in its own folder, and has a line in run.cpp.
StudyCommands permeability_commands();
StudyCommands flow_commands();
StudyCommands bed_commands();

}  // namespace pumice
