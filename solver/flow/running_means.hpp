// Means over time of all that is measured of a flow.
#pragma once

#include "solver/flow/navier_stokes.hpp"

namespace pumice {

// The flow must outlive it.
class RunningMeans {
 public:
  RunningMeans(NavierStokes& flow, bool with_cells) : flow_(flow), sums_(flow.make_sums(with_cells)) {}

  // Forgets all, and starts from the flow's present time.
  void restart() { from_s_ = to_s_ = flow_.sample().time_s; }

  // The flow as it is now stands for the time since the last call.
  void add();

  [[nodiscard]] bool empty() const { return to_s_ == from_s_; }
  [[nodiscard]] const FlowSample& sample() const { return sample_; }
  [[nodiscard]] FlowMeans fetch();

  void keep(auto& archive) { archive(sums_, sample_, from_s_, to_s_); }

 private:
  NavierStokes& flow_;
  FrameSums sums_;
  FlowSample sample_;
  double from_s_ = 0;
  double to_s_ = 0;
};

}  // namespace pumice
