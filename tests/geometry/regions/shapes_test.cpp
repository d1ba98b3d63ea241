// Generated shapes against their formulas.
#include <random>

#include "tests/geometry/regions/region_facts.hpp"

namespace pumice::test {
namespace {

TEST_CASE("a tilted pipe has its volume, its wall distances and the area of its openings") {
  std::mt19937 random(1);
  std::normal_distribution<double> normal;
  for (const int directions : {kD3Q19, kD3Q27, kD3Q19}) {
    const Vector3 axis = normalised({{normal(random), normal(random), normal(random)}});
    const FlowGeometry geometry = flow_geometry(PipeShape{0.02, 0.03, 5 * axis});
    RegionOptions options = all_open(geometry, 0.001, directions);
    options.openings[1].extension_m = 0.01;
    const FlowRegion region = discretise(geometry, options);
    check_links(region);
    CHECK(region.walls == std::vector<std::string>{"pipe", "extensions"});
    CHECK(volume_m3(region) == within(0.005, pi * 1e-4 * 0.048));
    CHECK(worst_gap(region, [&](const Vector3& end, const CutLink& link) {
            const double along = dot(end, axis);
            if (link.is_opening) return along - (link.part == 0 ? -0.008 : 0.04);
            return (link.part == 1) == (along < 0 || along > 0.03) ? length(end - along * axis) - 0.01 : 1;
          }) < 1e-6);
    check_opening_areas(region);
    for (const int o : {0, 1}) {
      CHECK(region.openings[o].section.area_m2 == within(1e-12, pi * 1e-4));
      CHECK(dot(region.openings[o].section.normal, axis) == within(1e-12, 2 * o - 1));
    }
    CHECK(area_m2(region.surface) == within(0.001, pi * 0.02 * 0.03));
  }
}

TEST_CASE("a pipe's ends are walls unless they are open or periodic") {
  const FlowRegion closed = discretise(flow_geometry(PipeShape{10, 12, {{1, 2, 3}}}), {1});
  CHECK(enclosed_m3(closed.surface) == within(0.003, pi * 25 * 12));
  CHECK(closed.walls == std::vector<std::string>{"pipe"});

  const FlowRegion periodic = discretise(flow_geometry(PipeShape{10, 3, {{0, -1, 0}}, true}), {1});
  check_links(periodic);
  CHECK(periodic.cells().box() == Int3{10, 3, 10});
  CHECK(worst_gap(periodic, [](const Vector3& end, const CutLink&) { return std::hypot(end[kX], end[kZ]) - 5; }) <
        1e-6);
  CHECK_REFUSED(flow_geometry(PipeShape{10, 3, {{1, 1, 0}}, true}), "along x, y or z");
}

TEST_CASE("a sphere repeats across periodic faces") {
  const Vector3 centre{{1.3, 23.1, -40.4}};
  const FlowRegion region =
      discretise(flow_geometry(BoxShape{{{24, 24, 24}}, {true, true, true}, {{centre, 18}}}), {1, kD3Q27});
  check_links(region);
  CHECK(region.domain.paths.count == 1);
  CHECK(24 * 24 * 24 - volume_m3(region) == within(0.01, pi / 6 * 18 * 18 * 18));
  CHECK(worst_gap(region, [&](const Vector3& end, const CutLink&) {
          Vector3 offset = end - centre;
          for (double& x : offset) x = std::remainder(x, 24);
          return length(offset) - 9;
        }) < 1e-6);
  CHECK(area_m2(region.surface) == within(0.005, pi * 18 * 18));
}

TEST_CASE("a cell on a body's wall is solid, and the links to it have their full length") {
  const Vector3 centre{{8.5, 8.5, 8.5}};
  const FlowRegion region =
      discretise(flow_geometry(BoxShape{{{17, 17, 17}}, {true, true, true}, {{centre, 10}}}), {1});
  CHECK(17 * 17 * 17 - region.cells().count() == 515);  // the points of Z^3 within 5 of the origin
  CHECK(worst_gap(region, [&](const Vector3& end, const CutLink&) { return length(end - centre) - 5; }) < 1e-6);
  CHECK(enclosed_m3(region.surface) == within(0.01, -pi / 6 * 1000));
}

TEST_CASE("a cavity's side walls take the edges, and no face's links carry mass when it slides") {
  const FlowRegion region = discretise(flow_geometry(BoxShape{{{0.6, 0.5, 0.7}}}), {0.1, kD3Q27});
  check_links(region);
  REQUIRE(region.walls == std::vector<std::string>{"x-", "x+", "y-", "y+", "z-", "z+"});
  CHECK(enclosed_m3(region.surface) == within(1e-12, 0.6 * 0.5 * 0.7));
  for (int wall = 0; wall < 6; ++wall) {
    const Vector3 area = area_vector_m2(region, false, wall);
    CHECK(std::hypot(area[(wall / 2 + 1) % 3], area[(wall / 2 + 2) % 3]) < 1e-14);
  }
  for (const CutLink& link : region.links) {
    const Int3 ahead = neighbour_of(region.cells().voxel_at(link.cell), link.direction);
    REQUIRE(link.distance == 0.5);
    REQUIRE((link.part == 3) == (ahead[kY] == 5 && ahead[kX] >= 0 && ahead[kX] < 6 && ahead[kZ] >= 0 && ahead[kZ] < 7));
  }
}

TEST_CASE("a channel one cell thick holds a cylinder, and its walls take the edges of its openings") {
  const FlowGeometry geometry =
      flow_geometry(BoxShape{{{2.2, 0.41, 0.01}}, {false, false, true}, {{{{0.2, 0.2, 0}}, 0.1, kZ}}});
  const FlowRegion region = discretise(geometry, {0.01, kD3Q19, Ordering::morton, {{"out", {1}, 0.05}, {"in", {0}}}});
  check_links(region);
  REQUIRE(region.walls == std::vector<std::string>{"cylinder", "y-", "y+", "extensions"});
  CHECK(region.cells().box() == Int3{225, 41, 1});
  CHECK(worst_gap(region, [](const Vector3& end, const CutLink& link) {
          const double from_side = 0.205 - std::abs(end[kY] - 0.205);
          if (link.is_opening) return from_side < 1e-6 ? 1 : end[kX] - (link.part == 0 ? 2.25 : 0);
          if (link.part == 0) return std::hypot(end[kX] - 0.2, end[kY] - 0.2) - 0.05;
          return (link.part == 3 ? end[kX] > 2.199 : end[kX] < 2.201) ? from_side : 1;
        }) < 1e-6);
  for (const Opening::Edge& edge : region.openings[1].section.outline) {
    CHECK(edge.is_wall == (edge.from[kY] == edge.to[kY]));
  }
  CHECK(area_m2(region.surface) == within(1e-4, (2 * 2.2 + pi * 0.1) * 0.01));
  CHECK(enclosed_m3(region.surface) == within(1e-4, (2.2 * 0.41 - 2 * pi * 0.05 * 0.05) * 0.01 / 3));
}

TEST_CASE("extensions on faces that meet leave the corner solid") {
  const FlowRegion region = discretise(flow_geometry(BoxShape{{{6, 6, 6}}}),
                                       {1, kD3Q27, Ordering::hilbert, {{"in", {0}, 3}, {"out", {2}, 2}}});
  check_links(region);
  CHECK(region.cells().count() == 6 * 6 * (6 + 3 + 2));
  CHECK(length(region.placement.origin_m - Vector3{{-2.5, -1.5, 0.5}}) == 0);
}

TEST_CASE("a periodic box has no links") {
  const FlowRegion region = discretise(flow_geometry(BoxShape{{{9, 8, 2}}, {true, true, true}}), {1, kD3Q27});
  CHECK(region.cells().count() == 144);
  CHECK(region.links.empty());
  CHECK(region.walls.empty());
}

TEST_CASE("shapes that do not suit the spacing are refused with one that does") {
  CHECK_REFUSED(discretise(flow_geometry(BoxShape{{{2.5, 0.41, 0.41}}}), {0.02}), "A spacing of 10 mm fits");
  const FlowGeometry pipe = flow_geometry(PipeShape{0.002, 0.01});
  CHECK_REFUSED(discretise(pipe, all_open(pipe, 0.001)), "A spacing of 0.63 mm or less");
  CHECK(discretise(pipe, all_open(pipe, 0.00063)).openings.size() == 2);
  CHECK_REFUSED(discretise(pipe, all_open(pipe, 1e-7)), "TB of memory");
  CHECK_REFUSED(discretise(pipe, {1e-4, kD3Q19, Ordering::morton, {{"a", {0}}, {"b", {0}}}}), "same as opening 'a'");
  const FlowGeometry blocked = flow_geometry(BoxShape{{{8, 8, 8}}, {}, {{{{1, 4, 4}}, 4}}});
  CHECK_REFUSED(discretise(blocked, all_open(blocked, 1)), "cuts through opening '0'");
  CHECK_REFUSED(discretise(blocked, {4}), "A spacing of 1.98 m or less");
}

}  // namespace
}  // namespace pumice::test
