// Segmented images against the shapes that they were drawn from.
#include <random>

#include "tests/geometry/regions/region_facts.hpp"

namespace pumice::test {
namespace {

template <class IsFluid>
FlowGeometry image_of(const Int3& size, const Periodic& periodic, IsFluid is_fluid) {
  Mask mask(size);
  for (int z = 0; z < size[kZ]; ++z) {
    for (int y = 0; y < size[kY]; ++y) {
      for (int x = 0; x < size[kX]; ++x) mask.set({x, y, z}, is_fluid(to_vector({x, y, z})));
    }
  }
  return flow_geometry(SegmentedImage{std::move(mask), {}, periodic});
}

// The mean and the root mean square of gap(position) at the ends of the wall links.
template <class Gap>
std::array<double, 2> wall_errors(const FlowRegion& region, const Gap& gap) {
  double count = 0;
  double sum = 0;
  double squares = 0;
  for (const CutLink& link : region.links) {
    if (link.is_opening || link.part != 0) continue;
    const double error = gap(end_m(region, link));
    ++count;
    sum += error;
    squares += error * error;
  }
  return {sum / count, std::sqrt(squares / count)};
}

// Half-way walls would be 0.25 voxels out, as a root mean square, and have an area half as large again.
TEST_CASE("the walls of an imaged sphere are smooth, wherever it lies in a periodic box") {
  for (const Vector3& centre : {Vector3{{13.2, 12.7, 13.4}}, Vector3{{0.2, 25.7, 3.4}}}) {
    const auto gap = [&](const Vector3& point) {
      Vector3 offset = point - centre;
      for (double& x : offset) x = std::remainder(x, 26);
      return length(offset) - 10;
    };
    const FlowRegion region = discretise(
        image_of({26, 26, 26}, {true, true, true}, [&](const Vector3& point) { return gap(point) > 0; }), {0, kD3Q27});
    check_links(region);
    const auto [mean, rms] = wall_errors(region, gap);
    CHECK(std::abs(mean) < 0.03);
    CHECK(rms < 0.08);
    CHECK(area_m2(region.surface) == within(0.01, 400 * pi));
  }
}

TEST_CASE("an imaged pipe opens on two faces, and an extension repeats its last slice") {
  const Vector3 axis = normalised({{0.3, 0.2, 1}});
  const auto gap = [&](const Vector3& point) { return length(cross(point - Vector3{{12.1, 11.8, 0}}, axis)) - 8; };
  const FlowGeometry geometry = image_of({34, 30, 30}, {}, [&](const Vector3& point) { return gap(point) < 0; });
  REQUIRE(geometry.openings.size() == 2);
  RegionOptions options = all_open(geometry, 0);
  const FlowRegion plain = discretise(geometry, options);
  options.openings[0].extension_m = options.openings[1].extension_m = 5;
  const FlowRegion region = discretise(geometry, options);
  check_links(region);
  CHECK(plain.walls == std::vector<std::string>{"surface"});
  CHECK(region.walls == std::vector<std::string>{"surface", "extensions"});
  const auto [mean, rms] = wall_errors(region, gap);
  CHECK(std::abs(mean) < 0.03);
  CHECK(rms < 0.08);
  check_opening_areas(region);
  double added = 0;
  for (const int o : {0, 1}) {
    const Opening& section = region.openings[o].section;
    CHECK(section.area_m2 == within(0.02, 64 * pi / axis[kZ]));
    CHECK(section.centre_m[kZ] == 14.5 + 15 * section.normal[kZ]);
    added += 5 * section.area_m2;
  }
  CHECK(volume_m3(region) == volume_m3(plain) + added);
  CHECK(worst_gap(region, [](const Vector3& end, const CutLink& link) {
          return link.is_opening ? std::abs(end[kZ] - 14.5) - 20 : 0;
        }) == 0);
}

TEST_CASE("smoothing keeps a pore that is one voxel wide") {
  const FlowRegion region = discretise(
      image_of({4, 3, 3}, {true, false, false}, [](const Vector3& point) { return point[kY] == 1 && point[kZ] == 1; }),
      {});
  CHECK(worst_gap(region, [](const Vector3&, const CutLink& link) { return link.distance - 0.5; }) < 1e-4);
}

TEST_CASE("patches on one face make one opening, and dead ends and closed pores are left out") {
  // Slits along x: two run through, one ends half-way, and one touches neither end.
  const FlowGeometry geometry = image_of({12, 20, 2}, {false, false, true}, [](const Vector3& point) {
    const int slit = static_cast<int>(point[kY]) / 5;
    const bool is_open = slit < 2 || (point[kX] < 6 && (slit == 2 || point[kX] > 0));
    return is_open && static_cast<int>(point[kY]) % 5 != 4;
  });
  RegionOptions options{0, kD3Q19, Ordering::morton, {{"in", {}}, {"out", {}}}};
  for (std::size_t found = 0; found < geometry.openings.size(); ++found) {
    const BoxFace face = *geometry.openings[found].face;
    if (face.axis == kX) options.openings[face.side].found.push_back(found);
  }
  REQUIRE(options.openings[0].found.size() == 3);
  const FlowRegion region = discretise(geometry, options);
  check_links(region);
  CHECK(region.walls == std::vector<std::string>{"surface", "y-"});
  CHECK(region.cells().count() == 2 * 12 * 4 * 2);
  CHECK(region.domain.paths.count == 2);
  CHECK(region.openings[0].section.area_m2 == 16);
  CHECK(region.openings[0].section.centre_m == Vector3{{-0.5, 4, 0.5}});
  CHECK(std::ranges::count(region.openings[0].section.outline, true, &Opening::Edge::is_wall) == 8);
  REQUIRE(region.notes.size() == 1);
  CHECK(region.notes[0].starts_with("88 cells"));
  CHECK(worst_gap(region, [](const Vector3&, const CutLink& link) { return link.distance - 0.5; }) < 1e-4);

  options.openings.push_back({"blind", {options.openings[0].found.back()}});
  options.openings[0].found.pop_back();
  CHECK_REFUSED(discretise(geometry, options), "No path leads from opening 'blind'");
}

TEST_CASE("extensions of any length on any faces give consistent links") {
  std::mt19937 random(5);
  for (int trial = 0; trial < 10; ++trial) {
    const FlowGeometry geometry = image_of({9, 10, 11}, {}, [&](auto) { return random() % 12 > 0; });
    RegionOptions options{0, trial % 2 == 0 ? kD3Q19 : kD3Q27};
    for (std::size_t found = 0; found < 6; ++found) {
      if (found < 2 || random() % 2 == 0) options.openings.push_back({"", {found}, random() % 4});
    }
    check_links(discretise(geometry, options));
  }
}

TEST_CASE("noise gives consistent links") {
  std::mt19937 random(2);
  for (int trial = 0; trial < 16; ++trial) {
    const auto edge = [&] { return static_cast<int>(1 + random() % 9); };
    const Periodic periodic{trial % 2 == 1, trial / 2 % 2 == 1, trial / 4 % 2 == 1};
    const FlowGeometry geometry =
        image_of({edge(), edge(), 2 + edge()}, periodic, [&](auto) { return random() % 3 > 0; });
    check_links(discretise(geometry, {0, trial < 8 ? kD3Q19 : kD3Q27}));
  }
}

}  // namespace
}  // namespace pumice::test
