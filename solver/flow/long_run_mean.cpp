// The method of batch means: Law, Simulation Modeling and Analysis, chapter 9.
#include "solver/flow/long_run_mean.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

namespace pumice {

LongRunMean long_run_mean(std::span<const double> samples) {
  constexpr std::size_t kBatches = kFewestForLongRunMean / 2;
  constexpr double kStudentT = 2.262;  // for 95% and nine degrees of freedom
  const auto mean_of = [](std::span<const double> values) {
    return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
  };
  const std::size_t each = samples.size() / kFewestForLongRunMean;
  const std::span later = samples.last(each * kBatches);
  const double mean = mean_of(later);
  std::array<double, kBatches> offsets{};
  for (std::size_t b = 0; b < kBatches; ++b) offsets[b] = mean_of(later.subspan(b * each, each)) - mean;
  const double squares = std::inner_product(offsets.begin(), offsets.end(), offsets.begin(), 0.0);
  const double neighbours = std::inner_product(offsets.begin() + 1, offsets.end(), offsets.begin(), 0.0);
  const auto [least, most] = std::ranges::minmax(later);
  // A steady drift correlates neighbours by 0.7. Independent batches pass 0.3 about one time in twelve.
  return {mean, most - least, kStudentT * std::sqrt(squares / (kBatches * (kBatches - 1))), neighbours > 0.3 * squares};
}

}  // namespace pumice
