// Stencils and gradients of polynomial fields, which they must reproduce.
#include <doctest/doctest.h>

#include <algorithm>

#include "geometry/adjacency.hpp"
#include "solver/sampling/gradients.hpp"
#include "solver/sampling/stencils.hpp"
#include "tests/support/masks.hpp"
#include "tests/support/openings.hpp"

namespace pumice::test {
namespace {

// The tests give their positions in voxels.
constexpr Placement kPlacement{.voxel_size_m = 0.25, .origin_m = {{3, -2, 1}}};
const Plane kTilted{.centre = {{14.3, 13.6, 14.1}}};
constexpr double kRadius = 6.2;

template <class IsFluid>
FlowRegion region_of(const Int3& box, const IsFluid& is_fluid, Periodic periodic = {}, Linking linking = {}) {
  Mask mask = mask_of(box, [&](const Int3& voxel) { return is_fluid(to_vector(voxel)); });
  Cells cells(mask, Ordering::hilbert, std::move(linking));
  return {kPlacement, std::move(mask), {std::move(cells), {}, {}}, periodic, {}, {}, {}, {}, {}};
}

// It ends at a height above the tilted plane.
FlowRegion pipe(double end = 7) {
  return region_of({29, 29, 29}, [&](const Vector3& at) {
    const double height = dot(at - kTilted.centre, kTilted.normal);
    return height > -7 && height < end && length(at - kTilted.at(0, 0, height)) < kRadius;
  });
}

// A box with a thin wall across x, at 5.2.
FlowRegion divided_box() {
  const Int3 box{12, 9, 9};
  const auto walls = std::make_shared<ThinWalls>();
  for_each_voxel({1, 9, 9}, [&](const Int3& at) {
    walls->cut({5, at[kY], at[kZ]}, 1);
    walls->cut({6, at[kY], at[kZ]}, 2);
  });
  FlowRegion region = region_of(box, [](const Vector3&) { return true; }, {}, {.thin_walls = walls});
  for (CellIndex cell = 0; cell < region.cells().count(); ++cell) {
    const int x = region.cells().voxel_at(cell)[kX];
    if (x == 5) region.links.push_back({cell, kNoCell, 0.2F, 1, false, 0});
    if (x == 6) region.links.push_back({cell, kNoCell, 0.8F, 2, false, 0});
  }
  return region;
}

// A speck of a triangle at the point.
void add_wall(FlowRegion& region, const Vector3& at, const Vector3& outward) {
  const auto first = static_cast<std::uint32_t>(region.surface.points.size());
  const auto [u, v] = tangents(outward);
  for (const Vector3& corner : {at, at + 1e-7 * u, at + 1e-7 * v}) {
    region.surface.points.push_back(kPlacement.position_m(corner));
  }
  region.surface.triangles.push_back({first, first + 1, first + 2});
}

template <class Field>
double sample(const FlowRegion& region, const Stencils& stencils, std::size_t row, const Field& field) {
  double sum = 0;
  for (std::size_t t = stencils.first[row]; t < stencils.first[row + 1]; ++t) {
    sum += stencils.terms[t].weight * field(to_vector(region.cells().voxel_at(stencils.terms[t].cell)));
  }
  return sum;
}

template <class Field>
double wall_error(const FlowRegion& region, const Field& field) {
  const Stencils stencils = wall_stencils(region);
  REQUIRE(stencils.size() == region.surface.points.size());
  double error = 0;
  for (std::size_t p = 0; p < stencils.size(); ++p) {
    const double exact = field(kPlacement.in_voxels(region.surface.points[p]));
    error = std::max(error, std::abs(sample(region, stencils, p, field) - exact));
  }
  return error;
}

template <class Field>
double probe(const FlowRegion& region, const Vector3& at, const Field& field) {
  return sample(region, point_stencils(region, std::array{kPlacement.position_m(at)}), 0, field);
}

double linear(const Vector3& at) { return 1 + 0.3 * at[kX] - 0.2 * at[kY] + 0.5 * at[kZ]; }

double quadratic(const Vector3& at) {
  return linear(at) + 0.05 * (at[kX] * (at[kX] - at[kY] + 2 * at[kZ]) + at[kY] * (at[kZ] - at[kY]) + at[kZ] * at[kZ]);
}

TEST_CASE("a tilted pipe's wall and inside get the exact values of polynomials") {
  FlowRegion region = pipe();
  for (int i = 0; i < 200; ++i) {
    const double height = (i - 100) / 30.0;
    const Vector3 outward = kTilted.at(std::cos(i), std::sin(i)) - kTilted.centre;
    add_wall(region, kTilted.at(0, 0, height) + kRadius * outward, outward);
    for (const double share : {i / 200.0, 1.0}) {
      const Vector3 at = kTilted.at(0, 0, height) + share * kRadius * outward;
      CHECK(std::abs(probe(region, at, quadratic) - quadratic(at)) < 1e-4);
    }
    CHECK(probe(region, kTilted.at(0, 0, height) + (kRadius + 1.8) * outward, linear) == 0);
  }
  CHECK(probe(region, {{-1e12, 500, 0}}, linear) == 0);
  CHECK(wall_error(region, linear) < 1e-5);
  // A boundary layer that falls to 1/e within three cells.
  CHECK(wall_error(region, [](const Vector3& at) {
          return std::exp((length(cross(at - kTilted.centre, kTilted.normal)) - kRadius) / 3);
        }) < 0.04);
}

TEST_CASE("nothing is taken from across a wall, however thin") {
  const auto two_sided = [](const Vector3& at) { return linear(at) + (at[kX] > 5.2 ? 100 : 0); };
  FlowRegion thin = divided_box();
  add_wall(thin, {{5.199, 4.3, 4.4}}, {{1, 0, 0}});
  add_wall(thin, {{5.201, 4.3, 4.4}}, {{-1, 0, 0}});
  CHECK(wall_error(thin, two_sided) < 1e-4);
  for (const Vector3 at : {Vector3{{5.1, 4, 4}}, Vector3{{5.3, 4, 4}}}) {
    CHECK(std::abs(probe(thin, at, two_sided) - two_sided(at)) < 1e-3);
  }

  // The next vessel lies in front of the wall, beyond a slit that is one cell wide.
  FlowRegion slit = region_of({12, 9, 9}, [](const Vector3& at) { return at[kX] == 4 || at[kX] > 5; });
  add_wall(slit, {{3.7, 4.3, 4.4}}, {{-1, 0, 0}});
  CHECK(sample(slit, wall_stencils(slit), 0, two_sided) == doctest::Approx(linear({{4, 4.3, 4.4}})));
}

TEST_CASE("a single cell gives its own value") {
  FlowRegion region = region_of({3, 3, 3}, [](const Vector3& at) { return at == Vector3{{1, 1, 1}}; });
  add_wall(region, {{1.4, 1.2, 1.1}}, {{1, 0, 0}});
  CHECK(sample(region, wall_stencils(region), 0, linear) == doctest::Approx(linear({{1, 1, 1}})));
}

TEST_CASE("stencils wrap around periodic faces, in a box one cell thick") {
  FlowRegion region = region_of({21, 10, 1}, [](const Vector3&) { return true; }, {true, false, true});
  const auto across_seam = [](const Vector3& at) { return Vector3{{at[kX] > 10 ? at[kX] - 21 : at[kX], at[kY], 0}}; };
  for (const double x : {-0.5, 0.2, 20.4}) add_wall(region, {{x, -0.5, 0.5}}, {{0, -1, 0}});
  CHECK(wall_error(region, [&](const Vector3& at) { return linear(across_seam(at)); }) < 1e-5);
  const auto field = [&](const Vector3& at) { return quadratic(across_seam(at)); };
  CHECK(probe(region, {{20.4, 9.5, 0.3}}, field) == doctest::Approx(field({{20.4, 9.5, 0}})));
}

TEST_CASE("a section's mean of a linear field is the value at its centroid, with or without an extension") {
  // A disc with a hole to one side.
  const double centroid = -2.0 * 2 * 3 / (kRadius * kRadius - 2 * 2);
  Opening section = opening_of(kTilted, {circle(kRadius, 0, 50), circle(2, 3, 9)}, 0);
  section.centre_m = kPlacement.position_m(section.centre_m);
  for (Opening::Edge& edge : section.outline)
    edge = {kPlacement.position_m(edge.from), kPlacement.position_m(edge.to), true};
  for (const double end : {0, 7}) {
    FlowRegion region = pipe(end);
    region.openings.push_back({section, end * kPlacement.voxel_size_m});
    CHECK(sample(region, section_stencils(region), 0, linear) == doctest::Approx(linear(kTilted.at(centroid, 0))));
  }
}

// The largest error of the vorticity and of Q over the cells that pass the test.
template <class Velocity, class Counts>
double rotation_error(const FlowRegion& region, const Velocity& velocity, const Counts& counts) {
  constexpr std::size_t kStride = 5;
  const Cells& cells = region.cells();
  std::vector<float> values(cells.count() * kStride);
  for (CellIndex cell = 0; cell < cells.count(); ++cell) {
    std::ranges::copy(velocity(to_vector(cells.voxel_at(cell))), &values[cell * kStride]);
  }
  const HostArray<CellRotation> rotations = cell_rotations(region, values.data(), kStride);
  const double size = kPlacement.voxel_size_m;
  double error = 0;
  for (CellIndex cell = 0; cell < cells.count(); ++cell) {
    const Vector3 at = to_vector(cells.voxel_at(cell));
    if (!counts(at)) continue;
    std::array<Vector3, 3> slope{};
    for (const Axis axis : kAxes) {
      Vector3 step{};
      step[axis] = 1e-4;
      slope[axis] = 0.5e4 * (velocity(at + step) - velocity(at - step));
    }
    double q = 0;
    for (const Axis i : kAxes) {
      for (const Axis j : kAxes)
        q += (std::pow(slope[i][j] - slope[j][i], 2) - std::pow(slope[i][j] + slope[j][i], 2)) / 8;
      const double curl = slope[(i + 1) % 3][(i + 2) % 3] - slope[(i + 2) % 3][(i + 1) % 3];
      error = std::max(error, std::abs(rotations[cell].vorticity_per_s[i] * size - curl));
    }
    error = std::max(error, std::abs(rotations[cell].q_per_s2 * size * size - q));
  }
  return error;
}

Vector3 swirl(const Vector3& at) {
  return {{quadratic(at), quadratic({{at[kY], at[kZ], at[kX]}}), -quadratic({{at[kZ], at[kY], at[kX]}})}};
}

TEST_CASE("vorticity and Q are exact for quadratics, beside thin walls and across periodic faces") {
  const auto two_sided = [](const Vector3& at) { return (at[kX] > 5.2 ? -1 : 1) * swirl(at); };
  CHECK(rotation_error(divided_box(), two_sided, [](const Vector3&) { return true; }) < 1e-4);

  const FlowRegion sheet = region_of({21, 10, 1}, [](const Vector3&) { return true; }, {true, false, true});
  // A kink would show a one-sided difference at the seam.
  const auto across_seam = [](const Vector3& at) {
    const double x = at[kX] > 10 ? at[kX] - 21 : at[kX];
    return swirl({{x, at[kY], 0}}) + Vector3{{0, std::max(x - 1.5, 0.0), 0}};
  };
  CHECK(rotation_error(sheet, across_seam, [](const Vector3& at) { return at[kX] == 0 || at[kX] > 15; }) < 1e-4);
}

}  // namespace
}  // namespace pumice::test
