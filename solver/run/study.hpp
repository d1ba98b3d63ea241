// What a study gives the program, and the parts of a run that are the same for all.
#pragma once

#include "platform/stopwatch.hpp"
#include "solver/output/folder.hpp"
#include "solver/run/run.hpp"

namespace pumice {

// A run under way. Its arguments must outlive it. A study calls these in their order.
class Run {
 public:
  Run(const Case& input, const PendingBackend& backend, const OutputOptions& output, const RunObserver& observer)
      : input_(&input), backend_(&backend), output_(&output), observer_(&observer) {}

  [[nodiscard]] const Case& input() const { return *input_; }
  [[nodiscard]] const RunObserver& observer() const { return *observer_; }
  [[nodiscard]] Backend& backend() const { return *backend_->get(); }

  void end_reading(RunFacts& facts);

  // Waits for the back end, takes the folder for result.json, case.yaml and the files named, and ends the set-up.
  const OutputFolder& begin(RunFacts& facts, std::vector<std::string> file_names);

  // Completes the facts, writes result.json from them, and puts the files in place.
  void end(RunFacts& facts, Status status, const std::function<std::string()>& result_json);

 private:
  const Case* input_;
  const PendingBackend* backend_;
  const OutputOptions* output_;
  const RunObserver* observer_;
  Stopwatch clock_;
  std::optional<OutputFolder> folder_;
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
