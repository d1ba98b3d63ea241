// Gathers triangles into shells, turns them all one way, closes their gaps and finds how they nest.
#include "geometry/surfaces/shells.hpp"

#include <fmt/core.h>

#include <utility>

#include "geometry/surfaces/edges.hpp"
#include "geometry/surfaces/nesting.hpp"
#include "geometry/surfaces/points.hpp"
#include "platform/errors.hpp"

namespace pumice {
namespace {

// Sets of triangles, in which each knows whether it runs against its root.
class Sheets {
 public:
  Sheets(const Mesh& mesh, const Edges& edges) : mesh_(mesh), nodes_(mesh.triangles.size()) {
    for (std::uint32_t t = 0; t < nodes_.size(); ++t)
      nodes_[t] = {t, false, length(mesh.area_vector(mesh.triangles[t]))};
    std::vector<std::vector<std::uint32_t>> forks;
    for (std::uint32_t side = 0; side < edges.sides(); ++side) {
      if (!edges.is_last(side) || edges.is_free(side)) continue;
      if (edges.next(edges.next(side)) == side) {
        join(side, edges.next(side));
      } else {
        forks.push_back({side});
        edges.for_each_other(side, [&](std::uint32_t other) { forks.back().push_back(other); });
      }
    }
    // Where more than two meet, the two largest sheets belong together: the others are fins or partitions.
    for (std::vector<std::uint32_t>& sides : forks) {
      std::ranges::sort(sides, {},
                        [&](std::uint32_t side) { return std::pair(-nodes_[root(side / 3).first].area, side); });
    }
    for (const std::vector<std::uint32_t>& sides : forks) join(sides[0], sides[1]);
  }

  // The root, and whether the triangle runs against it.
  std::pair<std::uint32_t, bool> root(std::uint32_t t) {
    bool against = false;
    for (; nodes_[t].parent != t; t = nodes_[t].parent) {
      const Node parent = nodes_[nodes_[t].parent];
      nodes_[t].against = nodes_[t].against != parent.against;
      nodes_[t].parent = parent.parent;
      against = against != nodes_[t].against;
    }
    return {t, against};
  }

 private:
  struct Node {
    std::uint32_t parent;
    bool against;
    double area;
  };

  void join(std::uint32_t side, std::uint32_t other) {
    auto [a, a_against] = root(side / 3);
    auto [b, b_against] = root(other / 3);
    if (a == b) return;
    if (nodes_[a].area < nodes_[b].area) std::swap(a, b);
    const bool clash = side_of(mesh_, side).from == side_of(mesh_, other).from;
    nodes_[b].parent = a;
    nodes_[b].against = clash != (a_against != b_against);
    nodes_[a].area += nodes_[b].area;
  }

