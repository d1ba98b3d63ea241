// The velocity across an opening of any outline, for a given flow.
#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "geometry/opening.hpp"
#include "solver/flow/waveform.hpp"

namespace pumice {

// `developed` is the steady profile at every moment, and `womersley` the periodic one in a long duct of that outline.
enum class ProfileKind : std::uint8_t { plug, developed, womersley };

class InflowProfile {
 public:
  // The points are projected along the opening's normal. Those outside the outline have no speed.
  InflowProfile(const Opening& opening, std::span<const Vector3> points_m, ProfileKind kind, const Waveform& flow_m3_s,
                double kinematic_viscosity_m2_s);

  // At each point, in m/s and with the sign of the flow.
  void speeds(double time_s, std::span<float> speeds_m_s) const;
};

}  // namespace pumice
