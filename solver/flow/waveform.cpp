// A periodic monotone cubic (Steffen 1990, Astron. Astrophys. 239, 443), which does not ring at a step.
#include "solver/flow/waveform.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <stdexcept>
#include <utility>

namespace pumice {

Waveform::Waveform(double constant) : values_{constant} {}

Waveform::Waveform(std::vector<double> times_s, std::vector<double> values, double period_s)
    : times_s_(std::move(times_s)), values_(std::move(values)), slopes_(values_.size()), period_s_(period_s) {
  if (times_s_.empty() || times_s_.size() != values_.size() || !(times_s_.front() >= 0 && times_s_.back() < period_s) ||
      std::ranges::adjacent_find(times_s_, std::greater_equal{}) != times_s_.end()) {
    throw std::invalid_argument("A waveform needs a value for each time, and times that rise within its period.");
  }
  const auto secant = [&](std::size_t i) { return (values_[after(i)] - values_[i]) / step_s(i); };
  for (std::size_t before = 0; before < values_.size(); ++before) {
    const std::size_t i = after(before);
    const double left = secant(before);
    const double right = secant(i);
    if (left == 0 || right == 0 || (left > 0) != (right > 0)) continue;
    const double parabola = (left * step_s(i) + right * step_s(before)) / (step_s(before) + step_s(i));
    slopes_[i] = std::copysign(std::min({std::abs(parabola), 2 * std::abs(left), 2 * std::abs(right)}), left);
  }
}

double Waveform::step_s(std::size_t sample) const {
  return times_s_[after(sample)] - times_s_[sample] + (after(sample) == 0 ? period_s_ : 0);
}

std::optional<double> Waveform::period_s() const { return period_s_ > 0 ? std::optional(period_s_) : std::nullopt; }

double Waveform::at(double time_s) const {
  if (period_s_ == 0) return values_[0];
  const double cycles = (time_s - times_s_[0]) / period_s_;
  const double within_s = times_s_[0] + (cycles - std::floor(cycles)) * period_s_;
  const std::size_t i = std::ranges::upper_bound(times_s_, within_s) - times_s_.begin() - 1;
  const double step = step_s(i);
  const double s = (within_s - times_s_[i]) / step;
  const double rise = values_[after(i)] - values_[i];
  const double bend = (1 - s) * (step * slopes_[i] - rise) - s * (step * slopes_[after(i)] - rise);
  return values_[i] + s * (rise + (1 - s) * bend);
}

double Waveform::mean() const {
  if (period_s_ == 0) return values_[0];
  double integral = 0;
  for (std::size_t i = 0; i < values_.size(); ++i) {
    const double step = step_s(i);
    integral += step * ((values_[i] + values_[after(i)]) / 2 + step * (slopes_[i] - slopes_[after(i)]) / 12);
  }
  return integral / period_s_;
}

double Waveform::peak() const {
  const auto [least, most] = std::ranges::minmax(values_);
  return std::max(std::abs(least), std::abs(most));
}

Waveform Waveform::scaled(double factor) const {
  Waveform result = *this;
  for (double& value : result.values_) value *= factor;
  for (double& slope : result.slopes_) slope *= factor;
  return result;
}

}  // namespace pumice
