// Finds and measures closed loops, and fills them by clipping ears.
#include "geometry/surfaces/outline.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <unordered_map>

#include "geometry/surfaces/points.hpp"

namespace pumice {
namespace {

// The points as seen against a normal.
class View {
 public:
  View(std::span<const Vector3> points, const Vector3& normal)
      : points_(points), normal_(normal), right_(tangents(normal)[0]) {}

  [[nodiscard]] double x(std::uint32_t a) const { return dot(points_[a], right_); }
  [[nodiscard]] double distance(std::uint32_t a, std::uint32_t b) const { return length(points_[a] - points_[b]); }

  // 1 if c lies to the left of the line from a to b, -1 if to the right, and 0 if on it but for rounding.
  [[nodiscard]] int side(std::uint32_t a, std::uint32_t b, std::uint32_t c) const {
    const Vector3 line = points_[b] - points_[a];
    const double turn = dot(cross(line, points_[c] - points_[a]), normal_);
    return std::abs(turn) <= 1e-10 * dot(line, line) ? 0 : turn > 0 ? 1 : -1;
  }

  // Whether the way from a corner of the loop to a point starts on the loop's left.
  [[nodiscard]] bool faces(const Loop& loop, std::size_t corner, std::uint32_t point) const {
    const std::uint32_t before = loop[(corner + loop.size() - 1) % loop.size()];
    const std::uint32_t after = loop[(corner + 1) % loop.size()];
    const int lefts = static_cast<int>(side(before, loop[corner], point) > 0) +
                      static_cast<int>(side(loop[corner], after, point) > 0);
    return lefts >= (side(before, loop[corner], after) > 0 ? 2 : 1);
  }

  [[nodiscard]] bool crosses(const Loop& loop, std::uint32_t a, std::uint32_t b) const {
    for (std::uint32_t c = loop.back(); const std::uint32_t d : loop) {
      const bool apart = c != a && c != b && d != a && d != b;
      if (apart && side(a, b, c) != side(a, b, d) && side(c, d, a) != side(c, d, b)) return true;
      c = d;
    }
    return false;
  }

