// Finds the parts that lie within others, by the winding numbers of a few of their points.
#include "geometry/surfaces/nesting.hpp"

#include <fmt/core.h>

#include <utility>

#include "platform/errors.hpp"

namespace pumice {
namespace {

constexpr std::size_t kProbes = 24;  // for each part

// A point of a part, in axes that no mesh is aligned with, so that its ray along the third passes no edge.
struct Probe {
  Vector3 place;
  std::size_t part;
  int winding = 0;
};

Vector3 skewed(const Vector3& p) {
  return {{p[0] + 0.2718281828 * p[2] + 0.1414213562 * p[1], p[1] + 0.3141592653 * p[2], p[2]}};
}

// The probes are sorted along the first axis. Returns those whose rays met the part.
std::vector<Probe*> wind(const Mesh& mesh, const Part& part, std::vector<Probe>& probes) {
  std::vector<Probe*> met;
  part.for_each_triangle(mesh, [&](const Triangle& t) {
    const std::array corners{skewed(mesh.points[t[0]]), skewed(mesh.points[t[1]]), skewed(mesh.points[t[2]])};
    const auto [left, right] = std::minmax({corners[0][0], corners[1][0], corners[2][0]});
    auto probe = std::ranges::lower_bound(probes, left, {}, [](const Probe& p) { return p.place[0]; });
    for (; probe != probes.end() && probe->place[0] <= right; ++probe) {
      const Vector3 a = corners[0] - probe->place;
      const Vector3 b = corners[1] - probe->place;
      const Vector3 c = corners[2] - probe->place;
      const int sign = cross(a, b)[2] > 0 ? 1 : -1;
      if (sign * cross(b, c)[2] <= 0 || sign * cross(c, a)[2] <= 0 || sign * dot(a, cross(b, c)) <= 0) continue;
      probe->winding += sign;
      met.push_back(&*probe);
    }
  });
  return met;
}

Vector3 middle_of(const Mesh& mesh, std::uint32_t t) {
  const auto [a, b, c] = mesh.triangles[t];
  return 1.0 / 3 * (mesh.points[a] + mesh.points[b] + mesh.points[c]);
}

// They are spread evenly by area. Those of a scrap stand on both its sides, so that a loose cap is half outside.
void add_probes(const Mesh& mesh, const Part& part, std::size_t index, std::vector<Probe>& probes) {
  double area = 0;
  for (const std::uint32_t t : part.triangles) area += length(mesh.area_vector(mesh.triangles[t]));
  double offset = part.is_scrap ? 0.02 * std::sqrt(area) : 0;
  for (double due = 0.5; const std::uint32_t t : part.triangles) {
    const Vector3 facing = mesh.area_vector(mesh.triangles[t]);
    for (due += kProbes * length(facing) / area; due >= 1; --due, offset = -offset) {
      probes.push_back({skewed(middle_of(mesh, t) + offset * normalised(facing)), index});
    }
  }
}

// A slight part, such as a stent, is a body even if most of it is sunk in the wall.
void judge(const Mesh& mesh, Part& part, std::size_t probes_inside, const Shell& largest) {
  const auto refuse = [&](std::string_view cause_and_cure) {
    throw InputError(fmt::format("The part of the surface at {} {}", place_text(middle_of(mesh, part.triangles[0])),
                                 cause_and_cure));
  };
  if (part.is_scrap) {
    if (probes_inside > 3 * kProbes / 4 && std::sqrt(part.shell.area) > 0.3 * largest.hydraulic_diameter()) {
      refuse("is a sheet within the fluid. Give it a thickness if it is a wall, or else remove it.");
    }
    return;
  }
  const bool slight = std::abs(part.shell.volume) < 0.02 * std::abs(largest.volume);
  part.shell.is_body = probes_inside >= (slight ? 1 : 2) * kProbes / 3;
  if (!part.shell.is_body && probes_inside > 0 && part.shell.area > 0.01 * largest.area) {
    refuse("passes through another. Join them into one surface (a Boolean union), or remove one.");
  }
}

}  // namespace

void find_bodies(const Mesh& mesh, std::vector<Part>& parts) {
  std::ranges::sort(parts, {},
                    [](const Part& p) { return std::tuple(p.is_scrap, -std::abs(p.shell.volume), p.triangles[0]); });
  if (parts.size() < 2) return;
  std::vector<Probe> probes;
  for (std::size_t p = 1; p < parts.size(); ++p) add_probes(mesh, parts[p], p, probes);
  std::ranges::sort(probes, {}, [](const Probe& p) { return p.place[0]; });
  std::vector<std::size_t> inside(parts.size());
  for (std::size_t p = 0; p < parts.size(); ++p) {
    judge(mesh, parts[p], inside[p], parts[0].shell);
    if (parts[p].is_scrap || parts[p].shell.is_body) continue;
    for (Probe* probe : wind(mesh, parts[p], probes)) {
      if (std::exchange(probe->winding, 0) != 0 && probe->part > p) ++inside[probe->part];
    }
  }
}

}  // namespace pumice
