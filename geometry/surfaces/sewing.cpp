// Drops repeated and collapsed triangles, and closes cracks.
#include <fmt/core.h>

#include "geometry/surfaces/edges.hpp"
#include "geometry/surfaces/points.hpp"
#include "geometry/surfaces/shells.hpp"

namespace pumice {
namespace {

// Two points of free edges are one if they are this close, as a share of the shortest free edge at either. Only the
// second holds where their patches run side by side, as the two walls of a thin slit do.
constexpr double kWeldReach = 0.05;
constexpr double kRounding = 0.002;

Vector3 unit_or_zero(const Vector3& v) { return length(v) > 0 ? normalised(v) : v; }

// From a free edge into its triangle.
Vector3 inward_of(const Mesh& mesh, std::uint32_t side) {
  const auto [from, to] = side_of(mesh, side);
  return unit_or_zero(cross(mesh.area_vector(mesh.triangles[side / 3]), mesh.points[to] - mesh.points[from]));
}

std::size_t drop_repeats(Mesh& mesh, const Edges& edges) {
  std::vector<bool> repeats(mesh.triangles.size());
  for (std::uint32_t t = 0; t < repeats.size(); ++t) {
    if (repeats[t]) continue;
    edges.for_each_other(3 * t, [&](std::uint32_t other) {
      if (mesh.triangles[other / 3][(other + 2) % 3] == mesh.triangles[t][2]) repeats[other / 3] = true;
    });
  }
  for (std::uint32_t t = 0; t < repeats.size(); ++t) {
    if (repeats[t]) mesh.triangles[t] = {};
  }
  return drop_collapsed(mesh);
}

// The ends of the free edges, in a k-d tree.
class FreePoints {
 public:
  FreePoints(const Mesh& mesh, const Edges& edges)
      : points_(mesh.points), shortest_(mesh.points.size(), HUGE_VAL), inward_(mesh.points.size()) {
    for (std::uint32_t side = 0; side < edges.sides(); ++side) {
      if (!edges.is_free(side)) continue;
      const auto [from, to] = side_of(mesh, side);
      for (const std::uint32_t end : {from, to}) {
        if (shortest_[end] == HUGE_VAL) tree_.push_back(end);
        shortest_[end] = std::min(shortest_[end], length(points_[to] - points_[from]));
        inward_[end] += inward_of(mesh, side);
      }
    }
    build(tree_, 0);
  }

  [[nodiscard]] const std::vector<std::uint32_t>& all() const { return tree_; }
  [[nodiscard]] double shortest_edge(std::uint32_t point) const { return shortest_[point]; }
  [[nodiscard]] Vector3 inward(std::uint32_t point) const { return unit_or_zero(inward_[point]); }

  // Calls body(point) for at least all those within reach of the line from a to b.
  template <class Body>
  void for_each_near(const Vector3& a, const Vector3& b, double reach, const Body& body) const {
    search(tree_, 0, a, b, reach, body);
  }

 private:
  void build(std::span<std::uint32_t> part, int axis) {
    if (part.size() < 2) return;
    const std::size_t half = part.size() / 2;
    std::ranges::nth_element(part, part.begin() + std::ssize(part) / 2, {},
                             [&](std::uint32_t p) { return points_[p][axis]; });
    build(part.first(half), (axis + 1) % 3);
    build(part.subspan(half + 1), (axis + 1) % 3);
  }

  template <class Body>
  void search(std::span<const std::uint32_t> part, int axis, const Vector3& a, const Vector3& b, double reach,
              const Body& body) const {
    if (part.empty()) return;
    const std::size_t half = part.size() / 2;
    const double split = points_[part[half]][axis];
    const bool below = std::min(a[axis], b[axis]) - reach <= split;
    const bool above = std::max(a[axis], b[axis]) + reach >= split;
    if (below && above) body(part[half]);
    if (below) search(part.first(half), (axis + 1) % 3, a, b, reach, body);
    if (above) search(part.subspan(half + 1), (axis + 1) % 3, a, b, reach, body);
  }