 private:
  std::span<const Vector3> points_;
  Vector3 normal_;
  Vector3 right_;
};

// Joins a hole, which starts at its rightmost point, to the nearest corner in sight on its right, there and back.
void bridge(const View& view, const Loop& hole, std::vector<Loop>& outer) {
  std::vector<std::tuple<bool, double, std::size_t, std::size_t>> corners;
  for (std::size_t l = 0; l < outer.size(); ++l) {
    for (std::size_t i = 0; i < outer[l].size(); ++i) {
      const std::uint32_t point = outer[l][i];
      const bool suits = point == hole[0] || (view.x(point) > view.x(hole[0]) && view.faces(outer[l], i, hole[0]));
      corners.emplace_back(!suits, view.distance(point, hole[0]), l, i);
    }
  }
  std::ranges::sort(corners);
  const auto seen = std::ranges::find_if(corners, [&](const auto& corner) {
    const std::uint32_t point = outer[get<2>(corner)][get<3>(corner)];
    return std::ranges::none_of(outer, [&](const Loop& loop) { return view.crosses(loop, hole[0], point); });
  });
  const auto [unsuited, distance, l, i] = seen != corners.end() ? *seen : corners.front();
  Loop detour = hole;
  if (outer[l][i] != hole[0]) {
    detour.insert(detour.begin(), outer[l][i]);
    detour.push_back(hole[0]);
  }
  outer[l].insert(outer[l].begin() + static_cast<std::ptrdiff_t>(i), detour.begin(), detour.end());
}

// The shortest cut comes first, which keeps the triangles close to a loop that is not flat.
void clip_ears(const View& view, const Loop& loop, std::vector<Triangle>& triangles) {
  using Ear = std::tuple<bool, double, std::size_t>;  // whether it is improper, the length of its cut, its corner
  const std::size_t count = loop.size();
  std::vector<std::size_t> before(count);
  std::vector<std::size_t> after(count);
  const auto ear_at = [&](std::size_t i) { return Triangle{loop[before[i]], loop[i], loop[after[i]]}; };
  const auto is_convex = [&](std::size_t i) { return view.side(loop[after[i]], loop[before[i]], loop[i]) > 0; };
  std::vector<std::size_t> dents;  // only these corners can lie in an ear
  for (std::size_t i = 0; i < count; ++i) {
    before[i] = (i + count - 1) % count;
    after[i] = (i + 1) % count;
    if (!is_convex(i)) dents.push_back(i);
  }
  std::vector<Ear> ears(count);
  std::vector<bool> clipped(count);
  std::set<Ear> queue;
  const auto rate = [&](std::size_t i) {
    const Triangle t = ear_at(i);
    const auto lies_in_ear = [&](std::size_t dent) {
      const std::uint32_t p = loop[dent];
      return !clipped[dent] && view.side(t[2], t[0], p) >= 0 && view.side(t[0], t[1], p) >= 0 &&
             view.side(t[1], t[2], p) >= 0 && std::ranges::count(t, p) == 0;
    };
    ears[i] = {!is_convex(i) || std::ranges::any_of(dents, lies_in_ear), view.distance(t[0], t[2]), i};
    queue.insert(ears[i]);
  };
  for (std::size_t i = 0; i < count; ++i) rate(i);
  while (queue.size() >= 3) {
    const std::size_t i = get<2>(queue.extract(queue.begin()).value());
    if (!is_collapsed(ear_at(i))) triangles.push_back(ear_at(i));
    clipped[i] = true;
    after[before[i]] = after[i];
    before[after[i]] = before[i];
    for (const std::size_t neighbour : {before[i], after[i]}) {
      queue.erase(ears[neighbour]);
      rate(neighbour);
    }
  }
}

}  // namespace

std::vector<Segment> segments_of(std::span<const Loop> loops) {
  std::vector<Segment> segments;
  for (const Loop& loop : loops) {
    for (std::size_t i = 0; i < loop.size(); ++i) segments.push_back({loop[i], loop[(i + 1) % loop.size()]});
  }
  return segments;
}

std::vector<Loop> loops_of(std::vector<Segment> segments) {
  const auto ends = [](const Segment& s) { return std::pair(std::min(s.from, s.to), std::max(s.from, s.to)); };
  std::ranges::sort(segments, {}, ends);
  std::multimap<std::uint32_t, std::uint32_t> onward;
  for (std::size_t i = 0; i < segments.size();) {
    const auto edge = ends(segments[i]);
    int net = 0;
    for (; i < segments.size() && ends(segments[i]) == edge; ++i) net += segments[i].from == edge.first ? 1 : -1;
    for (; net > 0; --net) onward.emplace(edge.first, edge.second);
    for (; net < 0; ++net) onward.emplace(edge.second, edge.first);
  }
  std::vector<Loop> loops;
  while (!onward.empty()) {
    Loop path{onward.begin()->first};
    std::unordered_map<std::uint32_t, std::ptrdiff_t> place{{path[0], 0}};
    while (const auto step = onward.extract(path.back())) {
      const auto [met, is_new] = place.emplace(step.mapped(), std::ssize(path));
      if (is_new) {
        path.push_back(step.mapped());
        continue;
      }
      if (std::ssize(path) - met->second >= 3) loops.emplace_back(path.begin() + met->second, path.end());
      for (; path.back() != step.mapped(); path.pop_back()) place.erase(path.back());
    }
  }
  return loops;
}

std::vector<Loop> boundary_of(const Mesh& mesh, std::span<const std::uint32_t> triangles) {
  std::vector<Segment> segments;
  for (const std::uint32_t t : triangles) {
    for (int k = 0; k < 3; ++k) segments.push_back({mesh.triangles[t][k], mesh.triangles[t][(k + 1) % 3]});
  }
  return loops_of(std::move(segments));
}

Section section_of(std::span<const Vector3> points, std::span<const Loop> loops) {
  if (loops.empty()) return {};
  const std::vector<Segment> segments = segments_of(loops);
  const auto for_each_edge = [&](const Vector3& origin, const auto& body) {
    for (const auto [from, to] : segments) body(points[from] - origin, points[to] - origin);
  };
  Section section;
  Vector3 area{};
  Vector3 moment{};
  const Vector3& first = points[loops[0][0]];
  for_each_edge(first, [&](const Vector3& a, const Vector3& b) {
    area += 0.5 * cross(a, b);
    moment += 0.5 * length(b - a) * (a + b);
    section.perimeter += length(b - a);
  });
  section.area = length(area);
  section.centre = section.perimeter > 0 ? first + 1 / section.perimeter * moment : first;
  if (section.area > 1e-12 * section.perimeter * section.perimeter) {
    section.normal = normalised(area);
    Vector3 shift{};
    for_each_edge(section.centre, [&](const Vector3& a, const Vector3& b) {
      shift += dot(cross(a, b), section.normal) / (6 * section.area) * (a + b);
    });
    section.centre += shift;
  }
  for_each_edge(section.centre,
                [&](const Vector3& a, const Vector3&) { section.extent = std::max(section.extent, 2 * length(a)); });
  return section;
}

std::vector<Triangle> triangulate(std::span<const Vector3> points, std::span<const Loop> loops) {
  const Vector3 normal = section_of(points, loops).normal;
  const View view(points, normal);
  std::vector<Loop> outer;
  std::vector<Loop> holes;
  for (const Loop& loop : loops) {
    const bool is_hole = loops.size() > 1 && dot(section_of(points, {&loop, 1}).normal, normal) < 0;
    (is_hole ? holes : outer).push_back(loop);
  }
  if (outer.empty()) std::swap(outer, holes);
  for (Loop& hole : holes) {
    std::ranges::rotate(hole, std::ranges::max_element(hole, {}, [&](std::uint32_t p) { return view.x(p); }));
  }
  std::ranges::sort(holes, {}, [&](const Loop& hole) { return -view.x(hole[0]); });
  for (const Loop& hole : holes) bridge(view, hole, outer);
  std::vector<Triangle> triangles;
  for (const Loop& loop : outer) clip_ears(view, loop, triangles);
  return triangles;
}

}  // namespace pumice
