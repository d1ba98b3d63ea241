// Residence times from a breakthrough curve that has not quite ended.
#include "solver/tracer/residence.hpp"

#include <algorithm>
#include <cmath>

namespace pumice {

std::optional<Residence> residence_of(std::span<const Passage> curve, double pulse_duration_s, double noise) {
  const Passage& last = curve.back();
  const Passage& earlier = *(std::ranges::lower_bound(curve, 0.9 * last.time_s, {}, &Passage::time_s) - 1);
  double tail = 0;
  double decay_s = 0;
  if (last.pending > noise) {
    if (earlier.pending <= last.pending) return {};
    tail = last.pending * std::clamp((last.left - earlier.left) / (earlier.pending - last.pending), 0.0, 1.0);
    decay_s = (last.time_s - earlier.time_s) / std::log(earlier.pending / last.pending);
  }
  const double recovery = last.left + tail;
  if (recovery <= noise) return Residence{recovery};

  const auto integral = [&](const auto& of_time) {
    double sum = 0;
    for (std::size_t i = 1; i < curve.size(); ++i) {
      sum += (curve[i].left - curve[i - 1].left) * of_time((curve[i].time_s + curve[i - 1].time_s) / 2);
    }
    return sum / recovery;
  };
  const double tail_mean = tail / recovery * (last.time_s + decay_s);
  const double mean = integral([](double time) { return time; }) + tail_mean;
  const double tail_variance = tail / recovery * (std::pow(last.time_s + decay_s - mean, 2) + decay_s * decay_s);
  const double variance = integral([&](double time) { return (time - mean) * (time - mean); }) + tail_variance;
  Residence residence{recovery, mean - pulse_duration_s / 2,
                      std::max(variance - pulse_duration_s * pulse_duration_s / 12, 0.0)};
  if (tail > 0) {
    residence.tail_in_mean = std::abs(tail_mean / residence.mean_s);
    residence.tail_in_variance = tail_variance / residence.variance_s2;
  }
  return residence;
}

std::optional<double> closed_vessel_peclet(double relative_variance) {
  if (!(relative_variance > 0 && relative_variance < 1)) return {};
  double low = 0;
  double high = 2 / relative_variance;
  for (int halving = 0; halving < 60; ++halving) {
    const double peclet = (low + high) / 2;
    (2 * (peclet + std::expm1(-peclet)) / (peclet * peclet) > relative_variance ? low : high) = peclet;
  }
  return high;
}

}  // namespace pumice