  const std::vector<Vector3>& points_;
  std::vector<double> shortest_;
  std::vector<Vector3> inward_;
  std::vector<std::uint32_t> tree_;
};

std::size_t weld(Mesh& mesh, const Edges& edges) {
  const FreePoints free(mesh, edges);
  std::vector<std::uint32_t> target(mesh.points.size(), kNoIndex);
  std::size_t count = 0;
  for (const std::uint32_t p : free.all()) {
    if (target[p] != kNoIndex) continue;
    target[p] = p;
    free.for_each_near(mesh.points[p], mesh.points[p], kWeldReach * free.shortest_edge(p), [&](std::uint32_t q) {
      const double share = dot(free.inward(p), free.inward(q)) > 0.95 ? kRounding : kWeldReach;
      const double reach = share * std::min(free.shortest_edge(p), free.shortest_edge(q));
      if (target[q] != kNoIndex || length(mesh.points[q] - mesh.points[p]) > reach) return;
      target[q] = p;
      ++count;
    });
  }
  for (Triangle& triangle : mesh.triangles) {
    for (std::uint32_t& corner : triangle) corner = target[corner] != kNoIndex ? target[corner] : corner;
  }
  return count;
}

// Where two patches were meshed apart, the points of each lie on or beside the free edges of the other. Bends each
// such edge through those points with a sliver of triangles, so that both patches end in the same line.
std::size_t stitch(Mesh& mesh, const Edges& edges) {
  constexpr double kReach = 0.11;  // of the edge: more than the bulge of an eighth of a circle
  const FreePoints free(mesh, edges);
  struct Stitch {
    std::uint32_t side = kNoIndex;
    double along = 0;
    double distance = HUGE_VAL;
    std::uint32_t point = 0;
  };
  std::vector<Stitch> stitches(free.all().empty() ? 0 : mesh.points.size());
  for (std::uint32_t side = 0; side < edges.sides(); ++side) {
    if (!edges.is_free(side)) continue;
    const Vector3& a = mesh.points[side_of(mesh, side).from];
    const Vector3& b = mesh.points[side_of(mesh, side).to];
    const double edge = length(b - a);
    free.for_each_near(a, b, kReach * edge, [&](std::uint32_t p) {
      const double along = dot(mesh.points[p] - a, b - a) / (edge * edge);
      const double distance = length(mesh.points[p] - a - along * (b - a));
      if (!(along > 1e-6 && along < 1 - 1e-6) || distance >= stitches[p].distance) return;
      if (distance > kReach * std::min(edge, 4 * free.shortest_edge(p))) return;
      if (dot(free.inward(p), inward_of(mesh, side)) > 0.8) return;  // side by side
      if (std::ranges::count(mesh.triangles[side / 3], p) == 0) stitches[p] = {side, along, distance, p};
    });
  }
  std::erase_if(stitches, [](const Stitch& s) { return s.side == kNoIndex; });
  std::ranges::sort(stitches, {}, [](const Stitch& s) { return std::pair(s.side, -s.along); });
  for (std::size_t i = 0; i < stitches.size(); ++i) {
    const auto [from, to] = side_of(mesh, stitches[i].side);
    const bool goes_on = i > 0 && stitches[i - 1].side == stitches[i].side;
    mesh.triangles.push_back({from, stitches[i].point, goes_on ? stitches[i - 1].point : to});
  }
  return stitches.size();
}

}  // namespace

Mesh sewn(Mesh mesh, std::vector<std::string>& notes) {
  merge_equal_points(mesh);
  std::size_t dropped = drop_collapsed(mesh);
  Edges edges(mesh);
  const auto tidy = [&] {
    const std::size_t repeats = drop_repeats(mesh, edges);
    if (repeats > 0) edges = Edges(mesh);
    return repeats;
  };
  dropped += tidy();
  std::size_t joined = 0;
  for (const auto join : {weld, stitch}) {
    const std::size_t count = join(mesh, edges);
    if (count == 0) continue;
    joined += count;
    drop_collapsed(mesh);
    edges = Edges(mesh);
    tidy();
  }
  if (dropped > 0) {
    notes.push_back(fmt::format("Left out {}.", counted(dropped, "triangle that is repeated or has no area",
                                                        "triangles that are repeated or have no area")));
  }
  if (joined > 0)
    notes.push_back(fmt::format("Closed cracks in the surface at {}.", counted(joined, "point", "points")));
  return mesh;
}

}  // namespace pumice
