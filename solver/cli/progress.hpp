// Progress on stderr: a bar with an estimate on a terminal, and a few plain lines elsewhere.
#pragma once

#include "platform/stopwatch.hpp"
#include "solver/run/run.hpp"

namespace pumice {

class ProgressDisplay {
 public:
  ProgressDisplay();
  ProgressDisplay(const ProgressDisplay&) = delete;
  ProgressDisplay& operator=(const ProgressDisplay&) = delete;

  // Wipes the bar.
  ~ProgressDisplay();

  void show(const RunProgress& progress);

 private:
  bool on_terminal_;
  Stopwatch clock_;
  double unestimated_seconds_ = 0;
  double next_seconds_ = 0;  // when to show something again
  std::string stage_;        // the last one shown
};

}  // namespace pumice
