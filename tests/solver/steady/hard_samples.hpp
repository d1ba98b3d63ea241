// A seeded family of samples that are hard for an iterative solver. Each has a path along z.
#pragma once

#include <string>

#include "geometry/pore_space.hpp"

namespace pumice::test {

struct HardSample {
  std::string name;
  PoreSpace pores;
};

// The kinds take turns.
inline constexpr int kHardKinds = 8;
HardSample hard_sample(int index);

}  // namespace pumice::test
