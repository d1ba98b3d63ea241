// Refines a mesh, and shares its area among its points.
#include "geometry/surfaces/mesh.hpp"

#include "geometry/surfaces/edges.hpp"
#include "platform/errors.hpp"
#include "platform/host_memory.hpp"

namespace pumice {
namespace {

// Cuts each long edge into equal pieces, and each triangle by rungs from its longest side to the other two. Bisection
// would make n^1.58 triangles of a needle that is n edges long, where this makes about 2 n.
class Ladders {
 public:
  Ladders(Mesh& mesh, double max_edge) : mesh_(mesh), cuts_(3 * mesh.triangles.size()) {
    const Edges edges(mesh);
    for (std::uint32_t side = 0; side < edges.sides(); ++side) {
      if (!edges.is_last(side) || side_length(side) <= max_edge) continue;
      const auto pieces = std::max(2U, static_cast<std::uint32_t>(std::ceil(side_length(side) / max_edge)));
      cuts_[side] = {static_cast<std::uint32_t>(mesh.points.size()), pieces - 1};
      edges.for_each_other(side, [&](std::uint32_t other) { cuts_[other] = cuts_[side]; });
      const auto [from, to] = side_of(mesh, side);
      const Vector3 start = mesh.points[std::min(from, to)];
      const Vector3 step = 1.0 / pieces * (mesh.points[std::max(from, to)] - start);
      for (std::uint32_t i = 1; i < pieces; ++i) mesh.points.push_back(start + i * step);
    }
  }

  void cut(std::uint32_t t, std::vector<Triangle>& pieces) {
    const auto longest = std::ranges::max({0U, 1U, 2U}, {}, [&](std::uint32_t k) { return side_length(3 * t + k); });
    if (cuts_[3 * t + longest].count == 0) {
      pieces.push_back(mesh_.triangles[t]);
      return;
    }
    const auto [from, to] = side_of(mesh_, 3 * t + longest);
    base_.clear();
    roof_.clear();
    append_cuts(3 * t + longest, base_);
    append_cuts(3 * t + (longest + 1) % 3, roof_);
    roof_.push_back(mesh_.triangles[t][(longest + 2) % 3]);
    append_cuts(3 * t + (longest + 2) % 3, roof_);
    std::ranges::reverse(roof_);
    const auto next_middle = [&](const Loop& rail, std::size_t i, const Vector3& along) {
      return i + 1 < rail.size() ? dot(mesh_.points[rail[i]] + mesh_.points[rail[i + 1]], along) : HUGE_VAL;
    };
    const Vector3 along = mesh_.points[to] - mesh_.points[from];
    pieces.push_back({from, base_[0], roof_[0]});
    for (std::size_t b = 0, r = 0; b + r + 2 < base_.size() + roof_.size();) {
      const bool on_base = next_middle(base_, b, along) < next_middle(roof_, r, along);
      pieces.push_back({base_[b], on_base ? base_[b + 1] : roof_[r + 1], roof_[r]});
      ++(on_base ? b : r);
    }
    pieces.push_back({base_.back(), to, roof_.back()});
  }

 private:
  // The new points on an edge, from its end with the lower index.
  struct Cuts {
    std::uint32_t first = 0;
    std::uint32_t count = 0;
  };

  [[nodiscard]] double side_length(std::uint32_t side) const {
    const auto [from, to] = side_of(mesh_, side);
    return length(mesh_.points[to] - mesh_.points[from]);
  }

  void append_cuts(std::uint32_t side, Loop& rail) const {
    const auto [from, to] = side_of(mesh_, side);
    const auto [first, count] = cuts_[side];
    for (std::uint32_t i = 0; i < count; ++i) rail.push_back(first + (from < to ? i : count - 1 - i));
  }

  Mesh& mesh_;
  std::vector<Cuts> cuts_;
  Loop base_;
  Loop roof_;
};

void require_room(const Mesh& mesh, double max_edge) {
  constexpr double kBytesPerTriangle = 100;
  double triangles = 0;
  for (const Triangle& t : mesh.triangles) {
    const double sides = length(mesh.points[t[1]] - mesh.points[t[0]]) + length(mesh.points[t[2]] - mesh.points[t[0]]);
    triangles += 10 * length(mesh.area_vector(t)) / (max_edge * max_edge) + sides / max_edge;
  }
  if (!(triangles < 1e9)) throw ResourceError("The refined surface would have over 1e9 triangles. Check its unit.");
  require_host_memory("The refined surface", static_cast<std::size_t>(kBytesPerTriangle * triangles));
}

}  // namespace

Mesh refined(const Mesh& mesh, double max_edge_m) {
  require_room(mesh, max_edge_m);
  for (Mesh fine = mesh;;) {
    const std::size_t points = fine.points.size();
    Ladders ladders(fine, max_edge_m);
    if (fine.points.size() == points) return fine;
    std::vector<Triangle> pieces;
    pieces.reserve(fine.triangles.size() + 2 * (fine.points.size() - points));
    for (std::uint32_t t = 0; t < fine.triangles.size(); ++t) ladders.cut(t, pieces);
    fine.triangles = std::move(pieces);
  }
}

std::vector<Vector3> point_area_vectors(const Mesh& mesh) {
  std::vector<Vector3> areas(mesh.points.size());
  for (const Triangle& triangle : mesh.triangles) {
    const Vector3 third = 1.0 / 3 * mesh.area_vector(triangle);
    for (const std::uint32_t corner : triangle) areas[corner] += third;
  }
  return areas;
}

}  // namespace pumice
