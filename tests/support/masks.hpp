// Masks for tests.
#pragma once

#include <cmath>
#include <random>

#include "geometry/mask.hpp"

namespace pumice::test {

template <class Body>
void for_each_voxel(const Int3& size, Body&& body) {
  for (int z = 0; z < size[kZ]; ++z) {
    for (int y = 0; y < size[kY]; ++y) {
      for (int x = 0; x < size[kX]; ++x) body(Int3{x, y, z});
    }
  }
}

template <class IsFluid>
Mask mask_of(const Int3& size, IsFluid&& is_fluid) {
  Mask mask(size);
  for_each_voxel(size, [&](const Int3& voxel) { mask.set(voxel, is_fluid(voxel)); });
  return mask;
}

// Each voxel is fluid on its own draw.
inline Mask noise_mask(const Int3& size, double porosity, unsigned seed) {
  std::mt19937 random(seed);
  return mask_of(size, [&](const Int3&) { return static_cast<double>(random()) < porosity * 0x1p32; });
}

inline double relative_error(double value, double expected) { return std::abs(value - expected) / std::abs(expected); }

}  // namespace pumice::test
