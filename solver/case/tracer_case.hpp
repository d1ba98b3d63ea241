// The `tracer` section of a case.
#pragma once

#include "solver/tracer/setup.hpp"

namespace pumice {

struct TracerCase {
  TracerSetup setup;
  // A creeping flow is scaled to the velocity, to the Peclet number, or else to its own pressure gradient.
  std::optional<double> superficial_velocity_m_s;
  std::optional<double> peclet;
  double peclet_length_m = 0;

  [[nodiscard]] bool is_wanted() const { return setup.diffusivity_m2_s > 0; }
};

}  // namespace pumice
