// Tells the ends of tubes, open or capped, from holes and from flat parts of the wall.
#include "geometry/surfaces/ends.hpp"

#include <numbers>
#include <utility>

#include "geometry/surfaces/edges.hpp"
#include "geometry/surfaces/points.hpp"

namespace pumice {
namespace {

using Patch = std::vector<std::uint32_t>;

constexpr double kDegree = std::numbers::pi / 180;
constexpr double kFlat = 12 * kDegree;      // how far a cap's triangles may tilt against its largest
constexpr double kRough = 0.02;             // of its size: the unevenness of a patch that still counts as noise
constexpr double kSharp = 20 * kDegree;     // the least turn from cap to wall: an end may be cut 70 degrees askew
constexpr double kMeanTurn = 50 * kDegree;  // on any two opposite sides: the facets of a coarse wall turn less
constexpr double kTubeDepth = 0.4;          // in hydraulic diameters: where a tube's section is compared with its end
constexpr double kMaxWidening = 3;          // of that section
constexpr double kBevel = 35 * kDegree;     // suffices if it is even all round, as marching cubes leave it,
constexpr double kBevelWidening = 1.7;      // and the tube behind it widens no more than this
constexpr double kFloorDepth = 0.45;        // in extents: no wall faces a cap from nearer than this
constexpr double kSmallHole = 0.4;          // in hydraulic diameters of the whole shell

// The share of a triangle in which a linear function is below 0, from its values at the corners.
double share_below(std::array<double, 3> values) {
  std::ranges::sort(values);
  const auto [low, middle, high] = values;
  if (low >= 0) return 0;
  if (high <= 0) return 1;
  return middle > 0 ? low * low / ((middle - low) * (high - low)) : 1 - high * high / ((high - middle) * (high - low));
}

class EndFinder {
 public:
  explicit EndFinder(const Shells& shells)
      : shells_(shells), mesh_(shells.mesh), edges_(mesh_), marks_(mesh_.triangles.size()), taken_(marks_.size()) {
    areas_.reserve(marks_.size());
    for (const Triangle& triangle : mesh_.triangles) areas_.push_back(mesh_.area_vector(triangle));
  }

  std::vector<Patch> find() {
    for (const Gap& gap : shells_.gaps) {
      if (is_open_end(gap)) take(gap.lid);
    }
    for (const Patch& cap : best_of(candidate_caps())) take(cap);
    // A window in the wall is too large to close unasked.
    for (const Gap& gap : shells_.gaps) {
      if (is_large(gap) && std::ranges::none_of(gap.lid, [&](std::uint32_t t) { return taken_[t]; })) take(gap.lid);
    }
    return std::move(ends_);
  }

 private:
  // An edge between a patch and the wall. The turn is positive where it is convex.
  struct RimEdge {
    Segment segment;
    std::uint32_t beyond;
    double length;
    double turn;
  };

  struct Behind {
    double widening;  // the section at kTubeDepth, as a share of the end's; infinite if the wall strays far before
    double floor;     // the area that faces the end from within kFloorDepth, likewise
  };

  struct Cap {
    Patch patch;
    std::vector<RimEdge> rim;
    double width;
  };

  template <class Value>
  static double mean(const std::vector<RimEdge>& rim, const Value& value) {
    double sum = 0;
    double total = 0;
    for (const RimEdge& edge : rim) {
      sum += edge.length * static_cast<double>(value(edge));
      total += edge.length;
    }
    return total > 0 ? sum / total : 0;
  }

  void take(const Patch& patch) {
    for (const std::uint32_t t : patch) taken_[t] = true;
    ends_.push_back(patch);
  }

  void mark_only(const Patch& patch) {
    ++mark_;
    for (const std::uint32_t t : patch) marks_[t] = mark_;
  }

  std::vector<RimEdge> rim_of(const Patch& patch, const Vector3& normal) {
    mark_only(patch);
    std::vector<RimEdge> rim;
    for (const std::uint32_t t : patch) {
      for (std::uint32_t side = 3 * t; side < 3 * t + 3; ++side) {
        edges_.for_each_other(side, [&](std::uint32_t other) {
          if (marks_[other / 3] == mark_) return;
          const Segment segment = side_of(mesh_, side);
          const Vector3 along = mesh_.points[segment.to] - mesh_.points[segment.from];
          const Vector3& wall = areas_[other / 3];
          const double turn = std::atan2(dot(cross(normal, wall), along), length(along) * dot(normal, wall));
          rim.push_back({segment, other / 3, length(along), turn});
        });
      }
    }
    return rim;
  }

