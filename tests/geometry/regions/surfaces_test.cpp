// Surfaces against the solids that they bound.
#include <random>

#include "geometry/regions/wall_mesh.hpp"
#include "platform/threads.hpp"
#include "tests/geometry/regions/region_facts.hpp"
#include "tests/support/files.hpp"

namespace pumice::test {
namespace {

using Frame = std::array<Vector3, 3>;

constexpr Frame kGrid{{{{1, 0, 0}}, {{0, 1, 0}}, {{0, 0, 1}}}};

Frame frame_around(const Vector3& direction) {
  const auto [first, second] = tangents(normalised(direction));
  return {first, second, normalised(direction)};
}

// The sides of a prism along the frame's last axis, over an anticlockwise convex polygon. Its ends are open unless
// `closed`.
void add_prism(Mesh& mesh, const Frame& frame, const std::vector<std::array<double, 2>>& polygon, double from,
               double to, bool closed) {
  const auto first = static_cast<std::uint32_t>(mesh.points.size());
  for (const auto& [x, y] : polygon) {
    for (const double z : {from, to}) mesh.points.push_back(x * frame[0] + y * frame[1] + z * frame[2]);
  }
  for (std::uint32_t i = 0; i < polygon.size(); ++i) {
    const std::uint32_t here = first + 2 * i;
    const std::uint32_t next = i + 1 < polygon.size() ? here + 2 : first;
    add_quad(mesh, {here, next, next + 1, here + 1});
    if (closed && here != first && next != first) {
      mesh.triangles.insert(mesh.triangles.end(), {{first, next, here}, {first + 1, here + 1, next + 1}});
    }
  }
}

void add_block(Mesh& mesh, const Frame& frame, const Vector3& low, const Vector3& high, bool closed = true) {
  add_prism(mesh, frame, {{low[0], low[1]}, {high[0], low[1]}, {high[0], high[1]}, {low[0], high[1]}}, low[2], high[2],
            closed);
}

Mesh tube(const Frame& frame, double radius, double length, int sides, bool closed) {
  std::vector<std::array<double, 2>> polygon(sides);
  for (int i = 0; i < sides; ++i) {
    polygon[i] = {radius * std::cos(2 * pi * i / sides), radius * std::sin(2 * pi * i / sides)};
  }
  Mesh mesh;
  add_prism(mesh, frame, polygon, 0, length, closed);
  return mesh;
}

// Signed, to the nearest face's plane.
double block_gap(const Vector3& point, const Frame& frame, const Vector3& low, const Vector3& high) {
  double gap = -1e9;
  for (const Axis a : kAxes) gap = std::max({gap, low[a] - dot(point, frame[a]), dot(point, frame[a]) - high[a]});
  return gap;
}

FlowRegion closed_region(Mesh mesh, int directions = kD3Q27) {
  return discretise(flow_geometry(Lumen{std::move(mesh), {}, {}}), {1, directions});
}

bool same_links(const FlowRegion& a, const FlowRegion& b) {
  return a.mask == b.mask && std::ranges::equal(a.links, b.links, {}, &CutLink::distance, &CutLink::distance);
}

TEST_CASE("a tilted tube gives a pipe, whether it is open, capped or inside out, on any number of threads") {
  const Frame frame = frame_around({{1, -2, 0.7}});
  Mesh mesh = tube(frame, 10, 30, 720, false);
  const auto region_of = [&](const Mesh& surface) {
    const FlowGeometry geometry = flow_geometry(find_lumen(surface));
    REQUIRE(geometry.openings.size() == 2);
    CHECK(geometry.volume_m3 == within(1e-4, pi * 100 * 30));
    return discretise(geometry, all_open(geometry, 1, kD3Q27));
  };
  const FlowRegion region = region_of(mesh);
  check_links(region);
  CHECK(region.cells().linking().thin_walls == nullptr);
  CHECK(region.walls == std::vector<std::string>{"surface", "extensions"});
  CHECK(volume_m3(region) == within(0.005, pi * 100 * 46));
  CHECK(area_m2(region.surface) == within(1e-4, pi * 20 * 30));
  CHECK(worst_gap(region, [&](const Vector3& end, const CutLink& link) {
          const double from_middle = std::abs(dot(end, frame[2]) - 15);
          if (link.is_opening) return from_middle - 23;
          const bool is_right_wall = std::abs(from_middle - 15) < 1e-4 || (link.part == 1) == (from_middle > 15);
          return is_right_wall ? length(cross(end, frame[2])) - 10 : 1;
        }) < 2e-4);  // the polygon lies up to 1e-4 inside the circle
  check_opening_areas(region);

  CHECK(region_of(tube(frame, 10, 30, 720, true)).mask == region.mask);
  const int threads = thread_count();
  set_thread_count(threads == 1 ? 3 : 1);
  CHECK(same_links(region_of(mesh), region));
  set_thread_count(threads);
  for (Triangle& triangle : mesh.triangles) std::swap(triangle[0], triangle[1]);
  CHECK(region_of(mesh).mask == region.mask);
}

TEST_CASE("faces, edges and points on the lattice's lines do no harm") {
  for (const double shift : {0.0, 0.5}) {
    const Vector3 low{{shift, shift - 2, shift}};
    const Vector3 high = low + Vector3{{6, 6, 6}};
    Mesh cube;
    add_block(cube, kGrid, low, high);
    for (const Mesh& mesh : {cube, refined(cube, 1)}) {
      const FlowRegion region = closed_region(mesh);
      check_links(region);
      CHECK(region.cells().count() == 216);
      CHECK(worst_gap(region, [&](const Vector3& end, auto) { return block_gap(end, kGrid, low, high); }) < 1e-4);
    }
  }
}

TEST_CASE("blocks that overlap are one fluid") {
  std::mt19937 random(3);
  std::normal_distribution<double> normal;
  const Vector3 high{{9, 4, 6}};
  for (int trial = 0; trial < 8; ++trial) {
    const Frame frame = frame_around({{normal(random), normal(random), normal(random)}});
    Mesh mesh;
    add_block(mesh, kGrid, -1 * high, high);
    add_block(mesh, frame, -1 * high, high);
    const FlowRegion region = closed_region(mesh);
    check_links(region);
    CHECK(region.domain.paths.count == 1);
    CHECK(worst_gap(region, [&](const Vector3& end, const CutLink&) {
            return std::min(block_gap(end, kGrid, -1 * high, high), block_gap(end, frame, -1 * high, high));
          }) < 1e-4);
  }
}

TEST_CASE("tetrahedra with their corners on cells' centres fill the cells inside them") {
  std::mt19937 random(4);
  for (int trial = 0; trial < 30; ++trial) {
    Mesh mesh;
    add_block(mesh, kGrid, {{-3, 0, 0}}, {{-1, 2, 2}});
    const std::size_t first = mesh.triangles.size();
    while (mesh.triangles.size() < first + 12) {
      const auto p = static_cast<std::uint32_t>(mesh.points.size());
      const auto coordinate = [&] { return 0.5 + static_cast<double>(random() % 12); };
      for (int corner = 0; corner < 4; ++corner) mesh.points.push_back({{coordinate(), coordinate(), coordinate()}});
      if (dot(mesh.area_vector({p, p + 1, p + 2}), mesh.points[p + 3] - mesh.points[p]) >= 0) continue;
      mesh.triangles.insert(mesh.triangles.end(),
                            {{p, p + 1, p + 2}, {p, p + 3, p + 1}, {p + 1, p + 3, p + 2}, {p + 2, p + 3, p}});
    }
    const auto gap = [&](const Vector3& point, auto...) {
      double nearest = block_gap(point, kGrid, {{-3, 0, 0}}, {{-1, 2, 2}});
      for (std::size_t solid = first; solid < mesh.triangles.size(); solid += 4) {
        double outside = -1e9;
        for (const Triangle& t : std::span(mesh.triangles).subspan(solid, 4)) {
          outside = std::max(outside, dot(point - mesh.points[t[0]], normalised(mesh.area_vector(t))));
        }
        nearest = std::min(nearest, outside);
      }
      return nearest;
    };
    const FlowRegion region = closed_region(mesh);
    check_links(region);
    CHECK(worst_gap(region, gap) < 1e-4);
    const Int3& box = region.mask.size();
    int wrong = 0;
    for (int v = 0; v < box[kX] * box[kY] * box[kZ]; ++v) {
      const Int3 voxel{v % box[kX], v / box[kX] % box[kY], v / box[kX] / box[kY]};
      const double outside = gap(region.placement.position_m(to_vector(voxel)));
      wrong += std::abs(outside) > 1e-9 && region.mask.fluid(voxel) != (outside < 0) ? 1 : 0;
    }
    CHECK(wrong == 0);
  }
}

TEST_CASE("no link passes through a wall thinner than a cell, and what it seals off is dropped") {
  for (const Frame& frame : {kGrid, frame_around({{1, 1, 0}}), frame_around({{3, 1, 2}})}) {
    for (const double thickness : {0.2, 0.0}) {
      const auto side = [&](const FlowRegion& region, const Int3& voxel) {
        return dot(region.placement.position_m(to_vector(voxel)), frame[0]) > 0.1;
      };
      Mesh duct;
      add_block(duct, frame, {{-6, 0, 0}}, {{0.1, 6, 9}}, false);
      Mesh both;
      add_block(both, frame, {{-6, 0, 0}}, {{0.1, 6, 9}});
      add_block(both, frame, {{0.1 + thickness, 0, 0}}, {{6, 6, 9}});
      const FlowRegion region = closed_region(both);
      check_links(region);
      int leaks = 0;
      for (CellIndex cell = 0; cell < region.cells().count(); ++cell) {
        const Int3 voxel = region.cells().voxel_at(cell);
        for (int q = 1; q < kD3Q27; ++q) {
          const bool crosses = side(region, voxel) != side(region, neighbour_of(voxel, q));
          leaks += crosses && is_linked(region.cells(), voxel, q, {}) ? 1 : 0;
        }
      }
      CHECK(leaks == 0);
      CHECK(worst_gap(region, [&](const Vector3& end, const CutLink& link) {
              const bool is_beyond = side(region, region.cells().voxel_at(link.cell));
              return is_beyond ? block_gap(end, frame, {{0.1 + thickness, 0, 0}}, {{6, 6, 9}})
                               : block_gap(end, frame, {{-6, 0, 0}}, {{0.1, 6, 9}});
            }) < 1e-4);

      Lumen lumen = find_lumen(duct);
      const FlowGeometry alone = flow_geometry(lumen);
      add_block(lumen.wall, frame, {{0.1 + thickness, 0, 0}}, {{6, 6, 9}});
      const FlowRegion sealed = discretise(flow_geometry(lumen), all_open(alone, 1));
      check_links(sealed);
      CHECK(sealed.cells().count() == discretise(alone, all_open(alone, 1)).cells().count());
      CHECK(sealed.notes.size() == alone.notes.size() + 1);
    }
  }
}

TEST_CASE("a link that grazes a round solid stays whole") {
  Mesh mesh = tube(frame_around({{1, 2, 9}}), 8, 20, 90, true);
  for (Triangle& triangle : mesh.triangles) std::swap(triangle[0], triangle[1]);
  add_block(mesh, kGrid, {{-12, -12, 4}}, {{14, 16, 16}});
  const FlowRegion region = closed_region(mesh);
  check_links(region);
  int between_cells = 0;
  for (const CutLink& link : region.links) {
    const Int3 voxel = region.cells().voxel_at(link.cell);
    between_cells += region.cells().contains(neighbour_of(voxel, link.direction)) ? 1 : 0;
  }
  CHECK(between_cells == 0);
}

TEST_CASE("an extension stops short of other fluid, or is refused if its length was asked for") {
  Lumen lumen = find_lumen(tube(kGrid, 4, 10, 32, false));
  add_block(lumen.wall, kGrid, {{-9, -9, 13}}, {{9, 9, 15}});
  const FlowGeometry geometry = flow_geometry(lumen);
  const int top = geometry.openings[0].section.normal[kZ] > 0 ? 0 : 1;
  RegionOptions options = all_open(geometry, 1);
  const FlowRegion region = discretise(geometry, options);
  CHECK(region.openings[top].extension_m >= 1.5);
  CHECK(region.openings[top].extension_m <= 2.5);
  CHECK(region.openings[1 - top].extension_m == 8);
  options.openings[top] = {"top", options.openings[top].found, 8};
  CHECK_REFUSED(discretise(geometry, options), "opening 'top' is 8 m long, and runs into another part");
}

TEST_CASE("an opening that is not used is part of the wall") {
  const FlowGeometry geometry = flow_geometry(find_lumen(tube(kGrid, 6, 10, 360, false)));
  const FlowRegion region = discretise(geometry, {1, kD3Q19, Ordering::morton, {{"only", {1}, 0}}});
  check_links(region);
  CHECK(region.walls == std::vector<std::string>{"surface"});
  CHECK(area_m2(region.surface) == within(1e-4, pi * (12 * 10 + 36)));
}

TEST_CASE("a surface in the wrong unit is refused with its size") {
  const FlowGeometry geometry = flow_geometry(find_lumen(tube(kGrid, 3, 50, 32, false)));
  CHECK_REFUSED(discretise(geometry, all_open(geometry, 1e-4)), "measures 6 m x 6 m x 50 m");
}

TEST_CASE("real vessels keep their volume and the area of their openings" * doctest::skip(data_missing())) {
  for (const auto& [file, unit_m, spacing_m] : {std::tuple{"carotid_bifurcation_capped.stl", 1e-3, 2e-4},
                                                {"aneurysm_leaky_caps.stl", 1, 4e-4},
                                                {"fda_nozzle.stl", 1, 6e-4}}) {
    CAPTURE(std::string(file));
    const FlowGeometry geometry = flow_geometry(find_lumen(read_mesh(data_folder() / "vessels" / file, unit_m)));
    const FlowRegion region = discretise(geometry, all_open(geometry, spacing_m));
    check_links(region);
    CHECK(region.domain.paths.count == 1);
    check_opening_areas(region);
    double extensions_m3 = 0;
    for (const auto& [section, extension_m] : region.openings) {
      CHECK(extension_m == 8 * spacing_m);
      extensions_m3 += extension_m * section.area_m2;
    }
    if (unit_m != 1) CHECK(volume_m3(region) - extensions_m3 == within(0.001, 1473.66e-9));
    CHECK(volume_m3(region) - extensions_m3 == within(0.02, geometry.volume_m3));
  }
}

}  // namespace
}  // namespace pumice::test
