// The choices of the field utilities.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "geometry/rearrange.hpp"

namespace pumice {

// What lies beyond the faces of the box.
enum class Borders : std::uint8_t { zero = ZERO_BORDERS, edge = EDGE_BORDERS, periodic = PERIODIC_BORDERS };
inline std::vector<std::string> border_names() { return {"zero", "edge", "periodic"}; }

inline constexpr int kMaxPasses = 10000;

struct Smoothing {
  int passes = 1;
  Borders borders = Borders::zero;
};

// An order's name lists the input's axes as the output holds them, slowest first, so `zyx` changes nothing.
inline std::vector<std::string> order_names() { return {"zyx", "zxy", "yzx", "yxz", "xzy", "xyz"}; }

inline AxisOrder axis_order(const std::string& name) {
  const auto axis = [&](std::size_t place) { return static_cast<Axis>(name.at(place) - 'x'); };
  return {axis(2), axis(1), axis(0)};
}

// What a run does to its fields before it writes them, in this order.
struct FieldSteps {
  std::optional<int> time_median;  // frames
  bool median = false;
  int filter_passes = 0;
  AxisOrder order = kAxes;
  std::optional<Int3> pad;

  [[nodiscard]] bool need_the_box() const { return median || filter_passes > 0 || order != kAxes || pad; }
};

}  // namespace pumice
