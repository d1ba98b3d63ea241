// Moving least squares (Lancaster and Salkauskas 1981) over the cells around each point.
#include "solver/sampling/stencils.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <utility>

#include "platform/errors.hpp"
#include "platform/threads.hpp"
#include "solver/sampling/least_squares.hpp"
#include "solver/sampling/neighbourhood.hpp"
#include "solver/sampling/outline.hpp"

namespace pumice {
namespace {

using Terms = std::vector<Stencils::Term>;
using Frame = std::array<Vector3, 3>;

// In cells. Both hold three layers, which a quadratic needs: around a point in the bulk, or on one side of it.
constexpr double kBulkRadius = 2.1;
constexpr double kClippedRadius = 3.3;

// At a wall, in cells. A cell's weight rises from kTrustAtWall to 1 over the radius, since the nearest cells are the
// least accurate.
constexpr double kWallRadius = 3.5;
constexpr double kTrustAtWall = 0.01;

constexpr std::size_t kPointsPerBatch = 128;

constexpr Frame kGridFrame{{{{1, 0, 0}}, {{0, 1, 0}}, {{0, 0, 1}}}};

double taper(const Vector3& offset, double radius) {
  return std::max(1 - dot(offset, offset) * (1 / (radius * radius)), 1e-3);
}

// Appends one row at a time to a list of terms.
class RowFitter {
 public:
  explicit RowFitter(const FlowRegion& region) : around_(region) {}

  // Linear along the wall and quadratic away from it. A higher degree passes on more of the cells' noise.
  void extrapolate(const Vector3& position_m, const Vector3& inward, Terms& row) {
    around_.centre_on(position_m, inward);
    Frame frame = kGridFrame;
    if (dot(inward, inward) > 0) {
      const auto [first, second] = tangents(inward);
      frame = {first, second, inward};
    }
    append(around_.gather(kWallRadius), frame, fit_at_origin<kQuadraticInZ>, row, [&](const Vector3& offset) {
      const double depth = std::clamp(dot(offset, inward) / kWallRadius, 0.0, 1.0);
      return taper(offset, kWallRadius) * (kTrustAtWall + (1 - kTrustAtWall) * depth);
    });
  }

  template <int terms>
  void interpolate(const Vector3& position_m, const Frame& frame, Terms& row) {
    around_.centre_on(position_m);
    double radius = kBulkRadius;
    std::span members = around_.gather(radius);
    if (around_.is_clipped()) members = around_.gather(radius = kClippedRadius);
    append(members, frame, fit_at_origin<terms>, row,
           [&](const Vector3& offset) { return taper(offset, radius) / (0.25 + dot(offset, offset)); });
  }

 private:
  template <class Weight>
  void append(std::span<const Neighbourhood::Member> members, const Frame& frame, void (*fit)(std::span<FitSample>),
              Terms& row, const Weight& weight) {
    samples_.resize(members.size());
    std::ranges::transform(members, samples_.begin(), [&](const Neighbourhood::Member& member) {
      const Vector3& offset = member.offset;
      return FitSample{{{dot(offset, frame[0]), dot(offset, frame[1]), dot(offset, frame[2])}}, weight(offset)};
    });
    fit(samples_);
    const std::size_t first = row.size();
    row.resize(first + members.size());
    for (std::size_t i = 0; i < members.size(); ++i) {
      row[first + i] = {members[i].cell, static_cast<float>(samples_[i].weight)};
    }
  }

