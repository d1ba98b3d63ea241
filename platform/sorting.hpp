// A list as a sorted set.
#pragma once

#include <algorithm>
#include <vector>

namespace pumice {

template <class T>
void sort_without_repeats(std::vector<T>& values) {
  std::ranges::sort(values);
  values.erase(std::ranges::unique(values).begin(), values.end());
}

}  // namespace pumice
