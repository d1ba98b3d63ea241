// Residence times from a breakthrough curve that has not quite ended.
#pragma once

#include <optional>
#include <span>

namespace pumice {

// Of the tracer that entered at time 0, or in the pulse.
struct Passage {
  double time_s;
  double left;     // the share that has left by then: the cumulative distribution F
  double pending;  // the share that has neither left nor reacted
};

// Of the tracer that leaves. The curve's tail is continued as an exponential.
struct Residence {
  double recovery = 0;  // the share that leaves in the end
  double mean_s = 0;
  double variance_s2 = 0;
  double tail_in_mean = 0;  // the shares of those two that the continuation gave
  double tail_in_variance = 0;
};

// Absent while the pending share is not falling. Below `noise` it counts as 0. The pulse's own moments are taken off.
std::optional<Residence> residence_of(std::span<const Passage> curve, double pulse_duration_s, double noise);

// The Peclet number of the closed vessel that has this variance / mean^2 = 2 / Pe - 2 (1 - exp(-Pe)) / Pe^2 (van der
// Laan 1958). Absent from 1 on, which is a stirred tank's.
std::optional<double> closed_vessel_peclet(double relative_variance);

}  // namespace pumice
