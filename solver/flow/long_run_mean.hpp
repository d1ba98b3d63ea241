// The value that a signal settles on or, if it does not settle, its mean over time.
#pragma once

#include <span>

namespace pumice {

// Of the later half of a signal's samples, which lie evenly in time.
struct LongRunMean {
  double mean;
  double range;       // from the least to the largest
  double half_width;  // of the mean's 95% confidence interval
  bool drifts;        // the interval does not hold, since the signal changes slowly for the length of the samples
};

inline constexpr std::size_t kFewestForLongRunMean = 20;

LongRunMean long_run_mean(std::span<const double> samples);

}  // namespace pumice
