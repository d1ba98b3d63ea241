// Parts a mended surface into wall and flat openings, and closes it again.
#include "geometry/surfaces/lumen.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "geometry/surfaces/ends.hpp"
#include "geometry/surfaces/points.hpp"
#include "platform/errors.hpp"

namespace pumice {
namespace {

// A rim that is flat within this share of its hydraulic diameter is moved into its plane.
constexpr double kFlatRim = 1e-3;
constexpr double kRaggedRim = 0.4;  // of its diameter: the most by which a rim may leave its plane

// Adds a wall from a rim to its points' images, and returns the loops of those.
template <class Image>
std::vector<Loop> extrude(std::vector<Segment> rim, std::vector<Triangle>& triangles, const Image& image_of) {
  for (Segment& segment : rim) {
    const auto [a, b] = segment;
    segment = {image_of(a), image_of(b)};
    for (const Triangle& t : {Triangle{a, b, segment.to}, Triangle{a, segment.to, segment.from}}) {
      if (!is_collapsed(t)) triangles.push_back(t);
    }
  }
  return loops_of(std::move(rim));
}

// For a point in the outline's plane.
bool lies_within(const Mesh& mesh, std::span<const Segment> outline, const Vector3& normal, const Vector3& point) {
  double angle = 0;
  for (const auto [from, to] : outline) {
    const Vector3 a = mesh.points[from] - point;
    const Vector3 b = mesh.points[to] - point;
    angle += std::atan2(dot(cross(a, b), normal), dot(a, b));
  }
  return angle > std::numbers::pi;
}

// What ends flush with an opening, such as the core of an annulus, takes its part out of it.
void add_cores(const Shells& shells, std::span<const std::uint32_t> bodies_and_lids, std::vector<std::uint32_t>& end) {
  const Mesh& mesh = shells.mesh;
  const std::vector<Loop> rim = boundary_of(mesh, end);
  const std::vector<Segment> outline = segments_of(rim);
  const Section section = section_of(mesh.points, rim);
  const double tolerance = kFlatRim * section.hydraulic_diameter();
  const auto height = [&](std::uint32_t p) { return dot(mesh.points[p] - section.centre, section.normal); };
  const auto is_within = [&](const Vector3& point) {
    return length(point - section.centre) < section.extent && lies_within(mesh, outline, section.normal, point);
  };
  std::ranges::sort(end);
  std::vector<std::uint32_t> others;
  std::ranges::set_difference(bodies_and_lids, end, std::back_inserter(others));
  for (const std::uint32_t t : others) {
    const auto [a, b, c] = mesh.triangles[t];
    const auto [low, high] = std::ranges::minmax({a, b, c}, {}, height);
    if (height(low) > tolerance || height(high) < -tolerance) continue;
    if (height(low) > -tolerance && height(high) < tolerance) {
      if (is_within(1.0 / 3 * (mesh.points[a] + mesh.points[b] + mesh.points[c]))) end.push_back(t);
    } else if (height(high) > tolerance && height(low) <= 0 && shells.shells[shells.shell_of[t]].is_body) {
      const double share = height(low) / (height(low) - height(high));
      if (!is_within(mesh.points[low] + share * (mesh.points[high] - mesh.points[low]))) continue;
      throw InputError(fmt::format(
          "A body within the surface sticks out through the opening at {}. Cut it off in the plane of that opening.",
          place_text(section.centre)));
    }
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
  if (high - low > kRaggedRim * diameter) {
    throw InputError(fmt::format(
        "The surface has a gap at {} that is too large to mend and too far from flat to be an opening. Close it, or "
        "cut the surface there with a plane.",
        place_text(fit.centre)));
  }
  const double tolerance = kFlatRim * fit.hydraulic_diameter();
  const double level = high - low > tolerance ? high : 0;
  // Points that lie behind one another share an image.
  std::vector<Segment> segments = segments_of(rim);
  std::ranges::sort(segments, {}, [&](const Segment& s) { return std::pair(-height(s.from), s.from); });
  std::map<std::uint32_t, std::uint32_t> image_of;
  std::multimap<double, std::uint32_t> images;
  const Vector3 across = normalised(tangents(fit.normal)[0] + std::numbers::phi * tangents(fit.normal)[1]);
  const double same = 0.01 * tolerance;
  for (const auto [p, next] : segments) {
    const double rise = level - height(p);
    const Vector3 image = points[p] + rise * fit.normal;
    const double key = dot(image, across);
    const auto last = images.upper_bound(key + same);
    const auto twin = std::find_if(images.lower_bound(key - same), last,
                                   [&](const auto& other) { return length(points[other.second] - image) < same; });
    if (twin != last) {
      image_of.emplace(p, twin->second);
      continue;
    }
    image_of[p] = rise > tolerance ? points.size() : p;
    if (rise > tolerance) points.push_back(image);
    if (std::abs(rise) > 1e-9 * tolerance) points[image_of[p]] = image;
    images.emplace(key, image_of[p]);
  }
  rim = extrude(segments, lumen.wall.triangles, [&](std::uint32_t p) { return image_of.at(p); });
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
  for (const auto [from, to] : segments_of(rim)) opening.outline.push_back({points[from], points[to], true});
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
  std::vector<std::uint32_t> bodies_and_lids;
  for (std::uint32_t t = 0; t < is_wall.size(); ++t) {
    is_wall[t] = keep[shells.shell_of[t]];
    if (t >= shells.first_lid || shells.shells[shells.shell_of[t]].is_body) bodies_and_lids.push_back(t);
  }
  for (std::vector<std::uint32_t>& end : ends) {
    add_cores(shells, bodies_and_lids, end);
    std::erase_if(end, [&](std::uint32_t t) { return !is_wall[t]; });
    for (const std::uint32_t t : end) is_wall[t] = false;
  }
  for (std::uint32_t t = 0; t < is_wall.size(); ++t) {
    if (is_wall[t]) lumen.wall.triangles.push_back(shells.mesh.triangles[t]);
  }
  note_holes(shells, is_wall, lumen.notes);

  std::vector<std::vector<Loop>> rims;
  for (const std::vector<std::uint32_t>& end : ends) {
    std::vector<Loop> rim = boundary_of(shells.mesh, end);
    if (!rim.empty()) rim = flattened(rim, lumen);
    if (!rim.empty()) rims.push_back(rim);
  }
  for (const std::vector<Loop>& rim : rims) lumen.openings.push_back(opening_of(lumen.wall.points, rim));
  sort_openings(lumen.openings);
  merge_equal_points(lumen.wall);
  drop_collapsed(lumen.wall);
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
        extrude(outline, triangles, [&](std::uint32_t p) { return points.add(points.points()[p] + shift); });
    closed.opening.resize(triangles.size(), -1);
    for (const Triangle& triangle : triangulate(points.points(), rim)) triangles.push_back(triangle);
    closed.opening.resize(triangles.size(), extensions_m[i] < 0 ? -1 : i);
  }
  closed.mesh.points = points.points();
  return closed;
}

}  // namespace pumice
