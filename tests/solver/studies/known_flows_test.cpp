// Permeability against exact solutions and published values.
#include <doctest/doctest.h>
#include <fmt/core.h>

#include <numbers>

#include "geometry/regions/bed_voxels.hpp"
#include "geometry/regions/cut_links.hpp"
#include "geometry/shapes.hpp"
#include "platform/errors.hpp"
#include "tests/solver/studies/study.hpp"
#include "tests/support/files.hpp"

namespace pumice::test {
namespace {

PermeabilityOptions exactly(Axis axis, double tolerance = 1e-12) {
  return {.axes = {axis}, .tolerance = tolerance, .solver = {.precision = Precision::float64}};
}

// Sampled at the centres of n cells, a parabola's mean is 1 + 1 / (2 n^2) times too high.
double slit_permeability(double width, double box) { return width / box * (width * width + 0.5) / 12; }

TEST_CASE("the profile in a slit is exact to rounding") {
  constexpr int kWidth = 9;
  const PoreSpace pores(mask_of({5, kWidth + 3, 6}, [](const Int3& v) { return v[kY] < kWidth; }), Boundaries::periodic,
                        Ordering::morton);
  for (Backend* backend : backends()) {
    INFO(name_of(*backend));
    double worst = 1;
    const auto compare = [&](Axis, const Cells& cells, const FlowField& field) {
      worst = 0;
      for (CellIndex cell = 0; cell < cells.count(); ++cell) {
        const auto& [u, pressure] = std::get<HostArray<CellFlow<double>>>(field)[cell];
        const Int3 voxel = cells.voxel_at(cell);
        const double y = voxel[kY] + 0.5;
        worst = std::max({worst, relative_error(u[kZ], y * (kWidth - y) / 2), std::abs(u[kX]), std::abs(u[kY]),
                          relative_error(pressure, 5.5 - voxel[kZ])});
      }
    };
    const AxisResult result =
        measure_permeability(*backend, pores, exactly(kZ, 1e-13), {.on_field = compare}).axes.front();
    CHECK(result.converged);
    CHECK(worst < 1e-13);
    CHECK(relative_error(result.permeability_voxel2, slit_permeability(kWidth, kWidth + 3)) < 1e-13);
    CHECK(relative_error(result.hydraulic_tortuosity.value(), 1) < 1e-12);
    CHECK(relative_error(result.resolution.value().throat_width[1], kWidth) < 1e-12);
  }
}

TEST_CASE("an empty duct of 12 x 10 has the permeability of an independent solver, at any length and along any axis") {
  for (Backend* backend : backends()) {
    for (const auto& [box, axis] : {std::pair{Int3{7, 12, 10}, kX}, {Int3{10, 1, 12}, kY}, {Int3{12, 10, 2}, kZ}}) {
      const PoreSpace pores(mask_of(box, [](const Int3&) { return true; }), Boundaries::sealed, Ordering::morton);
      const AxisResult result = measure_permeability(*backend, pores, exactly(axis, 1e-10)).axes.front();
      CHECK(std::abs(result.permeability_voxel2 - 4.18584595) < 1e-8);
    }
  }
}

// Zick and Homsy (1982), J. Fluid Mech. 115, 13, table 2: the drag K, with k = 2 a^2 / (9 c K).
struct SphereArray {
  SphereLattice lattice;
  double solid_fraction;
  double drag;
};

PermeabilityOptions with_true_walls(const std::vector<Sphere>& spheres, const Int3& box, Boundaries boundaries) {
  const bool wraps = boundaries == Boundaries::periodic;
  const Periodic periodic{wraps, wraps, wraps};
  return {.true_walls = [=, query = pack_query(spheres, box, periodic)](const Cells& cells) {
    return cut_links(cells, periodic, query);
  }};
}

void check_arrays(double diameter, const std::vector<SphereArray>& arrays, double most_error = 0.02,
                  bool true_walls = false) {
  for (const SphereArray& array : arrays) {
    const int spheres = 1 << static_cast<int>(array.lattice);
    const double radius_per_edge = std::cbrt(3 * array.solid_fraction / (4 * std::numbers::pi * spheres));
    const int edge = static_cast<int>(std::lround(diameter / 2 / radius_per_edge));
    const double expected = 2 * std::pow(radius_per_edge * edge, 2) / (9 * array.solid_fraction * array.drag);
    std::vector<Sphere> drawn;
    const Mask mask = sphere_array(array.lattice, array.solid_fraction, edge, &drawn);
    const AxisResult found =
        along(kX, mask, Boundaries::periodic,
              true_walls ? with_true_walls(drawn, mask.size(), Boundaries::periodic) : PermeabilityOptions{});
    MESSAGE(fmt::format("{} spheres a cell, solid fraction {}, edge {}, {} steps: {:+.2f} %", spheres,
                        array.solid_fraction, edge, found.steps, 100 * (found.permeability_voxel2 / expected - 1)));
    CHECK(relative_error(found.permeability_voxel2, expected) < most_error);
  }
}

TEST_CASE("open sphere arrays are within 2 % of Zick and Homsy at 64 voxels a diameter") {
  using enum SphereLattice;
  check_arrays(64, {{sc, 0.125, 4.292}, {sc, 0.216, 7.442}, {bcc, 0.216, 7.739}, {fcc, 0.216, 7.758}});
}

TEST_CASE("dense and touching sphere arrays are within 2 % of Zick and Homsy at 200 voxels a diameter" *
          doctest::skip(!long_tests_wanted())) {
  using enum SphereLattice;
  check_arrays(200, {{sc, 0.343, 15.4},
                     {sc, 0.5236, 42.1},
                     {bcc, 0.45, 31.7},
                     {bcc, 0.6, 88.9},
                     {bcc, 0.6802, 163},
                     {fcc, 0.45, 33.5},
                     {fcc, 0.6, 108},
                     {fcc, 0.7405, 435}});
}

TEST_CASE("with true walls, sphere arrays are within 1 % at 24 cells a diameter, and 3 % at 48 if they touch") {
  using enum SphereLattice;
  check_arrays(24,
               {{sc, 0.027, 2.008},
                {sc, 0.125, 4.292},
                {sc, 0.216, 7.442},
                {sc, 0.343, 15.4},
                {sc, 0.45, 28.1},
                {bcc, 0.125, 4.447},
                {bcc, 0.343, 16.3},
                {bcc, 0.45, 31.7},
                {fcc, 0.216, 7.758},
                {fcc, 0.343, 16.6},
                {fcc, 0.45, 33.5}},
               0.01, true);
  check_arrays(48, {{sc, 0.5236, 42.1}, {bcc, 0.6802, 163}, {fcc, 0.7405, 435}}, 0.03, true);
}

TEST_CASE(
    "with true walls, the result is that of plain stepping at any relaxation time, and within the reported error") {
  unsigned seed = 0;
  for (const double porosity : {0.15, 0.35, 0.7}) {
    for (const Boundaries boundaries : {Boundaries::periodic, Boundaries::sealed}) {
      std::vector<Sphere> spheres;
      const Mask mask = random_pack({30, 28, 26}, 5, porosity, ++seed, &spheres);
      PermeabilityOptions options = with_true_walls(spheres, mask.size(), boundaries);
      std::vector<AxisResult> by_default;
      for (Backend* backend : backends()) {
        if (seed == 3 || backend == &fastest_backend())
          by_default.push_back(along(kX, mask, boundaries, options, *backend));
      }
      options.tolerance = 1e-6;
      options.solver = {.precision = Precision::float64, .relaxation_time = 1.5};
      const double truth = along(kX, mask, boundaries, options).permeability_voxel2;
      for (const AxisResult& found : by_default) {
        MESSAGE(found.steps, " steps: off by ", relative_error(found.permeability_voxel2, truth), ", reported ",
                found.iteration_error.value());
        CHECK(relative_error(found.permeability_voxel2, truth) < found.iteration_error.value());
      }
      if (porosity != 0.35) continue;
      options.solver = {.precision = Precision::float64, .accelerate = false, .relaxation_time = 0.7};
      CHECK(relative_error(along(kX, mask, boundaries, options).permeability_voxel2, truth) < 2e-6);
    }
  }
}

TEST_CASE("the permeability does not depend on the relaxation time, unless the collision is BGK") {
  const Mask mask = random_pack({30, 28, 26}, 4, 0.35, 2);
  for (const Boundaries boundaries : {Boundaries::sealed, Boundaries::periodic}) {
    const auto permeability = [&](std::optional<double> tau, RelaxationModel model = RelaxationModel::trt) {
      PermeabilityOptions options = exactly(kY, 1e-8);
      options.solver.relaxation_time = tau;
      options.solver.collision = model;
      return along(kY, mask, boundaries, options).permeability_voxel2;
    };
    const double expected = permeability({});
    for (const double tau : {0.6, 1.0, 2.0}) CHECK(relative_error(permeability(tau), expected) < 2e-8);
    CHECK(relative_error(permeability({}, RelaxationModel::bgk), expected) < 2e-8);
    CHECK(permeability(2, RelaxationModel::bgk) > 1.5 * expected);
  }
}

TEST_CASE("a sealed sample equals the periodic flow through it and its mirror image") {
  const Mask half = random_pack({17, 19, 21}, 3, 0.4, 4);
  const Mask doubled = mask_of({34, 20, 22}, [&](const Int3& v) {
    return v[kY] < 19 && v[kZ] < 21 && half.fluid({std::min(v[kX], 33 - v[kX]), v[kY], v[kZ]});
  });
  CHECK(relative_error(along(kX, half, Boundaries::sealed, exactly(kX, 1e-9)).permeability_voxel2 * 19 * 21,
                       along(kX, doubled, Boundaries::periodic, exactly(kX, 1e-9)).permeability_voxel2 * 20 * 22) <
        2e-9);
}

TEST_CASE("separate flow paths all count") {
  // Three slits, then hundreds of tubes one voxel across that each conduct like a lone one.
  const Mask slits = mask_of({6, 20, 7}, [](const Int3& v) { return v[kY] != 3 && v[kY] != 9 && v[kY] < 18; });
  CHECK(relative_error(along(kX, slits, Boundaries::periodic, exactly(kX, 1e-9)).permeability_voxel2,
                       slit_permeability(3, 20) + slit_permeability(5, 20) + slit_permeability(8, 20)) < 1e-9);
  const auto tubes = [](int edge) {
    return mask_of({edge, edge, 23}, [](const Int3& v) { return v[kX] % 2 + v[kY] % 2 == 0; });
  };
  for (const Boundaries boundaries : {Boundaries::sealed, Boundaries::periodic}) {
    CHECK(relative_error(along(kZ, tubes(50), boundaries).permeability_voxel2,
                         along(kZ, tubes(2), boundaries).permeability_voxel2) < 1e-3);
  }
}

TEST_CASE("a wall one voxel thick at 45 degrees lets nothing through") {
  // It parts two periodic channels, which must flow as they do alone, though diagonal links would join them.
  const auto channels = [](int first, int last) {
    return mask_of({16, 16, 3}, [=](const Int3& v) {
      const int band = (v[kX] + v[kY]) % 16;
      return band >= first && band <= last && band != 6;
    });
  };
  const auto flow = [](const Mask& mask) {
    return along(kX, mask, Boundaries::periodic, exactly(kX, 1e-9)).permeability_voxel2;
  };
  CHECK(relative_error(flow(channels(0, 14)), flow(channels(0, 5)) + flow(channels(7, 14))) < 2e-9);
  CHECK(along(kX, mask_of({9, 9, 4}, [](const Int3& v) { return v[kX] != v[kY]; }), Boundaries::sealed)
            .permeability_voxel2 == 0);
}

TEST_CASE("the tensor of a diagonal slit has the slit's directions") {
  const PoreSpace pores(mask_of({24, 24, 4}, [](const Int3& v) { return (v[kX] - v[kY] + 24) % 24 < 14; }),
                        Boundaries::periodic, Ordering::morton);
  const PermeabilityTensor tensor = measure_permeability(cpu_backend(), pores, {.tolerance = 1e-4}).tensor.value();
  const double width = 14 / std::numbers::sqrt2;
  const double in_plane = 14.0 / 24 * width * width / 12;
  CHECK(relative_error(tensor.voxel2[kX][kY], in_plane / 2) < 0.02);
  CHECK(relative_error(tensor.voxel2[kX][kY], tensor.voxel2[kX][kX]) < 2e-4);
  CHECK(relative_error(tensor.principal_voxel2[0], in_plane) < 0.02);
  CHECK(relative_error(tensor.principal_voxel2[1], in_plane) < 0.02);
  CHECK(tensor.principal_voxel2[2] < 2e-4 * in_plane);
  const auto& blocked = tensor.principal_axes[2];
  CHECK(relative_error(std::abs(blocked[kX] - blocked[kY]), std::numbers::sqrt2) < 1e-4);
}

TEST_CASE("the hydraulic tortuosity of a slit at 45 degrees is the root of 2") {
  const Mask mask = mask_of({24, 24, 4}, [](const Int3& v) { return (v[kX] + v[kY]) % 24 < 14; });
  CHECK(relative_error(along(kX, mask, Boundaries::periodic).hydraulic_tortuosity.value(), std::numbers::sqrt2) < 2e-3);
}

TEST_CASE("the throat is the narrow part that takes the pressure, and the sensitivity is that of moving its wall") {
  const auto stepped = [](double throat) {
    const Mask narrow = pipe({31, 31, 60}, throat, kZ);
    const Mask wide = pipe({31, 31, 60}, 28, kZ);
    return along(
        kZ, mask_of({31, 31, 60}, [&](const Int3& v) { return (std::abs(v[kZ] - 30) < 15 ? narrow : wide).fluid(v); }),
        Boundaries::sealed);
  };
  const Resolution resolution = stepped(8).resolution.value();
  CHECK(std::abs(resolution.throat_width[1] - 8) < 1);
  // From 6 to 10 the wall moves by eight quarters of a voxel.
  const double per_quarter = std::log(stepped(10).permeability_voxel2 / stepped(6).permeability_voxel2) / 8;
  CHECK(relative_error(resolution.wall_sensitivity, per_quarter) < 0.25);
}

TEST_CASE("a periodic box with no solid is refused") {
  CHECK_THROWS_AS(along(kX, mask_of({4, 4, 4}, [](const Int3&) { return true; }), Boundaries::periodic), InputError);
}

}  // namespace
}  // namespace pumice::test