  // Walks the wall near an end. By the divergence theorem, the section at some depth is the end's area plus that of
  // the wall down to there, as seen along the normal.
  Behind look_behind(Patch walked, const Section& end, std::size_t rim_edges) {
    // A small end of few edges may be the top of a bump in a rough wall, so it needs a longer tube.
    const bool doubtful = rim_edges <= 8 && is_small(end, shells_.shell_of[walked[0]]);
    const double tube_depth = doubtful ? end.extent : kTubeDepth * end.hydraulic_diameter();
    const double reach = doubtful ? 1.5 * end.extent : end.extent;
    const double floor_depth = std::max(tube_depth, kFloorDepth * end.extent);
    const std::array<Vector3, 2> across = tangents(end.normal);
    const auto heights = [&](std::uint32_t t, const Vector3& axis, double less) {
      std::array<double, 3> values{};
      for (int k = 0; k < 3; ++k) values[k] = dot(mesh_.points[mesh_.triangles[t][k]] - end.centre, axis) - less;
      return values;
    };
    const auto reaches = [&](std::uint32_t t, const Vector3& axis, double limit) {
      const auto [low, high] = std::ranges::minmax(heights(t, axis, 0));
      return low <= limit && high >= -limit;
    };
    const Vector3 down = -1.0 * end.normal;
    Behind behind{1, 0};
    mark_only(walked);
    edges_.spread(walked, [&](std::uint32_t t) {
      if (std::exchange(marks_[t], mark_) == mark_) return false;
      if (!reaches(t, down, floor_depth) || !reaches(t, across[0], reach) || !reaches(t, across[1], reach)) {
        return false;
      }
      for (const std::uint32_t p : mesh_.triangles[t]) {
        const Vector3 offset = mesh_.points[p] - end.centre;
        if (dot(offset, down) < tube_depth && length(offset) > reach) behind.widening = HUGE_VAL;
      }
      const double seen = dot(areas_[t], end.normal);
      behind.widening += seen / end.area * share_below(heights(t, down, tube_depth));
      if (seen < -0.9 * length(areas_[t])) behind.floor -= seen / end.area * share_below(heights(t, down, floor_depth));
      return true;
    });
    return behind;
  }

  [[nodiscard]] bool is_small(const Section& section, std::uint32_t shell) const {
    return section.hydraulic_diameter() < kSmallHole * shells_.shells[shell].hydraulic_diameter();
  }

  // One or two missing triangles are never large, however coarse the mesh.
  [[nodiscard]] bool is_large(const Gap& gap) const {
    return !shells_.shells[gap.shell].is_body && gap.rim.size() > 4 &&
           !is_small(section_of(mesh_.points, {&gap.rim, 1}), gap.shell);
  }

  bool is_open_end(const Gap& gap) {
    const Section section = section_of(mesh_.points, {&gap.rim, 1});
    if (shells_.shells[gap.shell].is_body || section.hydraulic_diameter() < 1e-4 * section.perimeter) return false;
    const std::vector<RimEdge> rim = rim_of(gap.lid, section.normal);
    const double level = mean(rim, [](const RimEdge& edge) { return std::abs(edge.turn) < kFlat; });
    if (level > 0.98) return is_large(gap);  // an orifice in a plate
    if (level > 0.1) return false;           // part of a cap may be missing
    return mean(rim, [](const RimEdge& edge) { return edge.turn; }) > 0.9 * kMeanTurn &&
           look_behind(gap.lid, section, rim.size()).widening < kMaxWidening;
  }

  // Slivers have no normal to speak of, so they belong to every patch whose plane they lie in, as nearly as the
  // patch's other triangles do.
  Patch flat_patch(std::uint32_t seed, std::vector<bool>& used) {
    Vector3 normal = normalised(areas_[seed]);
    const Vector3& origin = mesh_.points[mesh_.triangles[seed][0]];
    const auto offset_of = [&](std::uint32_t t) {
      double offset = 0;
      for (const std::uint32_t p : mesh_.triangles[t])
        offset = std::max(offset, std::abs(dot(mesh_.points[p] - origin, normal)));
      return offset;
    };
    Patch patch{seed};
    const auto grow = [&](double tolerance) {
      mark_only(patch);
      edges_.spread(patch, [&](std::uint32_t t) {
        if (std::exchange(marks_[t], mark_) == mark_ || taken_[t]) return false;
        const bool parallel = std::abs(dot(areas_[t], normal)) > std::cos(kFlat) * length(areas_[t]);
        return (parallel && !used[t]) || offset_of(t) < tolerance;
      });
    };
    grow(1e-3 * std::sqrt(length(areas_[seed])));
    Vector3 area{};
    for (const std::uint32_t t : patch) area += areas_[t];
    if (length(area) > 0) normal = normalised(area);
    const double roughness = offset_of(std::ranges::max(patch, {}, offset_of));
    if (roughness < kRough * std::sqrt(length(area))) grow(1.5 * roughness);
    for (const std::uint32_t t : patch) used[t] = true;
    return patch;
  }

