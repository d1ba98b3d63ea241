// The stop rule: how far a series of estimates is from its limit.
#include "solver/steady/settling.hpp"

#include <algorithm>

namespace pumice {
namespace {

constexpr std::size_t kFewestValues = 20;

}  // namespace

void Settling::add(double value) { running_sums_.push_back(running_sums_.back() + value); }

double Settling::mean(std::size_t first, std::size_t count) const {
  return static_cast<double>((running_sums_[first + count] - running_sums_[first]) / static_cast<long double>(count));
}

double Settling::block_mean(std::size_t blocks_back) const {
  const std::size_t block = std::max<std::size_t>(3, size() / 12);
  return mean(size() - (blocks_back + 1) * block, block);
}

double Settling::value() const { return size() < kFewestValues ? mean(size() - 1, 1) : block_mean(0); }

std::optional<double> Settling::error() const {
  if (size() < kFewestValues) return std::nullopt;
  const auto [least, most] = std::minmax({block_mean(0), block_mean(1), block_mean(2), block_mean(3)});
  return 5 * (most - least);
}

}  // namespace pumice