  Neighbourhood around_;
  std::vector<FitSample> samples_;
};

// append_row(fitter, i, terms) adds the terms of row i.
template <class AppendRow>
Stencils build_rows(const FlowRegion& region, std::size_t rows, std::size_t grain, const AppendRow& append_row) {
  Stencils stencils;
  stencils.first.resize(rows + 1);
  std::vector<Terms> batches((rows + grain - 1) / grain);
  parallel_for(batches.size(), 1, [&](std::size_t b) {
    RowFitter fitter(region);
    Terms terms;
    for (std::size_t i = b * grain; i < std::min((b + 1) * grain, rows); ++i) {
      const std::size_t before = terms.size();
      append_row(fitter, i, terms);
      stencils.first[i + 1] = static_cast<std::uint32_t>(terms.size() - before);
    }
    batches[b] = terms;  // a copy has no spare capacity
  });

  std::size_t count = 0;
  for (const Terms& terms : batches) count += terms.size();
  if (count > std::numeric_limits<std::uint32_t>::max()) {
    throw ResourceError("The surface has too many points to sample. Use a coarser surface, or a larger spacing.");
  }
  require_host_memory("Sampling the flow on the surface", count * sizeof(Stencils::Term));
  std::partial_sum(stencils.first.begin(), stencils.first.end(), stencils.first.begin());
  stencils.terms.resize(count);
  parallel_for(batches.size(), 1, [&](std::size_t b) {
    std::ranges::copy(std::exchange(batches[b], {}), stencils.terms.begin() + stencils.first[b * grain]);
  });
  return stencils;
}

// The part of a section that lies in one square of a grid.
struct Patch {
  double area = 0;
  Outline::Point moment{};
};

// Between two levels with no corner in between, Gauss's two lines give the area and its moments exactly.
std::vector<Patch> patches_of(const Outline& outline, double edge) {
  const auto square = [&](int axis, double at) {
    return static_cast<std::size_t>(std::clamp(at - outline.low(axis), 0.0, outline.width(axis)) / edge);
  };
  const auto start = [&](int axis, std::size_t index) { return outline.low(axis) + static_cast<double>(index) * edge; };
  const std::size_t columns = square(0, HUGE_VAL) + 1;
  const std::size_t rows = square(1, HUGE_VAL) + 1;
  std::vector<double> levels;
  for (const Outline::Edge& side : outline.edges()) levels.insert(levels.end(), {side.from[1], side.to[1]});
  for (std::size_t row = 1; row < rows; ++row) levels.push_back(start(1, row));
  std::ranges::sort(levels);

  std::vector<Patch> patches(columns * rows);
  for (std::size_t slab = 0; slab + 1 < levels.size(); ++slab) {
    const double half = (levels[slab + 1] - levels[slab]) / 2;
    if (half < 1e-9 * edge) continue;
    for (const double node : {1 - std::numbers::inv_sqrt3, 1 + std::numbers::inv_sqrt3}) {
      const double level = levels[slab] + node * half;
      const std::vector crossings = outline.crossings(0, level);
      for (std::size_t c = 0; c + 1 < crossings.size(); c += 2) {
        for (std::size_t column = square(0, crossings[c].at); column <= square(0, crossings[c + 1].at); ++column) {
          const double from = std::max(crossings[c].at, start(0, column));
          const double to = std::min(crossings[c + 1].at, start(0, column + 1));
          const double area = (to - from) * half;
          Patch& patch = patches[square(1, level) * columns + column];
          patch.area += area;
          patch.moment[0] += area * (from + to) / 2;
          patch.moment[1] += area * level;
        }
      }
    }
  }
  std::erase_if(patches, [&](const Patch& patch) { return patch.area < 1e-9 * edge * edge; });
  return patches;
}

// The fit is only linear along the normal, since without an extension it extrapolates that way.
// Adds each cell's share of the area to `sums`, and returns their total.
double add_section(const Opening& section, double voxel_size_m, RowFitter fitter, std::map<CellIndex, double>& sums) {
  const Outline outline(section);
  const auto [first, second] = tangents(section.normal);
  double area = 0;
  Terms terms;
  for (const Patch& patch : patches_of(outline, voxel_size_m)) {
    const Vector3 centre_m = outline.position_m({patch.moment[0] / patch.area, patch.moment[1] / patch.area});
    terms.clear();
    fitter.interpolate<kQuadraticInYZ>(centre_m, {section.normal, first, second}, terms);
    for (const Stencils::Term& term : terms) sums[term.cell] += patch.area * term.weight;
    if (!terms.empty()) area += patch.area;
  }
  return area;
}

}  // namespace

Stencils wall_stencils(const FlowRegion& region) {
  const std::vector<Vector3> areas = point_area_vectors(region.surface);
  return build_rows(region, areas.size(), kPointsPerBatch, [&](RowFitter& fitter, std::size_t i, Terms& terms) {
    const Vector3 inward = length(areas[i]) > 0 ? -1 * normalised(areas[i]) : Vector3{};
    fitter.extrapolate(region.surface.points[i], inward, terms);
  });
}

Stencils point_stencils(const FlowRegion& region, std::span<const Vector3> points_m) {
  return build_rows(region, points_m.size(), kPointsPerBatch, [&](RowFitter& fitter, std::size_t i, Terms& terms) {
    fitter.interpolate<kQuadratic>(points_m[i], kGridFrame, terms);
  });
}

Stencils section_stencils(const FlowRegion& region) {
  std::vector<std::map<CellIndex, double>> sums(region.openings.size());
  std::vector<double> areas(sums.size());
  parallel_for(sums.size(), 1, [&](std::size_t i) {
    areas[i] = add_section(region.openings[i].section, region.placement.voxel_size_m, RowFitter(region), sums[i]);
  });
  team::combine(areas, team::Combine::sum);
  return build_rows(region, sums.size(), 1, [&](RowFitter& /*fitter*/, std::size_t i, Terms& terms) {
    for (const auto& [cell, sum] : sums[i]) terms.push_back({cell, static_cast<float>(sum / areas[i])});
  });
}

std::vector<u8> Stencils::found_rows() const {
  std::vector<u8> found(size());
  for (std::size_t row = 0; row < size(); ++row) found[row] = first[row] < first[row + 1] ? 1 : 0;
  return team::most(std::move(found));
}

}  // namespace pumice
