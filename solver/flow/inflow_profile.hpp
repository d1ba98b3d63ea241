// The velocity across an opening of any outline, for a given flow.
#pragma once

#include <complex>
#include <cstdint>
#include <span>
#include <vector>

#include "geometry/opening.hpp"
#include "solver/flow/waveform.hpp"

namespace pumice {

// `developed` is the steady profile at every moment, and `womersley` the periodic one in a long duct of that outline.
// `parabolic` is the product of two parabolas on a rectangle along the axes, and otherwise `developed`.
enum class ProfileKind : std::uint8_t { plug, developed, womersley, parabolic };

class InflowProfile {
 public:
  // The points are projected along the opening's normal. Those outside the outline have no speed, unless they lie
  // beyond a periodic face. `developed`, or any kind with a constant flow, costs one solve.
  InflowProfile(const Opening& opening, std::span<const Vector3> points_m, ProfileKind kind, const Waveform& flow_m3_s,
                double kinematic_viscosity_m2_s);

  // At each point, in m/s and with the sign of the flow.
  void speeds(double time_s, std::span<float> speeds_m_s) const;

 private:
  // The speeds are a sum of shapes. Each has an amplitude that follows the flow, plus harmonics that carry no flow.
  struct Shape {
    std::vector<float> at_points;
    double per_flow;
    std::vector<std::complex<double>> harmonics{};  // from the mean up
  };

  Waveform flow_m3_s_;
  std::vector<Shape> shapes_;
};

}  // namespace pumice
