// The field kernels on vectors of the instruction set being compiled for. See lanes.hpp on their linkage.
#pragma once

#include <cmath>

#include "backends/cpu/vector/lanes.hpp"

namespace pumice::cpu {
namespace {  // NOLINT(misc-anonymous-namespace-in-header)

template <class Element>
struct FieldLanes {
  using lanes = typename VectorOf<Element>::Type;
  static constexpr int kCount = kVectorBytes / sizeof(Element);

  FUNCTION lanes smaller(lanes a, lanes b) { return a < b ? a : b; }
  FUNCTION lanes larger(lanes a, lanes b) { return a > b ? a : b; }
  FUNCTION lanes all_lanes(Element value) { return value - lanes{}; }

  FUNCTION lanes load(const Element* from) {
    lanes values;
    std::memcpy(&values, from, sizeof values);
    return values;
  }

#include "kernels/fields/median.h"
#include "kernels/fields/stencils.h"
};

}  // namespace
}  // namespace pumice::cpu
