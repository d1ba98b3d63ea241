// The stop rule: how far a series of estimates is from its limit.
#pragma once

#include <array>
#include <optional>
#include <vector>

namespace pumice {

// Splits the last third of the series into four blocks. Their means smooth out oscillation and rounding.
class Settling {
 public:
  void add(double value);

  // The mean of the last block, or the last value of a short series. There must be one.
  [[nodiscard]] double value() const;

  // Five times the spread of the blocks' means, from 20 values on. It is empirical, not a bound.
  [[nodiscard]] std::optional<double> error() const;

  // A long double differs between machines, and two doubles hold it.
  void keep(auto& archive) {
    std::vector<std::array<double, 2>> parts;
    parts.reserve(running_sums_.size());
    for (const long double sum : running_sums_) {
      parts.push_back({static_cast<double>(sum), static_cast<double>(sum - static_cast<double>(sum))});
    }
    archive(parts);
    if (!archive.is_loading()) return;
    running_sums_.clear();
    for (const auto& [most, rest] : parts) running_sums_.push_back(static_cast<long double>(most) + rest);
  }

 private:
  [[nodiscard]] std::size_t size() const { return running_sums_.size() - 1; }
  [[nodiscard]] double mean(std::size_t first, std::size_t count) const;
  [[nodiscard]] double block_mean(std::size_t blocks_back) const;

  std::vector<long double> running_sums_{0};
};

}  // namespace pumice
