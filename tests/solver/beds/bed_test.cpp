// The bed study against known flows and correlations.
#include "solver/studies/bed.hpp"

#include <numbers>
#include <random>

#include "geometry/readers/sphere_list.hpp"
#include "geometry/regions/bed_voxels.hpp"
#include "geometry/regions/cut_links.hpp"
#include "geometry/regions/flow_geometry.hpp"
#include "solver/flow/long_run_mean.hpp"
#include "solver/studies/bed_flow.hpp"
#include "solver/studies/permeability.hpp"
#include "tests/support/files.hpp"
#include "tests/support/masks.hpp"
#include "tests/support/targets.hpp"

namespace pumice::test {
namespace {

constexpr BedFluid kFluid{1, 1};
constexpr Periodic kAll{true, true, true};

double by_permeability_study(const BedShape& bed, double spacing, Axis axis) {
  const BedVoxels voxels = bed_voxels(bed, spacing);
  const PermeabilityOptions options{
      .axes = {axis}, .true_walls = [&](const Cells& cells) { return cut_links(cells, kAll, voxels.first_hit); }};
  const PoreSpace pores(voxels.mask, Boundaries::periodic, Ordering::morton);
  return measure_permeability(fastest_backend(), pores, options).axes.front().permeability_voxel2 * spacing * spacing;
}

TEST_CASE("Ergun's equation gives a published example, and a fit finds its coefficients again") {
  const BedFluid water{1000, 1e-3};
  const DarcyForchheimer law = ergun(0.4, 0.8e-3);
  CHECK(relative_error(water.gradient_pa_m(law, 1e-3), 1338.867) < 1e-6);  // from the package `fluids`
  const std::vector velocities{1e-5, 1e-3, 0.2};
  std::vector gradients = velocities;
  for (double& value : gradients) value = water.gradient_pa_m(law, value);
  const DarcyForchheimer fit = fit_darcy_forchheimer(water, velocities, gradients).value_or(DarcyForchheimer{});
  CHECK(relative_error(fit.permeability_m2, law.permeability_m2) < 1e-9);
  CHECK(relative_error(fit.inertial_per_m, law.inertial_per_m) < 1e-9);
}

TEST_CASE("the confidence interval of a correlated signal holds its true mean 95 times in 100, and a drift is told") {
  std::mt19937 random(1);
  std::normal_distribution<double> noise;
  std::vector<double> signal(2000);
  int held = 0;
  for (int trial = 0; trial < 400; ++trial) {
    for (std::size_t i = 1; i < signal.size(); ++i) signal[i] = 0.9 * signal[i - 1] + noise(random);
    const LongRunMean later = long_run_mean(signal);
    if (std::abs(later.mean) < later.half_width) ++held;
  }
  CHECK(std::abs(held - 380) < 16);
  for (std::size_t i = 0; i < signal.size(); ++i) signal[i] = std::exp(-1e-3 * static_cast<double>(i));
  CHECK(long_run_mean(signal).drifts);
}

TEST_CASE("the slow end of a sphere array has Zick and Homsy's drag on every back end, and inertia adds to it") {
  const double radius = 20 * std::cbrt(3 * 0.216 / (4 * std::numbers::pi));
  const BedShape bed = bed_in_box({{{{{1.3, 2.2, 0.6}}, radius}}}, {{Vector3{}, Vector3{{20, 20, 20}}}, kAll}, 1);
  const FlowRegion region = discretise(flow_geometry(bed), {.spacing_m = 1});
  const PackedSpan span(region, bed, kY);
  for (Backend* backend : backends()) {
    CAPTURE(name_of(*backend));
    const std::vector points = measure_bed(*backend, span, {kFluid, {0.01 / radius, 10 / radius}});
    const auto permeability = [&](int p) { return points.at(p).velocity_m_s / points.at(p).gradient_pa_m; };
    CHECK(points.at(0).state == BedState::steady);
    CHECK(relative_error(permeability(0), 2 * radius * radius / (9 * 0.216 * 7.442)) < 0.01);
    CHECK(relative_error(permeability(0), by_permeability_study(bed, 1, kY)) < 0.01);
    CHECK(permeability(1) < 0.95 * permeability(0));
  }
}

TEST_CASE("a sphere in a tube adds the pressure drop that theory gives") {
  // Brenner (1962), Chem. Eng. Sci. 17, 435: the extra drop times the area is twice the drag times 1 - 2/3 ratio^2.
  // Haberman and Sayre (1958) give the drag as 2.229 times Stokes's at the peak speed, for a ratio of 0.3.
  const BedShape bed = bed_in_tube({{{{}, 4.5}}}, {.diameter_m = 30, .entry_m = 32, .exit_m = 20}, 1);
  BedShape empty = bed;
  empty.particles.spheres.clear();
  const auto drop = [](const BedShape& shape) {
    const FlowRegion region =
        discretise(flow_geometry(shape), {.spacing_m = 1, .openings = {{"in", {0}}, {"out", {1}}}});
    return measure_bed(fastest_backend(), PackedSpan(region, shape, kZ), {kFluid, {1e-3}}).at(0);
  };
  const BedPoint poiseuille = drop(empty);
  CHECK(relative_error(poiseuille.gradient_pa_m, 32e-3 / (30 * 30)) < 0.015);
  CHECK(relative_error(poiseuille.ring_velocities_m_s.at(7), 1.5e-3) < 0.015);
  const double drag = 6 * std::numbers::pi * 4.5 * 2e-3 * 2.229;
  CHECK(relative_error(drop(bed).drop_pa.value_or(0) - poiseuille.drop_pa.value_or(0),
                       2 * drag * (1 - 0.06) / (std::numbers::pi * 15 * 15)) < 0.03);
}

// 78 spheres of radius 1 in a periodic cube of 8, shaken and pushed apart until they hardly overlap.
std::vector<Sphere> dense_periodic_pack() {
  std::mt19937 random(1);
  const auto jolt = [&](double size) { return size * (static_cast<double>(random() % 2001) / 1000 - 1); };
  std::vector<Sphere> spheres(78, {{}, 1});
  for (int round = 0; round < 4000; ++round) {
    const double size = round == 0 ? 4 : 0.08 * std::max(0.0, 1 - round / 3000.0);
    for (Sphere& sphere : spheres) sphere.centre += Vector3{{jolt(size), jolt(size), jolt(size)}};
    for (Sphere& sphere : spheres) {
      for (const Sphere& other : spheres) {
        Vector3 apart = sphere.centre - other.centre;
        for (const Axis axis : kAxes) apart[axis] = std::remainder(apart[axis], 8);
        if (&other != &sphere && length(apart) < 2) sphere.centre += 0.5 * (2 / length(apart) - 1) * apart;
      }
    }
  }
  return spheres;
}

TEST_CASE("creeping flow at a tiny viscosity stays slow in the gaps between touching spheres") {
  const BedShape bed = bed_in_box({dense_periodic_pack()}, {{Vector3{}, Vector3{{8, 8, 8}}}, kAll, kAll}, 0.25);
  const FlowRegion region = discretise(flow_geometry(bed), {.spacing_m = 0.25});
  const PackedSpan span(region, bed, kZ);
  const BedOptions options{.fluid = kFluid, .max_steps = 12'000};
  const Buffer<float> no_weights(fastest_backend(), 1);
  BedFlows flows(fastest_backend(), span, options, no_weights, nullptr);
  const BedPoint point = flows.solve({1e-3, 1e-9, 1e-3 * true_time_step_s(span, kFluid)}, [](const BedPoint&) {}).point;
  CHECK(point.relaxation_time < 0.5006);
  CHECK(point.peak_speed_m_s < 100 * point.velocity_m_s);
}

TEST_CASE("without its lattice drag, a dense pack's gradient hardly depends on the spacing" *
          doctest::skip(!long_tests_wanted())) {
  const std::vector<Sphere> spheres = dense_periodic_pack();
  const auto curve = [&](int cells_across, const std::vector<double>& velocities) {
    const double spacing = 2.0 / cells_across;
    const BedShape bed = bed_in_box({spheres}, {{Vector3{}, Vector3{{8, 8, 8}}}, kAll, kAll}, spacing);
    const FlowRegion region = discretise(flow_geometry(bed), {.spacing_m = spacing});
    return measure_bed(fastest_backend(), PackedSpan(region, bed, kZ), {kFluid, velocities});
  };
  const std::vector fine = curve(40, {5, 15, 50, 100});
  for (const auto& [cells_across, coarse] :
       {std::pair(20, curve(20, {5, 15, 50})), {30, curve(30, {5, 15, 50, 100})}}) {
    for (std::size_t p = 0; p < coarse.size(); ++p) {
      const double ratio = coarse[p].gradient_pa_m / fine[p].gradient_pa_m;
      MESSAGE(cells_across, " cells, Re ", 2 * fine[p].velocity_m_s, ": ", ratio, " of 40 cells; lattice drag ",
              coarse[p].lattice_drag_pa_m / coarse[p].gradient_pa_m, " and ",
              fine[p].lattice_drag_pa_m / fine[p].gradient_pa_m);
      CHECK(std::abs(ratio - 1) < 0.05);
    }
  }
}

TEST_CASE("the Finney pack lies near Kozeny-Carman when slow, and beside Ergun up to a Reynolds number of 200" *
          doctest::skip(data_missing() || !long_tests_wanted())) {
  const SphereList list = read_spheres({.path = data_folder() / "porous/finney_pack_centres.txt", .radius_m = 1});
  const double spacing = 2.0 / 30;
  const BedShape bed = bed_in_box({list.spheres}, {{Vector3{{-10, -10, -10}}, Vector3{{10, 10, 10}}}, kAll}, spacing);
  const FlowRegion region = discretise(flow_geometry(bed), {.spacing_m = spacing});
  const PackedSpan span(region, bed, kZ);
  CHECK(relative_error(span.porosity(), 0.3625) < 0.005);
  const BedOptions options{kFluid, {0.05, 0.5, 5, 15, 50, 100}};
  check_bed_resolution(span, options);
  const auto check_point = [&](const BedPoint& point, auto /*cells*/) {
    const double of_ergun = point.gradient_pa_m / kFluid.gradient_pa_m(ergun(span.porosity(), 2), point.velocity_m_s);
    MESSAGE("Re ", 2 * point.velocity_m_s, ": ", of_ergun, " of Ergun, within ",
            point.half_width_pa_m.value_or(0) / point.gradient_pa_m, ", ", point.steps, " steps, lattice drag ",
            point.lattice_drag_pa_m / point.gradient_pa_m);
    CHECK(point.state != BedState::not_converged);
    CHECK(std::abs(std::log(of_ergun)) < std::log(1.5));
  };
  const std::vector points = measure_bed(fastest_backend(), span, options, {.on_point = check_point});
  const double permeability = points.at(0).velocity_m_s / points.at(0).gradient_pa_m;
  const double creeping = by_permeability_study(bed, spacing, kZ);
  MESSAGE("porosity ", span.porosity(), ", permeability / radius^2 ", permeability, ", and by the permeability study ",
          creeping);
  CHECK(relative_error(permeability, creeping) < 0.01);
  CHECK(relative_error(permeability, kozeny_carman(span.porosity(), 2).permeability_m2) < 0.15);
}

}  // namespace
}  // namespace pumice::test
