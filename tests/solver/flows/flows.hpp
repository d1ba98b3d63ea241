// Flows with known answers, and how far a result is from them.
#pragma once

#include <doctest/doctest.h>

#include <numbers>
#include <numeric>

#include "geometry/regions/flow_geometry.hpp"
#include "solver/studies/flow.hpp"
#include "tests/support/files.hpp"
#include "tests/support/masks.hpp"
#include "tests/support/plots.hpp"
#include "tests/support/targets.hpp"

namespace pumice::test {

inline constexpr double kPi = std::numbers::pi;

// The openings are the found ones with these indices.
inline FlowRegion region_of(const FlowGeometry& geometry, double spacing_m, const std::vector<std::size_t>& openings,
                            int directions = kD3Q19, std::optional<double> extension_m = {}) {
  RegionOptions options{spacing_m, directions};
  for (const std::size_t found : openings) options.openings.push_back({"opening", {found}, extension_m});
  return discretise(geometry, options);
}

inline std::size_t wall_named(const FlowRegion& region, const std::string& name) {
  return std::ranges::find(region.walls, name) - region.walls.begin();
}

// One period of a function of the phase, from 0 to 2 pi.
template <class Function>
Waveform waveform_of(double period_s, const Function& of_phase) {
  std::vector<double> times;
  std::vector<double> values;
  for (int k = 0; k < 512; ++k) {
    times.push_back(period_s * k / 512);
    values.push_back(of_phase(2 * kPi * k / 512));
  }
  return {times, values, period_s};
}

inline Vector3 to_vector(const float (&values)[3]) { return {{values[0], values[1], values[2]}}; }

// The root mean square of the velocity's error, and of the exact velocity, which is absent where it does not count.
template <class Exact>
std::array<double, 2> velocity_error(const FlowRegion& region, const FlowFrame& frame, const Exact& exact) {
  double errors = 0;
  double squares = 0;
  double count = 0;
  for (const Piece& piece : region.cells().pieces()) {
    for_each_cell(piece, [&](CellIndex cell, const Int3& voxel) {
      const std::optional<Vector3> expected = exact(region.placement.position_m(pumice::to_vector(voxel)));
      if (!expected) return;
      errors += std::pow(length(to_vector(frame.cells[cell].velocity_m_s) - *expected), 2);
      squares += dot(*expected, *expected);
      ++count;
    });
  }
  return {std::sqrt(errors / count), std::sqrt(squares / count)};
}

// A straight pipe of blood, 4 mm across.
struct Pipe {
  static constexpr double kRadius = 2e-3;
  static constexpr double kDensity = 1060;
  static constexpr double kViscosity = 3.5e-3;
  static constexpr double kArea = kPi * kRadius * kRadius;

  Pipe(int cells_across, double diameters, const Vector3& direction, int directions = kD3Q19,
       std::optional<double> extension_m = {})
      : length_m(2 * kRadius * diameters),
        axis(normalised(direction)),
        region(region_of(flow_geometry(PipeShape{2 * kRadius, length_m, direction}), 2 * kRadius / cells_across, {0, 1},
                         directions, extension_m)) {}

  static double flow_at_reynolds(double reynolds) { return reynolds * kViscosity / kDensity / (2 * kRadius) * kArea; }
  static FlowSetup blood(std::vector<OpeningCondition> openings) {
    return {.density_kg_m3 = kDensity, .rheology = Newtonian{kViscosity}, .openings = std::move(openings)};
  }

  [[nodiscard]] double resistance() const { return 8 * kViscosity * length_m / (kArea * kRadius * kRadius); }

  // The distance from the axis over the radius, or nothing in the extensions.
  [[nodiscard]] std::optional<double> radial(const Vector3& position) const {
    const double along = dot(position, axis);
    return along < 0 || along > length_m ? std::nullopt : std::optional(length(position - along * axis) / kRadius);
  }

  double length_m;
  Vector3 axis;
  FlowRegion region;
};

inline constexpr Vector3 kTilted{{1, 0.55, 0.3}};

}  // namespace pumice::test
