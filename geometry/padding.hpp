// Layers of voxels around a mask.
#pragma once

#include "geometry/mask.hpp"

namespace pumice {

enum class Phase : std::uint8_t { solid, fluid };

struct Padding {
  std::array<std::array<int, 2>, 3> layers{};  // before and after the mask, along each axis
  Phase with = Phase::solid;

  [[nodiscard]] bool adds_nothing() const { return layers == decltype(layers){}; }
};

// Throws InputError if an edge grows past kMaxBoxEdge.
Mask padded(Mask mask, const Padding& padding);

}  // namespace pumice
