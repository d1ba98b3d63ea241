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

  // In no order: for each voxel, the length of the chord through it along the normal of the nearest wall.
  [[nodiscard]] std::vector<double> widths_at(std::span<const Int3> voxels) const {
    const double longest = std::ranges::max(mask_.size());
    std::vector<Ray> chords;
    std::vector<Int3> left(voxels.begin(), voxels.end());
    // Walls more than four times as far as the nearest hardly count, so most rays can be short.
    for (double limit = 16; !left.empty(); limit *= 4) {
      const std::vector<Ray> rays = all_around(left);
      const std::vector<double> distances = to_walls(rays, limit);
      left.clear();
      for (std::size_t first = 0; first < rays.size(); first += kAround) {
        const std::span own = std::span(distances).subspan(first, kAround);
        const double least = std::min(std::ranges::min(own), longest);
        if (4 * least > limit) {
          left.push_back(rays[first].from);
          continue;
        }
        const Vector forward = towards_wall(std::span(rays).subspan(first, kAround), own, least);
        chords.push_back({rays[first].from, forward});
        chords.push_back({rays[first].from, {-forward[kX], -forward[kY], -forward[kZ]}});
      }
    }
    const std::vector<double> halves = to_walls(chords, longest);
    std::vector<double> widths(voxels.size());
    for (std::size_t i = 0; i < widths.size(); ++i) widths[i] = halves[2 * i] + halves[2 * i + 1];
    return widths;
  }

 private:
  static constexpr std::size_t kAround = 26;

  struct Ray {
    Int3 from;
    Vector direction;
  };

  static std::vector<Ray> all_around(std::span<const Int3> voxels) {
    std::vector<Ray> rays;
    for (const Int3& voxel : voxels) {
      for (int i = 0; i < 27; ++i) {
        const Int3 step{i % 3 - 1, i / 3 % 3 - 1, i / 9 - 1};
        if (step != Int3{}) rays.push_back({voxel, unit({1.0 * step[kX], 1.0 * step[kY], 1.0 * step[kZ]})});
      }
    }
    return rays;
  }

  static Vector towards_wall(std::span<const Ray> rays, std::span<const double> distances, double least) {
    Vector normal{};
    std::pair nearest(distances[0], rays[0].direction);
    for (std::size_t i = 0; i < kAround; ++i) {
      for (const Axis a : kAxes) normal[a] += rays[i].direction[a] * std::pow(std::max(least / distances[i], 0.25), 6);
      nearest = std::min(nearest, {distances[i], rays[i].direction});
    }
    // Midway between two walls their pulls cancel.
    return norm(normal) > 0.5 ? unit(normal) : nearest.second;
  }

  // Each process looks for a wall in its own slab.
  [[nodiscard]] std::vector<double> to_walls(std::span<const Ray> rays, double limit) const {
    std::vector<double> distances(rays.size());
    parallel_for(rays.size(), 1024,
                 [&](std::size_t i) { distances[i] = to_wall(rays[i].from, rays[i].direction, limit); });
    return team::least(std::move(distances));
  }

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
      if (mask_.slab().holds(voxel[kZ]) && !mask_.fluid(voxel)) return distance;
    }
  }

  const Mask& mask_;
  const FlowProblem& problem_;
};

// Cells drawn in proportion to the dissipation in their pieces.
std::vector<Int3> sample_by_dissipation(const StokesFlow& flow, double permeability_voxel2) {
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

  const team::Share power = team::share_of(running.empty() ? 0 : running.back());
  std::mt19937 random(1);
  std::vector<Int3> sample;
  for (std::size_t i = 0; i < kSamples; ++i) {
    const double share = (static_cast<double>(i) + 0.5) / kSamples;
    const auto level =
        std::max<i64>(static_cast<i64>(share * static_cast<double>(power.total)), 1) - static_cast<i64>(power.first);
    const auto drawn = random();
    const auto found = std::ranges::lower_bound(running, level);
    if (level <= 0 || found == running.end()) continue;
    const Piece& piece = cells.pieces()[found - running.begin()];
    sample.push_back(cells.voxel_at(piece.first_cell + drawn % piece.cell_count()));
  }
  return team::joined(sample);
}

}  // namespace

Resolution measure_resolution(const StokesFlow& flow, const Mask& mask, double permeability_voxel2) {
  std::vector<double> widths = Rays(mask, flow.problem()).widths_at(sample_by_dissipation(flow, permeability_voxel2));
  widths.resize(kSamples, 1);  // a flow that dissipates nothing has no sample
  std::ranges::sort(widths);

  // A throat conducts as the third (a slit) to fourth (a tube) power of its width, and both its walls move.
  double sensitivity = 0;
  for (const double width : widths) sensitivity += 3.5 * 0.5 / width / kSamples;
  return {{widths[kSamples / 10], widths[kSamples / 2], widths[kSamples * 9 / 10]}, sensitivity};
}

}  // namespace pumice
