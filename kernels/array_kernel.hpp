// Array kernels as host C++. An array kernel is one loop over items, in a text that every back end compiles:
//
//   ARRAY_KERNEL(scale_and_sum, GLOBAL float* x, float factor) {
//     double total = 0;
//     FOR_EACH(i) total += x[i] *= factor;
//     RETURN_SUMS(total, 0);  // optional
//   }
#pragma once

#include <array>
#include <atomic>
#include <cmath>
#include <cstddef>

#include "kernels/dialect.h"

namespace pumice {

using ArraySums = std::array<double, 2>;

// The items of one call on the host, and its share of the sums.
struct ItemRange {
  std::size_t first;
  std::size_t last;
  ArraySums sums;
};

// NOLINTBEGIN(readability-non-const-parameter)
inline void add_atomically(i64* total, i64 term) { std::atomic_ref(*total).fetch_add(term, std::memory_order_relaxed); }

inline void raise_atomically(i64* most, i64 value) {
  const std::atomic_ref shared(*most);
  for (i64 seen = shared.load(); seen < value && !shared.compare_exchange_weak(seen, value);) {
  }
}
// NOLINTEND(readability-non-const-parameter)

using std::sqrt;

template <class... Parameters>
struct ArrayKernel {
  const char* name;
  void (*on_host)(ItemRange&, Parameters...);
};
template <class... Parameters>
ArrayKernel(const char*, void (*)(ItemRange&, Parameters...)) -> ArrayKernel<Parameters...>;

}  // namespace pumice

#define ARRAY_KERNEL(name, ...)                              \
  inline void name##_on_host(ItemRange& items, __VA_ARGS__); \
  inline constexpr ArrayKernel name{#name, name##_on_host};  \
  inline void name##_on_host(ItemRange& items, __VA_ARGS__)
#define FOR_EACH(i) for (std::size_t i = items.first, i##_end = items.last; (i) < i##_end; ++(i))
#define RETURN_SUMS(first, second) items.sums = {first, second}
