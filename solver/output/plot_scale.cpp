// The range and ticks of a plot's axis.
#include "solver/output/plot_scale.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

namespace pumice {
namespace {

// A multiple of 10^last_digit, in fixed notation unless the axis is of a magnitude that would make that long.
std::string tick_label(double value, int last_digit, bool scientific) {
  if (value == 0) return "0";
  if (!scientific) return fmt::format("{:.{}f}", value, std::max(0, -last_digit));
  const int exponent = static_cast<int>(std::floor(std::log10(std::abs(value)) + 1e-12));
  return fmt::format("{:.{}f}e{}", value / std::pow(10.0, exponent), std::max(0, exponent - last_digit), exponent);
}

bool is_long_in_fixed_notation(double magnitude) { return magnitude >= 2e5 || magnitude < 1e-3; }

// Three to eight multiples of 1, 2 or 5 times a power of ten.
std::vector<PlotScale::Tick> even_ticks(double start, double end) {
  const double least_step = (end - start) / 7.5;
  int digit = static_cast<int>(std::floor(std::log10(least_step)));
  const double lead = least_step / std::pow(10.0, digit);
  if (lead > 5) ++digit;
  const double step = (lead > 5 ? 1 : lead > 2 ? 5 : 2) * std::pow(10.0, digit);
  const bool scientific = is_long_in_fixed_notation(std::max(std::abs(start), std::abs(end)));
  std::vector<PlotScale::Tick> ticks;
  for (auto i = static_cast<long long>(std::ceil(start / step)); i * step <= end; ++i) {
    ticks.push_back({i * step, tick_label(i * step, digit, scientific)});
  }
  return ticks;
}

std::vector<PlotScale::Tick> decade_ticks(double start, double end) {
  const double decades = end - start;
  const int stride = static_cast<int>(std::ceil(decades / 9));
  const bool scientific = start < -4 || end > 6;
  std::vector<PlotScale::Tick> ticks;
  for (int decade = static_cast<int>(std::floor(start)); decade <= end; ++decade) {
    for (int lead = 1; lead < (decades < 7 ? 10 : 2); ++lead) {
      const double value = lead * std::pow(10.0, decade);
      if (decade % stride != 0 || std::log10(value) < start || std::log10(value) > end) continue;
      const bool labelled = lead == 1 || (decades < 3 && (lead == 2 || lead == 5));
      ticks.push_back({value, labelled ? tick_label(value, decade, scientific) : ""});
    }
  }
  return ticks;
}

}  // namespace

PlotScale::PlotScale(std::span<const double> values, bool logarithmic) : logarithmic_(logarithmic) {
  double low = std::numeric_limits<double>::infinity();
  double high = -low;
  for (const double value : values) {
    if (!shows(value)) continue;
    low = std::min(low, logarithmic ? std::log10(value) : value);
    high = std::max(high, logarithmic ? std::log10(value) : value);
  }
  if (low > high) return;
  const double magnitude = logarithmic ? 1 : std::max(std::abs(low), std::abs(high));
  const bool is_flat = high - low <= 1e-7 * magnitude;
  const double margin = magnitude < 1e-280 ? 1 : is_flat ? 0.1 * magnitude : 0.04 * (high - low);
  start_ = low - margin;
  end_ = high + margin;
}

// The limit leaves room for the margins.
bool PlotScale::shows(double value) const { return std::abs(value) < 1e280 && (!logarithmic_ || value > 1e-280); }

double PlotScale::share(double value) const {
  if (logarithmic_ && value <= 0) return 0;
  return std::clamp(((logarithmic_ ? std::log10(value) : value) - start_) / (end_ - start_), 0.0, 1.0);
}

std::vector<PlotScale::Tick> PlotScale::ticks() const {
  if (!logarithmic_) return even_ticks(start_, end_);
  return end_ - start_ < 1 ? even_ticks(std::pow(10.0, start_), std::pow(10.0, end_)) : decade_ticks(start_, end_);
}

}  // namespace pumice
