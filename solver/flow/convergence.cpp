// How far a flow still is from being steady, or periodic.
#include "solver/flow/convergence.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace pumice {

std::optional<double> Convergence::add(double change, double window_s) {
  // Rounding never decays, so a change that does not is taken to last for this many windows more.
  constexpr double kMostWindows = 30;
  const double rate = change / window_s;
  const double between_s = (window_s + std::exchange(window_s_, window_s)) / 2;
  const std::optional<double> before = std::exchange(rate_, rate);
  if (!before) return std::nullopt;
  const double decay_per_window = rate < *before ? std::log(*before / rate) / between_s * window_s : 0;
  return change * std::min(-1 / std::expm1(-std::max(decay_per_window, 1e-9)), kMostWindows);
}

}  // namespace pumice
