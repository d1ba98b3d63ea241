// Lists of spheres and overlapping bodies, in boxes and tubes.
#include <random>

#include "geometry/readers/sphere_list.hpp"
#include "geometry/regions/bed_voxels.hpp"
#include "geometry/regions/cut_links.hpp"
#include "geometry/shapes.hpp"
#include "tests/geometry/regions/region_facts.hpp"
#include "tests/solver/text_files.hpp"
#include "tests/support/files.hpp"
#include "tests/support/meshes.hpp"

namespace pumice::test {
namespace {

constexpr Periodic kAll{true, true, true};

Corners cube(double low, double high) { return {Vector3{{low, low, low}}, Vector3{{high, high, high}}}; }

double porosity(const Mask& mask) {
  return static_cast<double>(mask.fluid_count()) / static_cast<double>(voxel_count(mask.size()));
}

// The distance to the nearest sphere or image of one, which is negative inside.
double gap(const std::vector<Sphere>& spheres, const Vector3& point, double period) {
  double least = period;
  for (const Sphere& sphere : spheres) {
    Vector3 offset = point - sphere.centre;
    for (double& along : offset) along = std::remainder(along, period);
    least = std::min(least, length(offset) - sphere.radius);
  }
  return least;
}

FlowRegion region_of(const BedShape& bed, double spacing_m, int directions = kD3Q19) {
  const FlowGeometry geometry = flow_geometry(bed);
  FlowRegion region = discretise(geometry, all_open(geometry, spacing_m, directions));
  check_links(region);
  return region;
}

// Links between two pores that no path through faces joins end half-way, and are left out.
double worst_periodic_gap(const Cells& cells, std::span<const CutLink> links, const std::vector<Sphere>& spheres) {
  double worst = 0;
  for (const CutLink& link : links) {
    const Int3 voxel = cells.voxel_at(link.cell);
    if (gap(spheres, to_vector(voxel) + step_of(link), cells.box()[kX]) > 0) continue;
    worst = std::max(worst, std::abs(gap(spheres, to_vector(voxel) + link.distance * step_of(link), cells.box()[kX])));
  }
  return worst;
}

TEST_CASE("spheres of many sizes wrap around a periodic box, and every link ends on one") {
  for (const unsigned seed : {1, 2, 3}) {
    std::mt19937 random(seed);
    std::uniform_real_distribution<double> share;
    std::vector<Sphere> spheres(std::size_t{20} * seed);
    for (Sphere& sphere : spheres) {
      for (double& along : sphere.centre) along = 22 * share(random) - 0.5;
      sphere.radius = 1 + 6 * std::pow(share(random), 2 * seed);
    }
    const BedShape bed = bed_in_box({spheres}, {cube(-0.5, 21.5), kAll}, 1);
    const FlowRegion region = region_of(bed, 1, seed == 2 ? kD3Q27 : kD3Q19);
    const Mask mask = bed_voxels(bed, 1).mask;
    CHECK(region.cells().count() == PoreSpace(mask, Boundaries::periodic, Ordering::morton).connected_count(kX));
    int wrong = 0;
    for (int i = 0; i < 22 * 22 * 22; ++i) {
      const Int3 voxel{i % 22, i / 22 % 22, i / 22 / 22};
      if (mask.fluid(voxel) != (gap(spheres, to_vector(voxel), 22) > 0)) ++wrong;
    }
    CHECK(wrong == 0);
    CHECK(worst_periodic_gap(region.cells(), region.links, spheres) < 1e-6);
  }
}

TEST_CASE("generated packs have true walls too, and a sealed face lies half a link out") {
  for (const bool is_array : {true, false}) {
    std::vector<Sphere> spheres;
    const Mask mask =
        is_array ? sphere_array(SphereLattice::fcc, 0.7, 20, &spheres) : random_pack({20, 20, 20}, 3, 0.4, 7, &spheres);
    const Cells cells(mask, Ordering::morton);
    CHECK(worst_periodic_gap(cells, cut_links(cells, kAll, pack_query(spheres, mask.size(), kAll)), spheres) < 1e-6);
    float farthest = 0;
    for (const CutLink& link : cut_links(cells, {}, pack_query(spheres, mask.size(), {}))) {
      const Int3 ahead = neighbour_of(cells.voxel_at(link.cell), link.direction);
      if (wrapped(ahead, mask.size()) != ahead) farthest = std::max(farthest, link.distance);
    }
    CHECK(farthest == 0.5F);
  }
}

TEST_CASE("overlapping bodies are one solid, whichever way they face, and wrap as spheres do") {
  const std::vector<Sphere> spheres{{{{1, 9, 18}}, 6}, {{{6, 10, 15}}, 5}, {{{6.5, 10, 15}}, 2}, {{{14, 3, 6}}, 4}};
  Mesh surface;
  for (const Sphere& sphere : spheres) {
    Mesh body = sphere_mesh(sphere.centre, sphere.radius, 48);
    if (sphere.radius == 5) std::ranges::for_each(body.triangles, [](Triangle& t) { std::swap(t[0], t[1]); });
    surface = joined(surface, body);
  }
  const BedShape bed = bed_in_box(bodies_of(surface), {cube(-0.5, 19.5), kAll}, 1);
  CHECK(bed.sauter_diameter_m == within(0.005, 2.0 * (216 + 125 + 8 + 64) / (36 + 25 + 4 + 16)));
  const FlowRegion region = region_of(bed, 1);
  CHECK(worst_periodic_gap(region.cells(), region.links, spheres) < 0.01);
}

TEST_CASE("a body thinner than a cell is still a wall") {
  const Mesh disc = tube_mesh({{5, 5, 4.6}}, {{5, 5, 4.8}}, 20, true);
  const Mesh surface = joined(disc, sphere_mesh({{40, 5, 5}}, 34));
  const BedVoxels voxels = bed_voxels(bed_in_box(bodies_of(surface), {cube(0, 10)}, 1), 1);
  const PoreSpace pores(voxels.mask, Boundaries::sealed, Ordering::morton);
  CHECK(pores.path_count(kZ) == 0);
  CHECK(pores.path_count(kY) == 2);
}

TEST_CASE("a tube has its entry and exit lengths, two openings and a true wall") {
  const std::vector<Sphere> spheres{{{{3, 20, 7}}, 4}, {{{-1, 26, 7}}, 4}};
  const BedShape bed = bed_in_tube({spheres}, {.axis = kY, .diameter_m = 13, .entry_m = 5, .exit_m = 9}, 0.5);
  const FlowRegion region = region_of(bed, 0.5);
  CHECK(length(region.openings.at(0).section.centre_m - Vector3{{1, 11, 7}}) < 1e-9);
  CHECK(length(region.openings.at(1).section.centre_m - Vector3{{1, 39, 7}}) < 1e-9);
  check_opening_areas(region);
  CHECK(worst_gap(region, [&](const Vector3& end, const CutLink& link) {
          if (link.is_opening) return end[kY] - (link.part == 0 ? 11 : 39);
          return link.part == 0 ? gap(spheres, end, 1e3) : std::hypot(end[kX] - 1, end[kZ] - 7) - 6.5;
        }) < 1e-5);
}

TEST_CASE("the Finney pack is cut by its box, and not wrapped into it" * doctest::skip(data_missing())) {
  SphereList list = read_spheres({.path = data_folder() / "porous/finney_pack_centres.txt", .radius_m = 1});
  CHECK(list.spheres.size() == 4021);
  const BedShape bed = bed_in_box({list.spheres}, {cube(-10, 10), kAll}, 0.125);
  CHECK(porosity(bed_voxels(bed, 0.125).mask) == within(0.005, 0.3625));
  // The same if the list has only the spheres that reach into the box.
  CHECK(porosity(bed_voxels(bed_in_box(bed.particles, {cube(-10, 10), kAll}, 0.125), 0.125).mask) ==
        within(0.005, 0.3625));
}

TEST_CASE("a list reads the same from a spreadsheet, from ParaView and from a dump") {
  const ScratchFolder folder;
  const std::string frame =
      "ITEM: TIMESTEP\n10\nITEM: NUMBER OF ATOMS\n2\nITEM: BOX BOUNDS pp pp ff\n0 10\n0 10\n2 12\n";
  const std::string first_frame = frame + "ITEM: ATOMS id x y z radius\n1 0 0 0 1\n2 9 9 9 1\n";
  const auto read = [&](const std::string& text, std::vector<std::string> columns = {}) {
    return read_spheres({write_text(folder / "pack.txt", text), 1e-3, std::move(columns)});
  };
  for (const SphereList& list :
       {read("x,y,z,r\n1,2,3,0.5\n4,5,6,1.5\n"),
        read("No;Diameter (um);X [mm];Y [mm];Z [mm]\r\n1;1000;1,0;2;3\r\n2;3000;4;5;6"),
        read("\"radius\",\"v:0\",\"Points:0\",\"Points:1\",\"Points:2\"\n0.5,9,1,2,3\n1.5,9,4,5,6\n"),
        read("7 1 2 3 1\n8 4 5 6 3\n", {"index", "x", "y", "z", "diameter"}),
        read(first_frame + frame + "ITEM: ATOMS id type x y z vx radius \n1 1 1 2 3 0 0.5 \n2 1 4 5 6 0 1.5 \n"),
        read(frame + "ITEM: ATOMS id xs ys zs diameter\n1 0.1 0.2 0.1 1\n2 0.4 0.5 0.4 3\n")}) {
    REQUIRE(list.spheres.size() == 2);
    CHECK(length(list.spheres[0].centre - Vector3{{1e-3, 2e-3, 3e-3}}) < 1e-15);
    CHECK(length(list.spheres[1].centre - Vector3{{4e-3, 5e-3, 6e-3}}) < 1e-15);
    CHECK(list.spheres[1].radius == within(1e-12, 1.5e-3));
  }
  CHECK_REFUSED(read("x,y,z,r\n1,2,3,1\n4,5,6,-1\n"), "line 3");
  CHECK_REFUSED(read("x,y,z,r\n1,2,3,1\n4,5,1\n"), "line 3");
  CHECK_REFUSED(read(frame + "ITEM: ATOMS x y z radius\n1 2 3 1\n1 nan 3 1\n"), "line 11");
  CHECK_REFUSED(read(frame + "ITEM: ATOMS x y z radius\n1 2 3 1\n"), "announces 2");
  CHECK_REFUSED(read("ITEM: BOX BOUNDS ITEM: ATOMS 1 2 3 1", {"x", "y", "z", "radius"}), "BOX BOUNDS");
  CHECK_REFUSED(read("ITEM: BOX BOUNDS\nITEM: ATOMS x y z radius\n1 2 3 1\n"), "BOX BOUNDS");
  CHECK(read(frame.substr(frame.find("ITEM: BOX")) + "ITEM: ATOMS x y z radius\n1 2 3 1\n").box);
  CHECK_REFUSED(read("1 2 3 4\n2 3 4 5\n"), "`columns`");
  CHECK_REFUSED(read("x,y,z\n1,2,3\n"), "`radius`");
  CHECK_REFUSED(read("x (m),y (m),z (m),r\n1,2,3,1\n"), "`unit`");
}

}  // namespace
}  // namespace pumice::test
