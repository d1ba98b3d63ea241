// Parts a mended surface into wall and flat openings, and closes it again.
#include "geometry/surfaces/lumen.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "geometry/surfaces/ends.hpp"
#include "geometry/surfaces/points.hpp"
#include "platform/errors.hpp"

namespace pumice {
namespace {

// A rim that is flat within this share of its hydraulic diameter is moved into its plane.
constexpr double kFlatRim = 1e-3;

// Adds a wall from the loops to their points' images, and returns the loops of those.
template <class Image>
std::vector<Loop> extrude(std::vector<Loop> loops, std::vector<Triangle>& triangles, const Image& image_of) {
  for (Loop& loop : loops) {
    const Loop start = loop;
    std::ranges::transform(start, loop.begin(), image_of);
    for (std::size_t i = 0; i < loop.size(); ++i) {
      const std::size_t j = (i + 1) % loop.size();
      if (loop[j] != start[j]) triangles.push_back({start[i], start[j], loop[j]});
      if (loop[i] != start[i]) triangles.push_back({start[i], loop[j], loop[i]});
    }
  }
  return loops;
}

// A body that ends flush with an opening, such as the core of an annulus, takes its part out of it.
void add_flush_bodies(const Shells& shells, std::span<const std::uint32_t> of_bodies, std::vector<std::uint32_t>& end) {
  const Mesh& mesh = shells.mesh;
  const Section section = section_of(mesh.points, boundary_of(mesh, end));
  for (const std::uint32_t t : of_bodies) {
    const bool within = std::ranges::all_of(mesh.triangles[t], [&](std::uint32_t p) {
      const Vector3 offset = mesh.points[p] - section.centre;
      return std::abs(dot(offset, section.normal)) < kFlatRim * section.hydraulic_diameter() &&
             length(offset) < section.extent / 2;
    });
    if (within) end.push_back(t);
  }
}

// A ragged rim is carried on to the plane through its outermost point.
std::vector<Loop> flattened(std::vector<Loop> rim, Lumen& lumen) {
  std::vector<Vector3>& points = lumen.wall.points;
  const Section fit = section_of(points, rim);
  const auto height = [&](std::uint32_t p) { return dot(points[p] - fit.centre, fit.normal); };
  double low = HUGE_VAL;
  double high = -HUGE_VAL;
  for (const Loop& loop : rim) {
    low = std::min(low, height(std::ranges::min(loop, {}, height)));
    high = std::max(high, height(std::ranges::max(loop, {}, height)));
  }
  const double diameter = 2 * std::sqrt(fit.area / std::numbers::pi);
  if (high - low > diameter) {
    throw InputError(fmt::format(
        "The surface has a gap at {} that is too large to mend and too far from flat to be an opening. Close it, or "
        "cut the surface there with a plane.",
        place_text(fit.centre)));
  }
  const double tolerance = kFlatRim * fit.hydraulic_diameter();
  const double level = high - low > tolerance ? high : 0;
  rim = extrude(rim, lumen.wall.triangles, [&](std::uint32_t p) {
    const double rise = level - height(p);
    const Vector3 image = points[p] + rise * fit.normal;
    if (rise > tolerance) {
      points.push_back(image);
      return static_cast<std::uint32_t>(points.size() - 1);
    }
    if (std::abs(rise) > 1e-9 * tolerance) points[p] = image;
    return p;
  });
  if (high - low > 0.02 * diameter) {
    lumen.notes.push_back(
        fmt::format("The rim of the opening at {} is not flat: its wall was carried on by up to {:.3g} mm.",
                    place_text(fit.centre), 1e3 * (high - low)));
  }
  return rim;
}

Opening opening_of(std::span<const Vector3> points, const std::vector<Loop>& rim) {
  const Section section = section_of(points, rim);
  Opening opening{section.centre, section.normal, section.area, {}};
  for (const Loop& loop : rim) {
    for (std::size_t i = 0; i < loop.size(); ++i) {
      opening.outline.push_back({points[loop[i]], points[loop[(i + 1) % loop.size()]], true});
    }
  }
  return opening;
}

// Openings of the same size are ordered by x, then y, then z, whatever the rounding.
void sort_openings(std::span<Opening> openings, int key = 0) {
  if (openings.size() < 2 || key > 3) return;
  const auto value = [&](const Opening& opening) {
    return key == 0 ? -opening.diameter_m() : opening.centre_m[key - 1];
  };
  std::ranges::sort(openings, {}, value);
  for (std::size_t first = 0, i = 1; i <= openings.size(); ++i) {
    if (i < openings.size() && value(openings[i]) - value(openings[i - 1]) < 1e-4 * openings[i].diameter_m()) continue;
    sort_openings(openings.subspan(first, i - first), key + 1);
    first = i;
  }
}

// Beside a vessel, a closed shell outside it is debris.
std::vector<bool> shells_to_keep(const Shells& shells, const std::vector<std::vector<std::uint32_t>>& ends,
                                 std::vector<std::string>& notes) {
  std::vector<bool> keep(shells.shells.size(), ends.empty());
  for (const std::vector<std::uint32_t>& end : ends) keep[shells.shell_of[end[0]]] = true;
  std::size_t bodies = 0;
  for (std::size_t s = 0; s < keep.size(); ++s) {
    if (!shells.shells[s].is_body) continue;
    keep[s] = true;
    ++bodies;
  }
  if (bodies > 0) {
    notes.push_back(fmt::format("Took {} within the surface as solid.", counted(bodies, "body", "bodies")));
  }
  if (const std::size_t strays = std::count(keep.begin(), keep.end(), false); strays > 0) {
    notes.push_back(fmt::format("Left out {} with no opening.", counted(strays, "separate part", "separate parts")));
  }
  return keep;
}

void note_holes(const Shells& shells, const std::vector<bool>& is_wall, std::vector<std::string>& notes) {
  std::vector<Section> holes;
  for (const Gap& gap : shells.gaps) {
    if (std::ranges::any_of(gap.lid, [&](std::uint32_t t) { return is_wall[t]; })) {
      holes.push_back(section_of(shells.mesh.points, {&gap.rim, 1}));
    }
  }
  if (holes.empty()) return;
  const Section largest = std::ranges::max(holes, {}, &Section::area);
  notes.push_back(fmt::format("Closed {} {:.3g} mm across, at {}.",
                              counted(holes.size(), "hole in the wall,", "holes in the wall, the largest"),
                              1e3 * largest.extent, place_text(largest.centre)));
}

}  // namespace

Lumen find_lumen(const Mesh& surface) {
  const Shells shells = find_shells(surface);
  std::vector<std::vector<std::uint32_t>> ends = find_ends(shells);
  // A speck is debris whatever its shape.
  std::erase_if(ends, [&](const std::vector<std::uint32_t>& end) {
    return shells.shells[shells.shell_of[end[0]]].area < 1e-3 * shells.shells[0].area;
  });
  Lumen lumen{{shells.mesh.points, {}}, {}, shells.notes};
  const std::vector<bool> keep = shells_to_keep(shells, ends, lumen.notes);
  std::vector<bool> is_wall(shells.shell_of.size());
  std::vector<std::uint32_t> of_bodies;
  for (std::uint32_t t = 0; t < is_wall.size(); ++t) {
    is_wall[t] = keep[shells.shell_of[t]];
    if (shells.shells[shells.shell_of[t]].is_body) of_bodies.push_back(t);
  }
  for (std::vector<std::uint32_t>& end : ends) {
    add_flush_bodies(shells, of_bodies, end);
    std::erase_if(end, [&](std::uint32_t t) { return !is_wall[t]; });
    for (const std::uint32_t t : end) is_wall[t] = false;
  }
  for (std::uint32_t t = 0; t < is_wall.size(); ++t) {
    if (is_wall[t]) lumen.wall.triangles.push_back(shells.mesh.triangles[t]);
  }
  note_holes(shells, is_wall, lumen.notes);

  std::vector<std::vector<Loop>> rims;
  for (const std::vector<std::uint32_t>& end : ends) {
    const std::vector<Loop> rim = boundary_of(shells.mesh, end);
    if (!rim.empty()) rims.push_back(flattened(rim, lumen));
  }
  for (const std::vector<Loop>& rim : rims) lumen.openings.push_back(opening_of(lumen.wall.points, rim));
  sort_openings(lumen.openings);
  merge_equal_points(lumen.wall);
  drop_unused_points(lumen.wall);
  return lumen;
}

ClosedSurface closed_surface(const Lumen& lumen, std::span<const double> extensions_m) {
  if (extensions_m.size() != lumen.openings.size()) throw std::invalid_argument("Each opening needs an extension");
  ClosedSurface closed{{{}, lumen.wall.triangles}, {}};
  std::vector<Triangle>& triangles = closed.mesh.triangles;
  PointSet points;
  std::vector<std::uint32_t> index(lumen.wall.points.size());
  std::ranges::transform(lumen.wall.points, index.begin(), [&](const Vector3& point) { return points.add(point); });
  for (Triangle& triangle : triangles) triangle = {index[triangle[0]], index[triangle[1]], index[triangle[2]]};
  closed.opening.resize(triangles.size(), -1);
  for (int i = 0; i < std::ssize(lumen.openings); ++i) {
    const Opening& opening = lumen.openings[i];
    std::vector<Segment> outline;
    outline.reserve(opening.outline.size());
    for (const Opening::Edge& edge : opening.outline) outline.push_back({points.add(edge.from), points.add(edge.to)});
    const Vector3 shift = std::max(extensions_m[i], 0.0) * opening.normal;
    const std::vector<Loop> rim =
        extrude(loops_of(outline), triangles, [&](std::uint32_t p) { return points.add(points.points()[p] + shift); });
    closed.opening.resize(triangles.size(), -1);
    for (const Triangle& triangle : triangulate(points.points(), rim)) triangles.push_back(triangle);
    closed.opening.resize(triangles.size(), extensions_m[i] < 0 ? -1 : i);
  }
  closed.mesh.points = points.points();
  return closed;
}

}  // namespace pumice
