// A quantity that is constant, or repeats in time.
#pragma once

#include <filesystem>
#include <optional>
#include <vector>

namespace pumice {

class Waveform {
 public:
  explicit Waveform(double constant = 0);

  // A smooth curve through one period's samples, whose times rise and lie in [0, period). Its slope is continuous.
  Waveform(std::vector<double> times_s, std::vector<double> values, double period_s);

  [[nodiscard]] std::optional<double> period_s() const;  // absent if it is constant
  [[nodiscard]] double at(double time_s) const;
  [[nodiscard]] double mean() const;
  [[nodiscard]] double peak() const;  // the largest magnitude

  [[nodiscard]] Waveform scaled(double factor) const;

 private:
  std::vector<double> times_s_;
  std::vector<double> values_;
  double period_s_ = 0;
};

}  // namespace pumice
