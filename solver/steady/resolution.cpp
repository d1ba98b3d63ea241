// Measures the pores' width where the flow dissipates its power, which is where an error in the walls matters.
#include "solver/steady/resolution.hpp"

#include <cmath>
#include <numeric>
#include <random>

#include "platform/threads.hpp"
#include "solver/steady/stokes_flow.hpp"

namespace pumice {
namespace {

constexpr std::size_t kSamples = 2000;

using Vector = std::array<double, 3>;

class Rays {
 public:
  Rays(const Mask& mask, const FlowProblem& problem) : mask_(mask), problem_(problem) {}

  // The length of the chord through a voxel along the normal of the nearest wall.
  [[nodiscard]] double width_at(const Int3& voxel) const {
    std::vector<std::pair<double, Vector>> rays;
    double least = std::ranges::max(mask_.size());
    for (int i = 0; i < 27; ++i) {
      const Int3 step{i % 3 - 1, i / 3 % 3 - 1, i / 9 - 1};
      if (step == Int3{}) continue;
      const Vector direction = unit({1.0 * step[kX], 1.0 * step[kY], 1.0 * step[kZ]});
      least = std::min(least, rays.emplace_back(to_wall(voxel, direction, 4 * least), direction).first);
    }
    Vector normal{};
    for (const auto& [distance, direction] : rays) {
      for (const Axis a : kAxes) normal[a] += direction[a] * std::pow(std::max(least / distance, 0.25), 6);
    }
    // Midway between two walls their pulls cancel.
    const Vector forward = norm(normal) > 0.5 ? unit(normal) : std::ranges::min(rays).second;
    const double longest = std::ranges::max(mask_.size());
    return to_wall(voxel, forward, longest) + to_wall(voxel, {-forward[kX], -forward[kY], -forward[kZ]}, longest);
  }

 private:
  static double norm(const Vector& v) { return std::hypot(v[kX], v[kY], v[kZ]); }
  static Vector unit(const Vector& v) { return {v[kX] / norm(v), v[kY] / norm(v), v[kZ] / norm(v)}; }

  // From a voxel's centre, face by face: Amanatides and Woo (1987). Past an open end the last voxel goes on.
  [[nodiscard]] double to_wall(Int3 voxel, const Vector& direction, double limit) const {
    Vector next_face{};
    for (const Axis a : kAxes) next_face[a] = 0.5 / std::abs(direction[a]);
    for (;;) {
      const auto a = static_cast<Axis>(std::ranges::min_element(next_face) - next_face.begin());
      const double distance = next_face[a];
      if (distance >= limit) return limit;
      next_face[a] += 1 / std::abs(direction[a]);
      voxel[a] += direction[a] > 0 ? 1 : -1;
      if (const int inside = std::clamp(voxel[a], 0, mask_.size()[a] - 1); inside != voxel[a]) {
        if (problem_.boundaries() == Boundaries::periodic) {
          voxel = wrapped(voxel, mask_.size());
        } else if (a == problem_.axis()) {
          voxel[a] = inside;
        } else {
          return distance;
        }
      }
      if (!mask_.fluid(voxel)) return distance;
    }
  }

  const Mask& mask_;
  const FlowProblem& problem_;
};

// Cells drawn in proportion to the dissipation in their pieces.
std::vector<CellIndex> sample_by_dissipation(const StokesFlow& flow, double permeability_voxel2) {
  const Cells& cells = flow.problem().cells();
  const double total_power = std::pow(StokesFlow::kForce, 2) * std::max(permeability_voxel2, 1e-12) *
                             static_cast<double>(voxel_count(cells.box())) / flow.dynamics().viscosity();
  PieceSums sums{Buffer<i64>(flow.problem().backend(), cells.pieces().size()),
                 static_cast<float>(0x1p40 / total_power)};
  sums.values.clear();
  flow.lattice().add_dissipation(flow.dynamics(), sums);
  HostArray<i64> running(sums.values.size());
  sums.values.read(running);
  std::inclusive_scan(running.begin(), running.end(), running.begin());

  std::mt19937 random(1);
  std::vector<CellIndex> sample(kSamples);
  for (std::size_t i = 0; i < kSamples; ++i) {
    const auto level =
        static_cast<i64>((static_cast<double>(i) + 0.5) / kSamples * static_cast<double>(running.back()));
    const Piece& piece = cells.pieces()[std::ranges::lower_bound(running, level) - running.begin()];
    sample[i] = piece.first_cell + random() % piece.cell_count();
  }
  return sample;
}

}  // namespace

Resolution measure_resolution(const StokesFlow& flow, const Mask& mask, double permeability_voxel2) {
  const std::vector<CellIndex> sample = sample_by_dissipation(flow, permeability_voxel2);
  const Rays rays(mask, flow.problem());
  std::vector<double> widths(kSamples);
  parallel_for(kSamples, 64,
               [&](std::size_t i) { widths[i] = rays.width_at(flow.problem().cells().voxel_at(sample[i])); });
  std::ranges::sort(widths);

  // A throat conducts as the third (a slit) to fourth (a tube) power of its width, and both its walls move.
  double sensitivity = 0;
  for (const double width : widths) sensitivity += 3.5 * 0.5 / width / kSamples;
  return {{widths[kSamples / 10], widths[kSamples / 2], widths[kSamples * 9 / 10]}, sensitivity};
}

}  // namespace pumice
