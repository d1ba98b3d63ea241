// Openings are found in clean and in damaged surfaces, and closed again.
#include <random>

#include "platform/errors.hpp"
#include "tests/geometry/surfaces/checks.hpp"
#include "tests/support/files.hpp"

namespace pumice::test {
namespace {

constexpr Vector3 up(double z) { return {{0, 0, z}}; }
Outline rectangle(double x, double y) { return {{x / 2, y / 2}, {-x / 2, y / 2}, {-x / 2, -y / 2}, {x / 2, -y / 2}}; }

double area_within(const Outline& outline) {
  double area = 0;
  for (auto a = outline.back(); const auto& b : outline) area += (a[0] * b[1] - a[1] * b[0]) / 2, a = b;
  return area;
}

// A capped body of revolution about z, from its (radius, z) pairs.
Mesh lathed(const Outline& profile, int sides) {
  Mesh mesh = tube_mesh(up(0), up(1), 1, true, sides, std::ssize(profile) - 1);
  mesh.points.end()[-2] = up(profile.front()[1]);
  mesh.points.back() = up(profile.back()[1]);
  for (std::size_t i = 0; i < profile.size() * sides; ++i) {
    const auto [radius, z] = profile[i / sides];
    mesh.points[i] = {{radius * mesh.points[i][0], radius * mesh.points[i][1], z}};
  }
  return mesh;
}

template <class Predicate>
Mesh without(Mesh mesh, const Predicate& at_middle) {
  std::erase_if(mesh.triangles, [&](const Triangle& t) {
    return at_middle(1.0 / 3 * (mesh.points[t[0]] + mesh.points[t[1]] + mesh.points[t[2]]));
  });
  return mesh;
}

// Turned, moved, rounded to floats, shuffled, and with some, none or all of its faces flipped.
Mesh disguised(Mesh mesh, unsigned seed) {
  std::mt19937 random(seed);
  std::normal_distribution<double> normal;
  const Vector3 w = normalised({{normal(random), normal(random), normal(random)}});
  const auto [u, v] = tangents(w);
  for (Vector3& p : mesh.points) {
    p = (p[0] + 1) * u + (p[1] - 2) * v + p[2] * w;
    for (double& x : p) x = std::ldexp(std::round(std::ldexp(x, 20)), -20);
  }
  std::ranges::shuffle(mesh.triangles, random);
  for (Triangle& t : mesh.triangles) {
    if (random() % 2 < seed % 3) std::swap(t[0], t[1]);
    std::ranges::rotate(t, t.begin() + random() % 3);
  }
  return mesh;
}

void check_lumen(const Mesh& mesh, const std::vector<double>& areas, double volume, double tolerance = 1e-4) {
  for (unsigned seed = 0; seed < 7; ++seed) {
    CAPTURE(seed);
    const Lumen lumen = find_lumen(seed == 0 ? mesh : disguised(mesh, seed));
    CHECK(lumen.openings.size() == areas.size());
    if (lumen.openings.size() != areas.size()) return;
    double total = 0;
    for (std::size_t i = 0; i < areas.size(); ++i) {
      CHECK(lumen.openings[i].area_m2 == near(areas[i], tolerance));
      total += areas[i];
    }
    CHECK(closed_volume(lumen) == near(volume, tolerance));
    CHECK(closed_volume(lumen, 2) == near(volume + 2 * total, tolerance));
  }
}

TEST_CASE("a tilted pipe, open or capped, has its two ends in a fixed order") {
  const Vector3 from{{1, 2, 3}};
  const Vector3 to{{4, -2, 9}};
  for (const bool capped : {false, true}) {
    const Lumen lumen = find_lumen(tube_mesh(to, from, 1, capped, 64, 3));
    REQUIRE(lumen.openings.size() == 2);
    CHECK(length(lumen.openings[0].centre_m - from) < 1e-12);
    CHECK(length(lumen.openings[1].centre_m - to) < 1e-12);
    CHECK(length(lumen.openings[1].normal - normalised(to - from)) < 1e-12);
    CHECK(lumen.wall.triangles.size() == 2 * 64 * 3);
    CHECK(lumen.notes.empty());

    const ClosedSurface closed = closed_surface(lumen, std::array{-1.0, 2.0});
    CHECK(std::ranges::equal(std::span(closed.mesh.triangles).first(2 * 64 * 3), lumen.wall.triangles));
    CHECK(std::ranges::count(closed.opening, 0) == 0);
    CHECK(std::ranges::count(closed.opening, 1) == 62);
    CHECK(enclosed_volume(closed.mesh) == near(lumen.openings[0].area_m2 * (length(to - from) + 2)));
  }
}

TEST_CASE("a duct of any outline, cut square or askew, has two ends") {
  std::vector<Outline> outlines{rectangle(2, 0.2), {{1, -.5}, {1, .3}, {.3, .3}, {.3, 1}, {-.5, 1}, {-.5, -.5}}};
  for (const int sides : {3, 4, 5, 6, 8, 12, 512, 40}) outlines.push_back(regular_polygon(1, sides));
  for (auto& point : outlines.back()) point[0] *= 0.3;
  for (const Outline& outline : outlines) {
    for (const auto& [span, slope] : Outline{{2.5, 0}, {40, 0}, {8, 0.6}, {8, 1.5}}) {
      for (const bool capped : {false, true}) {
        INFO(outline.size(), " sides, length ", span, ", slope ", slope, ", capped ", capped);
        Mesh mesh = prism_mesh(up(0), up(span), outline, capped);
        for (Vector3& p : mesh.points) p[2] += p[2] == 0 ? 0 : slope * (0.6 * p[0] + 0.8 * p[1]);
        const double area = area_within(outline);
        Mesh whole = prism_mesh(up(0), up(span), outline, true);
        std::ranges::copy(mesh.points, whole.points.begin());
        check_lumen(mesh, {area * std::hypot(1, slope), area}, enclosed_volume(whole));
      }
    }
  }
}

TEST_CASE("a box opens along its longest sides, and a sphere nowhere") {
  const auto box = [](double x, double y, double z) { return prism_mesh(up(0), up(z), rectangle(x, y), true); };
  check_lumen(box(2, 3, 4), {6, 6}, 24);
  check_lumen(box(3, 4, 0.2), {0.6, 0.6}, 2.4);
  check_lumen(box(4, 4, 1), {4, 4, 4, 4}, 16);
  check_lumen(box(1, 1, 1), {1, 1, 1, 1, 1, 1}, 1);
  for (const int bands : {4, 24})
    check_lumen(sphere_mesh({}, 1, bands), {}, enclosed_volume(sphere_mesh({}, 1, bands)));
}

TEST_CASE("a bent duct has no opening in its bends") {
  for (const Outline& outline : {rectangle(1, 1), rectangle(2, 0.2), rectangle(0.2, 2), regular_polygon(0.5, 8)}) {
    for (const int steps : {1, 2, 8}) {
      INFO(outline[0][0], " ", steps);
      // A U of two mitred or rounded bends, with a straight piece between.
      std::vector<std::array<double, 4>> stations{{-3.5, -6, 0, 1}};  // x, z, heading, and how the mitre widens
      for (int i = 0; i < 2 * steps; ++i) {
        const double half = std::numbers::pi / (4 * steps);
        const double heading = (2 * i + 1) * half;
        const double radius = 2 / std::cos(half);
        stations.push_back(
            {(i < steps ? -1.5 : 1.5) - radius * std::cos(heading), radius * std::sin(heading), heading, radius / 2});
      }
      stations.push_back({3.5, -6, std::numbers::pi, 1});
      Mesh mesh = prism_mesh(up(0), up(std::ssize(stations) - 1), outline, true, std::ssize(stations) - 1);
      for (Vector3& p : mesh.points) {
        const auto [x, z, heading, mitre] = stations[std::lround(p[2])];
        p = {{x + mitre * p[0] * std::cos(heading), p[1], z - mitre * p[0] * std::sin(heading)}};
      }
      check_lumen(mesh, std::vector(2, area_within(outline)), enclosed_volume(mesh));
    }
  }
}

TEST_CASE("steps, cones and bevels are wall") {
  const double unit = area_within(regular_polygon(1, 24));
  const Mesh stepped = lathed({{0.1, 0}, {0.1, 1}, {3, 1}, {3, 9}, {1, 12}}, 24);
  check_lumen(stepped, {unit, 0.01 * unit}, enclosed_volume(stepped));
  const Mesh bevelled = lathed({{1, 0}, {1.1, 0.1}, {1.1, 5.9}, {1, 6}}, 24);
  check_lumen(bevelled, {unit, unit}, enclosed_volume(bevelled));
}

TEST_CASE("holes are closed, in walls, in caps and at open rims") {
  for (const int sides : {4, 8, 64}) {
    const double area = area_within(regular_polygon(1, sides));
    for (unsigned seed = 0; seed < 8; ++seed) {
      INFO(sides, " sides, seed ", seed);
      std::mt19937 random(seed);
      Mesh leaky = tube_mesh(up(0), up(6), 1, seed % 2 == 0, sides, sides == 64 ? 60 : 1);
      for (int i = 0; i < (sides == 64 ? 100 : 1); ++i) {
        leaky.triangles.erase(leaky.triangles.begin() + random() % leaky.triangles.size());
      }
      check_lumen(leaky, {area, area}, 6 * area, sides == 64 ? 1e-3 : 1e-4);
    }
  }
  const Mesh pipe = tube_mesh(up(0), up(6), 1, true, 64, 60);
  const double area = area_within(regular_polygon(1, 64));
  check_lumen(without(pipe, [](const Vector3& p) { return p[2] == 0 && p[0] > -0.3; }), {area, area}, 6 * area);
  const auto holed = [&](double radius) {
    return find_lumen(without(pipe, [&](const Vector3& p) { return length(p - Vector3{{1, 0, 3}}) < radius; }));
  };
  CHECK(holed(0.25).openings.size() == 2);
  CHECK(holed(0.25).notes.at(0).starts_with("Closed 1 hole"));
  CHECK(holed(0.7).openings.size() == 3);
  CHECK(closed_volume(holed(0.7)) > 6 * area);
}

TEST_CASE("cracks, repeats, fins and debris change nothing") {
  const Mesh pipe = tube_mesh(up(0), up(6), 1, true, 32, 8);
  const double area = area_within(regular_polygon(1, 32));
  Mesh mesh = pipe;
  double tolerance = 1e-4;
  SUBCASE("no two triangles share a point") {
    std::mt19937 random(1);
    std::uniform_real_distribution<double> jitter(-1e-5, 1e-5);
    for (Triangle& t : mesh.triangles) {
      for (std::uint32_t& corner : t) {
        mesh.points.push_back(pipe.points[corner] + Vector3{{jitter(random), jitter(random), jitter(random)}});
        corner = mesh.points.size() - 1;
      }
    }
  }
  SUBCASE("every triangle is there twice") { mesh = joined(pipe, pipe); }
  SUBCASE("triangles with no area") { mesh.triangles.insert(mesh.triangles.end(), {{5, 5, 9}, {0, 32, 64}}); }
  SUBCASE("a fin") {
    mesh.points.push_back(up(1));
    mesh.triangles.push_back({32, 33, static_cast<std::uint32_t>(pipe.points.size())});
  }
  SUBCASE("debris outside") {
    mesh = joined(joined(pipe, sphere_mesh(up(9), 0.5)), tube_mesh(up(-1), up(-1.02), 0.01, true, 4));
    mesh = joined(mesh, {{up(8), {{1, 0, 8}}, {{0, 1, 8}}}, {{0, 1, 2}}});
  }
  SUBCASE("halves that were meshed apart") {
    mesh = joined(tube_mesh(up(0), up(3), 1, false, 32), tube_mesh(up(3), up(6), 1, false, 35));
    tolerance = 2e-3;  // the polygons differ by 0.1%
  }
  SUBCASE("caps that were meshed apart") {
    const Mesh caps =
        without(tube_mesh(up(0), up(6), 1, true, 35), [](const Vector3& p) { return p[2] > 1 && p[2] < 5; });
    mesh = joined(tube_mesh(up(0), up(6), 1, false, 32), caps);
    tolerance = 7e-3;  // up to the circle
  }
  check_lumen(mesh, {area, area}, 6 * area, tolerance);
}

TEST_CASE("a ragged end is carried on to a plane") {
  const double area = area_within(regular_polygon(1, 64));
  const Lumen lumen = find_lumen(without(tube_mesh(up(0), up(6), 1, false, 64, 60),
                                         [](const Vector3& p) { return p[2] > 5 + 0.15 * std::sin(9 * p[0] * p[1]); }));
  REQUIRE(lumen.openings.size() == 2);
  for (const Opening& opening : lumen.openings) {
    CHECK(opening.area_m2 == near(area, 1e-3));
    CHECK(std::abs(opening.normal[2]) > 0.999);
    for (const Opening::Edge& edge : opening.outline)
      CHECK(std::abs(dot(edge.from - opening.centre_m, opening.normal)) < 1e-9);
  }
  CHECK(closed_volume(lumen) == near(area * length(lumen.openings[0].centre_m - lumen.openings[1].centre_m), 1e-3));
}

TEST_CASE("bodies within the lumen are solid, and cores make the ends annular") {
  const double area = area_within(regular_polygon(1, 24));
  const Mesh ball = sphere_mesh(up(3), 0.5);
  check_lumen(joined(ball, tube_mesh(up(0), up(6), 1, true, 24)), {area, area}, 6 * area - enclosed_volume(ball));
  for (const bool capped : {false, true}) {
    for (const double core : {0.3, 0.995}) {
      INFO(capped, " ", core);
      const double ring = area * (1 - core * core);
      check_lumen(joined(tube_mesh(up(0), up(6), 1, capped, 24), tube_mesh(up(0), up(6), core, capped, 24)),
                  {ring, ring}, 6 * ring, core < 0.9 ? 1e-4 : 1e-3);
    }
  }
  Mesh bundle = tube_mesh(up(0), up(6), 1, false, 24);
  for (const auto& [x, y] : regular_polygon(0.6, 5))
    bundle = joined(bundle, tube_mesh({{x, y, 0}}, {{x, y, 6}}, 0.2, false, 24));
  check_lumen(bundle, {0.8 * area, 0.8 * area}, 4.8 * area);

  // One surface, with both annular caps and then with one.
  Mesh annulus = lathed({{1, 0}, {1, 6}, {0.5, 6}, {0.5, 0}, {1, 0}}, 24);
  for (const int rings : {4, 3}) {
    annulus.triangles.resize(2 * 24 * rings);
    check_lumen(annulus, {0.75 * area, 0.75 * area}, 4.5 * area);
  }
}

TEST_CASE("a surface that leaves the fluid in doubt is refused") {
  const auto check = [](const Mesh& mesh, const char* cause) {
    CHECK_THROWS_WITH_AS(find_lumen(disguised(mesh, 1)), doctest::Contains(cause), InputError);
  };
  const Mesh pipe = tube_mesh(up(0), up(9), 1, true, 16);
  const Mesh sheet{{up(3), up(6), {{0.8, 0, 4}}}, {{0, 1, 2}}};
  check(sheet, "no volume");
  check(joined(pipe, sheet), "sheet within the fluid");
  check(joined(pipe, tube_mesh(up(9), up(12), 1, true, 16)), "sheet within the fluid");
  check(joined(pipe, tube_mesh(up(4), {{2.5, 0, 4}}, 0.5, true, 16)), "passes through another");
  check(joined(pipe, tube_mesh(up(-1), up(8), 0.2, true, 16)), "sticks out through the opening");
  check(without(tube_mesh(up(0), up(9), 1, false, 16, 30), [](const Vector3& p) { return p[2] > 3 && p[0] > 0.7; }),
        "too far from flat");
}

TEST_CASE("random triangles give a watertight surface or a refusal") {
  for (unsigned seed = 0; seed < 300; ++seed) {
    std::mt19937 random(seed);
    Mesh mesh = tube_mesh(up(0), up(4), 1, seed % 2 == 0, 6, 3);
    for (unsigned i = 0; i <= seed % 20; ++i) {
      mesh.triangles[random() % mesh.triangles.size()][random() % 3] = random() % mesh.points.size();
    }
    try {
      const Lumen lumen = find_lumen(mesh);
      CHECK_MESSAGE(is_watertight(closed_surface(lumen, std::vector(lumen.openings.size(), 1.0)).mesh), seed);
    } catch (const InputError& error) {
      CHECK(std::string_view(error.what()).find("surface") != std::string_view::npos);
    }
  }
}

TEST_CASE("refining keeps the surface, and makes few triangles of long thin facets") {
  for (const int sides : {3, 512}) {
    const Mesh pipe = tube_mesh(up(0), {{6, 8, 20}}, 1, true, sides);
    const Mesh fine = refined(pipe, 0.3);
    double longest = 0;
    for (const Triangle& t : fine.triangles) {
      for (int k = 0; k < 3; ++k) longest = std::max(longest, length(fine.points[t[k]] - fine.points[t[(k + 1) % 3]]));
    }
    CHECK(longest <= 0.3);
    CHECK(is_watertight(fine));
    CHECK(area_of(fine) == near(area_of(pipe)));
    CHECK(enclosed_volume(fine) == near(enclosed_volume(pipe)));
    CHECK(std::ranges::equal(std::span(fine.points).first(pipe.points.size()), pipe.points));
    const double fewest = std::max(2 * 2 * sides * std::sqrt(500) / 0.3, area_of(pipe) / (0.433 * 0.3 * 0.3));
    CHECK(fine.triangles.size() < 4 * fewest);
  }
  CHECK_THROWS_AS(refined(sphere_mesh({}, 1), 1e-6), ResourceError);
}

TEST_CASE("the points of a pipe share its area, along the radius") {
  const Mesh pipe = tube_mesh(up(0), up(4), 1, false, 16, 4);
  const std::vector<Vector3> areas = point_area_vectors(pipe);
  for (int p = 16; p < 64; ++p) {
    const Vector3 radius{{pipe.points[p][0], pipe.points[p][1], 0}};
    CHECK(length(areas[p] - std::sin(std::numbers::pi / 8) * radius) < 1e-12);
  }
}

TEST_CASE("real vessels have their openings" * doctest::skip(data_missing())) {
  using Expected = std::vector<std::pair<Vector3, double>>;  // centres and diameters
  const auto check = [](const char* name, double unit_mm, const Expected& expected, double tolerance) {
    const Mesh mesh = read_mesh(data_folder() / "vessels" / name, unit_mm);
    const Lumen lumen = find_lumen(mesh);
    REQUIRE(lumen.openings.size() == expected.size());
    std::vector<double> areas(expected.size());
    std::ranges::transform(lumen.openings, areas.begin(), &Opening::area_m2);
    for (const auto& listed : expected) {
      const auto distance = [&](const Opening& opening) { return length(opening.centre_m - listed.first); };
      const Opening nearest = std::ranges::min(lumen.openings, {}, distance);
      CHECK(distance(nearest) < 10 * tolerance);
      CHECK(std::abs(nearest.diameter_m() - listed.second) < tolerance);
    }
    check_lumen(mesh, areas, closed_volume(lumen), 0.01);
    Mesh rounded = mesh;  // as if saved with two decimals
    for (Vector3& point : rounded.points) {
      for (double& x : point) x = std::round(100 * x) / 100;
    }
    CHECK(find_lumen(rounded).openings.size() == expected.size());
    return closed_volume(lumen);
  };
  const Expected carotid{
      {{{1.595, 5.838, -30.893}}, 5.63}, {{{-2.794, -0.488, 21.753}}, 3.87}, {{{9.057, 0.931, 18.624}}, 2.60}};
  CHECK(check("carotid_bifurcation_capped.stl", 1, carotid, 0.005) == near(1473.66, 1e-5));
  check("fda_nozzle.stl", 1e3, {{{{-86.7, 0, 0}}, 12}, {{{86, 0, 0}}, 12}}, 0.05);
  // The second is listed as 5.0 mm with the data, but its cap's triangles add up to a disc of 3.4 mm.
  const Expected aneurysm{{{{-22.4, 18.5, -29.75}}, 4.4},
                          {{{-17.26, 35.5, 19.3}}, 3.4},
                          {{{36.53, 15.2, -5.0}}, 2.8},
                          {{{32.77, 18.30, 14.30}}, 2.8},
                          {{{5.07, 34.54, -20.14}}, 2.2}};
  check("aneurysm_leaky_caps.stl", 1e3, aneurysm, 0.07);
}

}  // namespace
}  // namespace pumice::test
