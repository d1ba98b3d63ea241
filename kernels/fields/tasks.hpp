// The field kernels' parameters as host C++.
#pragma once

#include <bit>
#include <stdexcept>

#include "kernels/dialect.h"

namespace pumice {

#include "kernels/fields/tasks.h"

// The wires of the largest selection network.
inline constexpr int kMaxFrames = 64;

inline constexpr u64 kMaxDividend = (u64{1} << 63) - 1;

TABLE std::size_t parts_of(std::size_t count, std::size_t part) { return (count + part - 1) / part; }

// Throws std::out_of_range unless the reciprocal divides every number up to `largest_dividend` exactly.
inline Reciprocal make_reciprocal(u64 divisor, u64 largest_dividend) {
  if (divisor == 0 || divisor > kMaxDividend || largest_dividend > kMaxDividend) {
    throw std::out_of_range("a reciprocal needs a divisor above 0, and numbers below 2^63");
  }
  const u64 shift = std::bit_width(divisor - 1);
  return {divisor, static_cast<u64>(((__uint128_t{1} << (63 + shift)) + divisor - 1) / divisor), shift};
}

}  // namespace pumice
