// Crossings of lattice lines, by rasterising each triangle along each direction with exact predicates.
#include "geometry/regions/lattice_lines.hpp"

#include <algorithm>
#include <limits>
#include <numbers>
#include <numeric>

#include "kernels/lattice.hpp"
#include "platform/threads.hpp"

namespace pumice {
namespace {

using Point = FixedPoints::value_type;
using Wide = __int128_t;

constexpr int kFractionBits = 34;
constexpr std::int64_t kVoxel = std::int64_t{1} << kFractionBits;

// In voxels. Crossings this close count as one place, where leaving comes first: a wall of no thickness is a wall.
constexpr double kSamePlace = 2e-9;

int floor_voxel(std::int64_t fixed) { return static_cast<int>(fixed >> kFractionBits); }
int ceil_voxel(std::int64_t fixed) { return -floor_voxel(-fixed); }

// Twice the signed area of a, b and (u, v).
Wide edge_function(const Point& a, const Point& b, std::int64_t u, std::int64_t v) {
  return Wide{b[0] - a[0]} * (v - a[1]) - Wide{b[1] - a[1]} * (u - a[0]);
}

// The whole u between which row v may lie in the triangle.
std::array<int, 2> row_range(const std::array<Point, 3>& corners, std::int64_t v) {
  constexpr int kRounding = 16;
  double low = std::numeric_limits<double>::max();
  double high = -low;
  for (int e = 0; e < 3; ++e) {
    const Point& a = corners[e];
    const Point& b = corners[(e + 1) % 3];
    if (a[1] == b[1] || v < std::min(a[1], b[1]) || v > std::max(a[1], b[1])) continue;
    const double share = static_cast<double>(v - a[1]) / static_cast<double>(b[1] - a[1]);
    const double u = static_cast<double>(a[0]) + share * static_cast<double>(b[0] - a[0]);
    low = std::min(low, u);
    high = std::max(high, u);
  }
  return {ceil_voxel(static_cast<std::int64_t>(low) - kRounding),
          floor_voxel(static_cast<std::int64_t>(high) + kRounding)};
}

// Calls body(u, v, at, is_anticlockwise) for each line through the triangle. A line on an edge is moved by (e, e^2).
template <class Body>
void rasterise(std::array<Point, 3> corners, const Body& body) {
  const auto [low, high] = std::minmax({corners[0][1], corners[1][1], corners[2][1]});
  if (ceil_voxel(low) > floor_voxel(high)) return;
  const Wide area = edge_function(corners[0], corners[1], corners[2][0], corners[2][1]);
  if (area == 0) return;
  if (area < 0) std::swap(corners[1], corners[2]);
  const double scale = 1 / (std::abs(static_cast<double>(area)) * kVoxel);
  for (int v = ceil_voxel(low); v <= floor_voxel(high); ++v) {
    const auto [first, last] = row_range(corners, v * kVoxel);
    for (int u = first; u <= last; ++u) {
      double at = 0;
      bool inside = true;
      for (int e = 0; e < 3 && inside; ++e) {
        const Point& a = corners[(e + 1) % 3];
        const Point& b = corners[(e + 2) % 3];
        const Wide weight = edge_function(a, b, u * kVoxel, v * kVoxel);
        inside = weight != 0 ? weight > 0 : a[1] != b[1] ? a[1] > b[1] : b[0] > a[0];
        at += static_cast<double>(weight) * static_cast<double>(corners[e][2]);
      }
      if (inside) body(u, v, at * scale, area > 0);
    }
  }
}

// The lowest and the highest of each coordinate.
std::array<Point, 2> bounds(const FixedPoints& points) {
  std::array<Point, 2> range{points[0], points[0]};
  for (const Point& point : points) {
    for (const Axis axis : kAxes) {
      range[0][axis] = std::min(range[0][axis], point[axis]);
      range[1][axis] = std::max(range[1][axis], point[axis]);
    }
  }
  return range;
}

}  // namespace

FixedPoints fixed_points(const Mesh& mesh, const Placement& placement) {
  const Vector3 shift = 4e-6 * Vector3{{std::numbers::sqrt2, std::sqrt(5.0), std::sqrt(11.0)}};
  FixedPoints points(mesh.points.size());
  parallel_for(points.size(), 65536, [&](std::size_t p) {
    const Vector3 point = placement.in_voxels(mesh.points[p]) + shift;
    for (const Axis axis : kAxes) points[p][axis] = std::llround(point[axis] * kVoxel);
  });
  return points;
}

LatticeLines::LatticeLines(const FixedPoints& points, std::span<const Triangle> triangles, int q) {
  if (triangles.empty()) return;
  // Shearing along the mesh's shortest axis leaves the fewest empty lines.
  const std::array<Point, 2> box = bounds(points);
  const int along = std::ranges::min(
      kAxes, {}, [&](Axis axis) { return std::pair(component(q, axis) == 0, box[1][axis] - box[0][axis]); });
  axes_ = {(along + 1) % 3, (along + 2) % 3, along};
  for (int i = 0; i < 3; ++i) step_[i] = component(q, axes_[i]);

  FixedPoints seen(points.size());
  std::ranges::transform(points, seen.begin(), [&](const Point& point) { return sheared(point); });
  const auto [low, high] = bounds(seen);
  for (int i = 0; i < 2; ++i) {
    low_[i] = floor_voxel(low[i]);
    size_[i] = floor_voxel(high[i]) - low_[i] + 1;
  }

  first_.resize(static_cast<std::size_t>(size_[0]) * size_[1] + 1);
  std::ranges::fill(first_, 0);
  std::vector<std::pair<std::size_t, LineCrossing>> found;
  for (std::uint32_t t = 0; t < triangles.size(); ++t) {
    const Triangle& corners = triangles[t];
    rasterise({seen[corners[0]], seen[corners[1]], seen[corners[2]]}, [&](int u, int v, double at, bool anticlockwise) {
      const std::size_t line = static_cast<std::size_t>(v - low_[1]) * size_[0] + (u - low_[0]);
      found.emplace_back(line, LineCrossing{at, t, anticlockwise == (step_[2] > 0)});
      ++first_[line];
    });
  }
  std::partial_sum(first_.begin(), first_.end(), first_.begin());
  crossings_.resize(found.size());
  for (const auto& [line, crossing] : found) crossings_[--first_[line]] = crossing;
  for (std::size_t line = 0; line < count(); ++line) {
    std::ranges::sort(crossings_.data() + first_[line], crossings_.data() + first_[line + 1], {},
                      [](const LineCrossing& crossing) { return crossing.at - (crossing.leaves ? kSamePlace : 0); });
  }
}

Int3 LatticeLines::voxel(std::size_t line, double at) const {
  const int along = static_cast<int>(std::floor(at));
  Int3 voxel{};
  voxel[axes_[0]] = low_[0] + static_cast<int>(line % size_[0]) + step_[0] * along;
  voxel[axes_[1]] = low_[1] + static_cast<int>(line / size_[0]) + step_[1] * along;
  voxel[axes_[2]] = step_[2] * along;
  return voxel;
}

std::optional<Int3> LatticeLines::keep_boundary(
    const std::function<void(std::size_t, const LineCrossing&)>& submerged) {
  std::size_t kept = 0;
  for (std::size_t line = 0; line < count(); ++line) {
    const std::span all = crossings(line);
    first_[line] = kept;
    int winding = 0;
    for (const LineCrossing crossing : all) {
      const int inner = crossing.leaves ? winding-- : ++winding;
      if (inner == 1) crossings_[kept++] = crossing;
      if (inner > 1) submerged(line, crossing);
    }
    if (winding != 0) return voxel(line, all.back().at);
  }
  first_.back() = kept;
  return std::nullopt;
}

std::optional<LineCrossing> LatticeLines::first_exit(const Int3& voxel, bool backwards) const {
  const auto [u, v, start] = sheared(voxel);
  if (u < low_[0] || u >= low_[0] + size_[0] || v < low_[1] || v >= low_[1] + size_[1]) return std::nullopt;
  const std::span line = crossings(static_cast<std::size_t>(v - low_[1]) * size_[0] + (u - low_[0]));
  const double from = backwards ? start - 1 : start;
  std::optional<LineCrossing> exit;
  for (auto next = std::ranges::lower_bound(line, from - kSamePlace, {}, &LineCrossing::at);
       next != line.end() && next->at <= from + 1 + kSamePlace; ++next) {
    if (next->leaves == backwards) continue;
    exit = {backwards ? start - next->at : next->at - start, next->triangle, true};
    if (!backwards) break;
  }
  return exit;
}

std::vector<LatticeLines> lattice_lines(const Mesh& mesh, const Placement& placement, int directions) {
  const FixedPoints points = fixed_points(mesh, placement);
  std::vector<LatticeLines> lines(directions / 2);
  parallel_for(lines.size(), 1,
               [&](std::size_t d) { lines[d] = LatticeLines(points, mesh.triangles, static_cast<int>(2 * d + 1)); });
  return lines;
}

}  // namespace pumice