  // Whether the mean turn exceeds `least` however the edges are weighted by their direction e, which is so if the
  // sum of length (turn - least) e e^T is positive definite.
  [[nodiscard]] bool turns_on_all_sides(const std::vector<RimEdge>& rim, const Vector3& normal, double least) const {
    const auto [u, v] = tangents(normal);
    Vector3 sums{};
    for (const RimEdge& edge : rim) {
      const Vector3 along = mesh_.points[edge.segment.to] - mesh_.points[edge.segment.from];
      const double x = dot(along, u);
      const double y = dot(along, v);
      sums += (edge.turn - least) / edge.length * Vector3{{x * x, y * y, x * y}};
    }
    return sums[0] > 0 && sums[0] * sums[1] > sums[2] * sums[2];
  }

  // The inner rim of a step is concave, however short it is.
  [[nodiscard]] bool has_concave_loop(const std::vector<RimEdge>& rim, double area) const {
    std::vector<Segment> concave;
    for (const RimEdge& edge : rim) {
      if (edge.turn < 0) concave.push_back(edge.segment);
    }
    return std::ranges::any_of(
        loops_of(concave), [&](const Loop& loop) { return section_of(mesh_.points, {&loop, 1}).area > 1e-4 * area; });
  }

  std::vector<Cap> candidate_caps() {
    std::vector<std::pair<float, std::uint32_t>> seeds;
    for (std::uint32_t t = 0; t < areas_.size(); ++t) {
      if (taken_[t] || shells_.shells[shells_.shell_of[t]].is_body || length(areas_[t]) == 0) continue;
      seeds.emplace_back(-length(areas_[t]) / shells_.shells[0].area, t);
    }
    std::ranges::sort(seeds);
    std::vector<bool> used(areas_.size());
    std::vector<Cap> caps;
    for (const auto& [size, seed] : seeds) {
      if (used[seed]) continue;
      Patch patch = flat_patch(seed, used);
      std::vector<RimEdge> rim = rim_of(patch, normalised(areas_[seed]));
      const Vector3 normal = normalised(areas_[seed]);
      if (!turns_on_all_sides(rim, normal, kBevel)) continue;
      const bool bevelled = !turns_on_all_sides(rim, normal, kMeanTurn);
      if (bevelled && mean(rim, [](const RimEdge& edge) { return edge.turn; }) > 60 * kDegree) continue;
      if (mean(rim, [](const RimEdge& edge) { return edge.turn > kSharp; }) < 0.7) continue;
      if (std::ranges::any_of(rim, [&](const RimEdge& edge) { return taken_[edge.beyond]; })) continue;
      const Section section = section_of(mesh_.points, boundary_of(mesh_, patch));
      if (!(section.area > 0) || has_concave_loop(rim, section.area)) continue;
      const auto [widening, floor] = look_behind(patch, section, rim.size());
      if (widening > (bevelled ? kBevelWidening : kMaxWidening) || widening < 0.25 || floor > 0.1) continue;
      caps.push_back({std::move(patch), std::move(rim), section.extent * std::max(widening, 1.0)});
    }
    return caps;
  }

  // Of two caps that touch, as the faces of a box do, the narrower is the end and the wider is the side.
  [[nodiscard]] std::vector<Patch> best_of(const std::vector<Cap>& caps) const {
    constexpr double kTie = 1.001;
    std::vector<std::uint32_t> cap_of(areas_.size(), kNoIndex);
    for (std::uint32_t i = 0; i < caps.size(); ++i) {
      for (const std::uint32_t t : caps[i].patch) cap_of[t] = i;
    }
    std::vector<Patch> best;
    for (const Cap& cap : caps) {
      const bool beaten = std::ranges::any_of(cap.rim, [&](const RimEdge& edge) {
        return cap_of[edge.beyond] != kNoIndex && kTie * caps[cap_of[edge.beyond]].width < cap.width;
      });
      if (!beaten) best.push_back(cap.patch);
    }
    return best;
  }

  const Shells& shells_;
  const Mesh& mesh_;
  Edges edges_;
  std::vector<Vector3> areas_;
  std::vector<std::uint32_t> marks_;  // a triangle is marked while its entry equals mark_
  std::uint32_t mark_ = 0;
  std::vector<bool> taken_;
  std::vector<Patch> ends_;
};

}  // namespace

std::vector<std::vector<std::uint32_t>> find_ends(const Shells& shells) { return EndFinder(shells).find(); }

}  // namespace pumice
