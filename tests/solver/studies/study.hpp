// Runs the study along one axis.
#pragma once

#include "solver/studies/permeability.hpp"
#include "tests/support/masks.hpp"
#include "tests/support/targets.hpp"

namespace pumice::test {

inline AxisResult along(Axis axis, const Mask& mask, Boundaries boundaries, PermeabilityOptions options = {},
                        Backend& backend = fastest_backend()) {
  options.axes = {axis};
  const AxisResult result =
      measure_permeability(backend, PoreSpace(mask, boundaries, Ordering::morton), options).axes.front();
  CHECK(result.converged);
  return result;
}

}  // namespace pumice::test
