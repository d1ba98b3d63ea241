// The range and ticks of a plot's axis.
#pragma once

#include <span>
#include <string>
#include <vector>

namespace pumice {

class PlotScale {
 public:
  struct Tick {
    double value;
    std::string label;  // empty for a minor tick
  };

  // Covers those of the values that it can show, with a margin.
  PlotScale(std::span<const double> values, bool logarithmic);

  [[nodiscard]] bool shows(double value) const;

  // From 0 at the axis's start to 1 at its end. What lies beyond is put at the nearer end.
  [[nodiscard]] double share(double value) const;

  [[nodiscard]] std::vector<Tick> ticks() const;

 private:
  bool logarithmic_;
  double start_ = 0, end_ = 1;  // decades, if logarithmic
};

}  // namespace pumice
