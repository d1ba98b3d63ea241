// How far a flow still is from being steady, or periodic.
#pragma once

#include <optional>

namespace pumice {

// Takes the relative change of the velocity over each of a run of windows in time, and extrapolates it as a decay.
class Convergence {
 public:
  // Returns the relative change that is still to come, counting the last window's, or nothing if it cannot tell yet.
  std::optional<double> add(double change, double window_s);

  void keep(auto& archive) { archive(rate_, window_s_); }

 private:
  std::optional<double> rate_;  // of change, in the last window
  double window_s_ = 0;
};

}  // namespace pumice
