// Progress on stderr: a bar with an estimate on a terminal, and a few plain lines elsewhere.
#pragma once

#include "platform/stopwatch.hpp"
#include "solver/output/record.hpp"

namespace pumice {

class ProgressDisplay {
 public:
  ProgressDisplay(SampleFacts sample, PermeabilityOptions options);
  ProgressDisplay(const ProgressDisplay&) = delete;
  ProgressDisplay& operator=(const ProgressDisplay&) = delete;

  // Wipes the bar.
  ~ProgressDisplay();

  void show(const Progress& progress);

 private:
  [[nodiscard]] double share_done(const Progress& progress) const;

  SampleFacts sample_;
  PermeabilityOptions options_;
  bool on_terminal_;
  Stopwatch clock_;
  double next_seconds_ = 0;   // when to show something again
  std::optional<Axis> axis_;  // the last one shown
};

}  // namespace pumice