  const Mesh& mesh_;
  std::vector<Node> nodes_;
};

void turn(Triangle& triangle) { std::swap(triangle[1], triangle[2]); }

std::vector<Part> parts_of(Mesh& mesh, std::vector<bool>& turned) {
  const Edges edges(mesh);
  Sheets sheets(mesh, edges);
  std::vector<Part> parts;
  std::vector<std::uint32_t> part_of_root(mesh.triangles.size(), kNoIndex);
  for (std::uint32_t t = 0; t < mesh.triangles.size(); ++t) {
    const auto [root, against] = sheets.root(t);
    turned[t] = against;
    if (part_of_root[root] == kNoIndex) part_of_root[root] = parts.size();
    parts.resize(std::max<std::size_t>(parts.size(), part_of_root[root] + 1));
    parts[part_of_root[root]].triangles.push_back(t);
  }
  const auto directed = [&](std::uint32_t side) {
    const auto [from, to] = side_of(mesh, side);
    return turned[side / 3] ? Segment{to, from} : Segment{from, to};
  };
  for (Part& part : parts) {
    std::vector<Segment> unmatched;
    for (const std::uint32_t t : part.triangles) {
      for (std::uint32_t side = 3 * t; side < 3 * t + 3; ++side) {
        const auto [from, to] = directed(side);
        const std::uint32_t other = edges.next(side);
        if (edges.next(other) != side || directed(other).from != to) unmatched.push_back({to, from});
      }
    }
    part.rims = loops_of(std::move(unmatched));
  }
  for (std::uint32_t t = 0; t < mesh.triangles.size(); ++t) {
    if (turned[t]) turn(mesh.triangles[t]);
  }
  return parts;
}

// A hole that touches a flat rim is a notch in it. Returns the flat rim and the notches, or else the loop as it is.
std::vector<Loop> split_at_notches(const Mesh& mesh, Loop loop) {
  constexpr std::size_t kMostInNotch = 4;
  const std::size_t count = loop.size();
  for (std::size_t trial = 0; count > 4 && trial < 12; ++trial) {
    std::ranges::rotate(loop, loop.begin() + 1);
    const Vector3 plane = mesh.area_vector({loop[0], loop[count / 3], loop[2 * count / 3]});
    const double tolerance = 1e-4 * std::pow(length(plane), 1.5);
    std::vector<Loop> loops{{}};
    Loop notch;
    bool shallow = true;
    for (std::size_t i = 0; i <= count; ++i) {
      const std::uint32_t point = loop[i % count];
      notch.push_back(point);
      if (std::abs(dot(mesh.points[point] - mesh.points[loop[0]], plane)) >= tolerance) continue;
      if (i < count) loops[0].push_back(point);
      if (notch.size() > 2) loops.push_back(notch);
      shallow = shallow && notch.size() <= kMostInNotch + 2;
      notch = {point};
    }
    if (shallow && 4 * loops[0].size() > 3 * count) return loops;
  }
  return {loop};
}

void close_and_measure(const Mesh& mesh, Part& part) {
  for (const Loop& loop : std::exchange(part.rims, {})) {
    for (const Loop& rim : split_at_notches(mesh, loop)) part.rims.push_back(rim);
  }
  double largest_gap = 0;
  double other_gaps = 0;
  for (const Loop& rim : part.rims) {
    part.lids.push_back(triangulate(mesh.points, {&rim, 1}));
    const double gap = section_of(mesh.points, {&rim, 1}).area;
    other_gaps += std::min(gap, largest_gap);
    largest_gap = std::max(gap, largest_gap);
  }
  const Vector3& origin = mesh.points[mesh.triangles[part.triangles[0]][0]];
  part.for_each_triangle(mesh, [&](const Triangle& t) {
    part.shell.area += length(mesh.area_vector(t));
    part.shell.volume += dot(mesh.area_vector(t), mesh.points[t[0]] - origin) / 3;
  });
  // A patch with one rim that encloses less than a hemisphere does is no vessel, and nor is a flat one.
  const bool is_dish = largest_gap > 0.35 * part.shell.area && other_gaps < 0.5 * largest_gap;
  part.is_scrap = is_dish || !(std::abs(part.shell.volume) > 1e-6 * std::pow(part.shell.area, 1.5));
}

}  // namespace

std::string counted(std::size_t count, const std::string& one, const std::string& several) {
  return fmt::format("{} {}", count, count == 1 ? one : several);
}

std::string place_text(const Vector3& position_m) {
  const auto mm = [&](int axis) { return std::round(1e9 * position_m[axis]) / 1e6 + 0.0; };
  return fmt::format("({:.4g}, {:.4g}, {:.4g}) mm", mm(0), mm(1), mm(2));
}

Shells find_shells(const Mesh& surface, Nesting nesting) {
  Shells found;
  Mesh mesh = sewn(surface, found.notes);
  std::vector<bool> turned(mesh.triangles.size());
  std::vector<Part> parts = parts_of(mesh, turned);
  for (Part& part : parts) close_and_measure(mesh, part);
  if (std::ranges::all_of(parts, &Part::is_scrap)) {
    throw InputError("The surface encloses no volume. Export the whole wall around the fluid.");
  }
  if (nesting == Nesting::found) find_bodies(mesh, parts);
  const std::size_t scraps = std::erase_if(parts, [](const Part& part) { return part.is_scrap; });

  std::vector<std::uint32_t> shell_of(mesh.triangles.size(), kNoIndex);
  std::size_t flipped = 0;
  for (Part& part : parts) {
    const bool reverse = (part.shell.volume < 0) != part.shell.is_body;
    for (const std::uint32_t t : part.triangles) {
      shell_of[t] = found.shells.size();
      if (reverse) turn(mesh.triangles[t]);
      if (reverse != turned[t]) ++flipped;
    }
    for (std::size_t i = 0; reverse && i < part.rims.size(); ++i) {
      std::ranges::reverse(part.rims[i]);
      std::ranges::for_each(part.lids[i], turn);
    }
    found.shells.push_back({part.shell.area, std::abs(part.shell.volume), part.shell.is_body});
  }
  const auto add = [&](const Triangle& triangle, std::uint32_t shell) {
    found.mesh.triangles.push_back(triangle);
    found.shell_of.push_back(shell);
    return static_cast<std::uint32_t>(found.shell_of.size() - 1);
  };
  for (std::uint32_t t = 0; t < shell_of.size(); ++t) {
    if (shell_of[t] != kNoIndex) add(mesh.triangles[t], shell_of[t]);
  }
  found.first_lid = found.shell_of.size();
  for (std::uint32_t p = 0; p < parts.size(); ++p) {
    for (std::size_t i = 0; i < parts[p].rims.size(); ++i) {
      found.gaps.push_back({parts[p].rims[i], {}, p});
      for (const Triangle& triangle : parts[p].lids[i]) found.gaps.back().lid.push_back(add(triangle, p));
    }
  }
  found.mesh.points = std::move(mesh.points);

  if (scraps > 0) {
    found.notes.push_back(fmt::format(
        "Left out {}.", counted(scraps, "loose patch that encloses nothing", "loose patches that enclose nothing")));
  }
  if (flipped > 0 && nesting == Nesting::found) {
    found.notes.push_back(fmt::format("Turned {} that faced the fluid.", counted(flipped, "triangle", "triangles")));
  }
  return found;
}

}  // namespace pumice
