// A sample that is spread evenly, yet cannot fall into step with a regular pattern.
#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

namespace pumice {

// Up to `most` indices in [0, total), ascending: one at random from each of equal runs.
template <class Index, class Random>
std::vector<Index> stratified_sample(std::size_t total, std::size_t most, Random random) {
  std::vector<Index> sample(std::min(total, most));
  for (std::size_t i = 0; i < sample.size(); ++i) {
    const std::size_t first = i * total / sample.size();
    sample[i] = static_cast<Index>(first + random() % ((i + 1) * total / sample.size() - first));
  }
  return sample;
}

}  // namespace pumice
