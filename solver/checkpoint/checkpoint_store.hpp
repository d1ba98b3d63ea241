// Keeps a run's newest checkpoint in one file, which is replaced whole or not at all.
#pragma once

#include "platform/stopwatch.hpp"
#include "solver/checkpoint/checkpoint_file.hpp"
#include "solver/checkpoint/checkpoints.hpp"

namespace pumice {

struct CheckpointPolicy {
  double interval_s = 600;  // from the end of one to the start of the next
  // At each safe point. What it throws stops the run, after a checkpoint.
  std::function<void()> on_safe_point = [] {};
  // A checkpoint that was only due could not be written. The run goes on, and the one before it stays.
  std::function<void(const std::string& cause)> on_failure = [](const std::string&) {};
};

class CheckpointStore final : public Checkpoints {
 public:
  // Resumes from the file if there is one. Throws InputError if that is damaged.
  CheckpointStore(Backend& backend, std::filesystem::path file, CheckpointPolicy policy);

  // Whether on_safe_point has thrown, and the file holds a checkpoint.
  [[nodiscard]] bool has_stopped() const { return has_stopped_; }

 private:
  bool restore(const Part& part) override;
  void offer(const std::vector<Part>& parts) override;
  void save(const std::vector<Part>& parts);

  Backend& backend_;
  std::filesystem::path file_;
  CheckpointPolicy policy_;
  std::optional<CheckpointReader> reader_;  // until all of it has been taken
  Stopwatch since_last_;
  bool has_stopped_ = false;
};

}  // namespace pumice
