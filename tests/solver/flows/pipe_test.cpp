// Flow in straight pipes and channels, against theory.
#include <complex>

#include "tests/solver/flows/flows.hpp"

namespace pumice::test {
namespace {

struct PoiseuilleErrors {
  double velocity;
  double pressure_drop;
  double mean_shear;  // the mean of the error's size, by area
  double worst_shear;
  double outflow;
};

PoiseuilleErrors poiseuille_errors(Backend& backend, const Pipe& pipe, const FlowSetup& setup, double flow) {
  const FlowResult result = simulate_flow(backend, pipe.region, setup);
  CHECK(result.converged);
  CHECK(result.density_variation < 0.03);
  CHECK(result.peak_lattice_speed < 0.101);
  const auto [error, speed] = velocity_error(pipe.region, result.last_frame, [&](const Vector3& position) {
    const std::optional<double> r = pipe.radial(position);
    return r ? std::optional(2 * flow / Pipe::kArea * (1 - *r * *r) * pipe.axis) : std::nullopt;
  });
  const auto& openings = result.last.openings;
  PoiseuilleErrors errors{error / speed,
                          relative_error(openings[0].pressure_pa - openings[1].pressure_pa, pipe.resistance() * flow),
                          0, 0, relative_error(-openings[1].flow_m3_s, flow)};
  const Vector3 shear = 4 * Pipe::kViscosity * flow / (Pipe::kArea * Pipe::kRadius) * pipe.axis;
  const std::vector<Vector3> areas = point_area_vectors(pipe.region.surface);
  for (std::size_t i = 0; i < areas.size(); ++i) {
    const double off = length(to_vector(result.last_frame.wall[i].shear_stress_pa) - shear) / length(shear);
    errors.mean_shear += off * length(areas[i]) / (2 * kPi * Pipe::kRadius * pipe.length_m);
    errors.worst_shear = std::max(errors.worst_shear, off);
  }
  MESSAGE(pipe.region.cells().count(), " cells, ", result.progress.steps, " steps: velocity ", errors.velocity,
          ", pressure drop ", errors.pressure_drop, ", shear ", errors.mean_shear, " and at worst ",
          errors.worst_shear);
  return errors;
}

// The outlet is at 100 mmHg.
PoiseuilleErrors driven_by_flow(Backend& backend, const Pipe& pipe, double reynolds) {
  const double flow = Pipe::flow_at_reynolds(reynolds);
  return poiseuille_errors(backend, pipe, Pipe::blood({Inflow{Waveform(flow)}, PressureOutlet{Waveform(13332)}}), flow);
}

void check_targets(const PoiseuilleErrors& errors) {
  CHECK(errors.pressure_drop < 0.02);
  CHECK(errors.mean_shear < 0.03);
  CHECK(errors.worst_shear < 0.08);
  CHECK(errors.outflow < 0.001);
}

TEST_CASE("a tilted pipe has Poiseuille's velocity at second order, its pressure drop and its wall shear stress") {
  const PoiseuilleErrors coarse = driven_by_flow(fastest_backend(), Pipe(10, 2, kTilted), 100);
  const PoiseuilleErrors fine = driven_by_flow(fastest_backend(), Pipe(20, 2, kTilted), 100);
  check_targets(fine);
  CHECK(std::log2(coarse.velocity / fine.velocity) > 1.8);
}

TEST_CASE("long: tilted pipes at more sizes and speeds" * doctest::skip(!long_tests_wanted())) {
  std::vector<double> errors;
  for (const int cells : {10, 20, 40, 80}) {
    // The time step falls as the square of the spacing, or the error of compressibility would stay.
    const double flow = Pipe::flow_at_reynolds(100);
    FlowSetup setup = Pipe::blood({Inflow{Waveform(flow)}, PressureOutlet{Waveform(0)}});
    setup.peak_lattice_speed = 1.0 / cells;
    setup.stop.tolerance = 1e-5;
    errors.push_back(poiseuille_errors(fastest_backend(), Pipe(cells, 3, kTilted), setup, flow).velocity);
  }
  keep_plot("pipe", {"A tilted pipe at Re 100",
                     {"cells across", true},
                     {"error of the velocity", true},
                     {{"Pumice", {10, 20, 40, 80}, errors, PlotStyle::line_and_markers},
                      {"second order", {10, 80}, {errors[0], errors[0] / 64}, PlotStyle::dashed}}});
  CHECK(std::log2(errors[1] / errors[3]) / 2 > 1.8);
  for (const int directions : {kD3Q19, kD3Q27}) {
    for (const double reynolds : {1, 100, 200, 500}) {
      INFO("D3Q", directions, " at Re ", reynolds);
      const PoiseuilleErrors found = driven_by_flow(fastest_backend(), Pipe(20, 5, kTilted, directions), reynolds);
      if (directions == kD3Q27 || reynolds < 500) check_targets(found);
    }
  }
}

TEST_CASE("pressures alone drive the same flow, and hold at the user's surface and not at the extensions' ends") {
  const Pipe pipe(14, 2, {{1, 1, 0}}, kD3Q27, 3e-3);
  const double flow = Pipe::flow_at_reynolds(20);
  const FlowSetup setup =
      Pipe::blood({PressureOutlet{Waveform(9000 + pipe.resistance() * flow)}, PressureOutlet{Waveform(9000)}});
  const PoiseuilleErrors errors = poiseuille_errors(fastest_backend(), pipe, setup, flow);
  CHECK(errors.pressure_drop < 0.005);
  CHECK(errors.outflow < 0.02);
}

// Boussinesq's series for the rectangle. An image's walls are smoothed, but not the edges of a duct.
TEST_CASE("a short duct has its pressure drop, as a box and as an image") {
  Mask mask({20, 14, 12});
  for_each_voxel({20, 12, 10}, [&](const Int3& voxel) { mask.set({voxel[kX], voxel[kY] + 1, voxel[kZ] + 1}, true); });
  double series = 0;
  for (int n = 1; n < 40; n += 2) series += std::tanh(n * kPi * 1.2 / 2) / std::pow(n, 5);
  const double flow = 4e-9;
  const double drop = flow / 1.2e-6 * 12 * Pipe::kViscosity / 1e-6 / (1 - 192 / 1.2 / std::pow(kPi, 5) * series) * 2e-3;
  for (const FlowGeometry& geometry :
       {flow_geometry(BoxShape{{{2e-3, 1.2e-3, 1e-3}}}), flow_geometry(SegmentedImage{mask, {1e-4}})}) {
    const FlowSample last = simulate_flow(fastest_backend(), region_of(geometry, 1e-4, {0, 1}),
                                          Pipe::blood({Inflow{Waveform(flow)}, PressureOutlet{Waveform(0)}}))
                                .last;
    MESSAGE("pressure drop ", last.openings[0].pressure_pa / drop);
    CHECK(relative_error(last.openings[0].pressure_pa, drop) < 0.02);
  }
}

std::complex<double> bessel(int order, std::complex<double> z) {
  std::complex<double> term = order == 0 ? 1.0 : z / 2.0;
  std::complex<double> sum = term;
  for (int k = 1; k < 60; ++k) sum += term *= -z * z / (4.0 * k * (k + order));
  return sum;
}

// Womersley (1955), J. Physiol. 127, 553, for a flow that reverses. The errors are shares of each quantity's amplitude.
// Returns that of the wall shear stress, which needs more cells than the rest, and is checked if a bound is given.
double check_womersley(const Pipe& pipe, double alpha, std::optional<double> most_shear_error) {
  using namespace std::complex_literals;
  const double omega = std::pow(alpha / Pipe::kRadius, 2) * Pipe::kViscosity / Pipe::kDensity;
  const double flow = Pipe::flow_at_reynolds(100);
  const std::complex<double> root = std::pow(1i, 1.5) * alpha;
  const std::complex<double> core = flow / Pipe::kArea / (1.0 - 2.0 * bessel(1, root) / (root * bessel(0, root)));
  const std::complex<double> drop = 1i * omega * Pipe::kDensity * core * pipe.length_m;
  const std::complex<double> shear =
      -Pipe::kViscosity * core * root * bessel(1, root) / bessel(0, root) / Pipe::kRadius;

  FlowSetup setup =
      Pipe::blood({Inflow{waveform_of(2 * kPi / omega, [&](double phase) { return flow * std::cos(phase); })},
                   PressureOutlet{Waveform(0)}});
  setup.stop = {.until = Until::periodic, .tolerance = 0.005};
  setup.frame_interval_s = kPi / omega / 4;
  std::vector<std::array<double, 3>> errors;  // for each frame: the velocity's, the exact velocity, and the shear's
  std::vector<double> drop_errors;
  Plot plot{"Womersley flow at alpha = " + std::to_string(std::lround(alpha)),
            {"cycles"},
            {"share of the amplitude"},
            {{"pressure drop"},
             {"exact", {}, {}, PlotStyle::dashed},
             {"wall shear stress", {}, {}, PlotStyle::markers},
             {"exact", {}, {}, PlotStyle::dashed}}};
  FlowObserver observer;
  observer.on_frame = [&](FlowFrame&& frame) {
    const std::complex<double> turn = std::exp(1i * omega * frame.time_s);
    const auto [error, speed] = velocity_error(pipe.region, frame, [&](const Vector3& position) {
      const std::optional<double> r = pipe.radial(position);
      return r ? std::optional((core * (1.0 - bessel(0, root * *r) / bessel(0, root)) * turn).real() * pipe.axis)
               : std::nullopt;
    });
    double mean = 0;
    for (const WallFlow& point : frame.wall)
      mean += dot(to_vector(point.shear_stress_pa), pipe.axis) / static_cast<double>(frame.wall.size());
    add_point(plot.series[2], omega * frame.time_s / (2 * kPi), mean / std::abs(shear));
    errors.push_back({error, speed, std::abs(mean - (shear * turn).real()) / std::abs(shear)});
  };
  observer.on_sample = [&](const FlowSample& sample, const FlowProgress& progress) {
    const double exact = (drop * std::exp(1i * omega * sample.time_s)).real();
    const double cycles = omega * sample.time_s / (2 * kPi);
    add_point(plot.series[0], cycles,
              (sample.openings[0].pressure_pa - sample.openings[1].pressure_pa) / std::abs(drop));
    add_point(plot.series[1], cycles, exact / std::abs(drop));
    add_point(plot.series[3], cycles, (shear * std::exp(1i * omega * sample.time_s)).real() / std::abs(shear));
    drop_errors.resize(progress.cycles + 1);
    drop_errors.back() =
        std::max(drop_errors.back(),
                 std::abs(sample.openings[0].pressure_pa - sample.openings[1].pressure_pa - exact) / std::abs(drop));
  };
  const FlowResult result = simulate_flow(fastest_backend(), pipe.region, setup, observer);
  REQUIRE(result.converged);
  if (alpha == 10) keep_plot("womersley", plot);
  std::array<double, 3> most{};
  for (const auto& frame : std::span(errors).last(8)) {
    for (int k = 0; k < 3; ++k) most[k] = std::max(most[k], frame[k]);
  }
  const double drop_error = drop_errors[result.progress.cycles - 1];
  MESSAGE("alpha ", alpha, ", ", result.progress.cycles, " cycles, ", result.progress.steps, " steps: velocity ",
          most[0] / most[1], ", pressure drop ", drop_error, ", shear ", most[2]);
  CHECK(most[0] / most[1] < 0.02);
  CHECK(drop_error < 0.02);
  if (!most_shear_error) return most[2];
  CHECK(most[2] < *most_shear_error);
  // The mean of |cos| is 2 / pi, and the mean stress vanishes.
  const FlowMeans& means = result.means.value();
  const std::size_t point = means.tawss_pa.size() / 2;
  CHECK(relative_error(means.tawss_pa[point], 2 / kPi * std::abs(shear)) < 2 * *most_shear_error);
  CHECK(length(to_vector(means.frame.wall[point].shear_stress_pa)) < 0.05 * std::abs(shear));
  return most[2];
}

TEST_CASE("Womersley flow at alpha = 4") { check_womersley(Pipe(16, 3, {{0, 0, 1}}), 4, 0.05); }

TEST_CASE("long: Womersley flow in a tilted pipe" * doctest::skip(!long_tests_wanted())) {
  const double coarse = check_womersley(Pipe(20, 3, kTilted), 4, std::nullopt);
  // The same extensions as at 20 cells: their length sets the error of the fluid that enters through the outlet.
  CHECK(check_womersley(Pipe(40, 3, kTilted, kD3Q19, 1.6e-3), 4, 0.03) < coarse / 2);
  check_womersley(Pipe(80, 4, kTilted), 10, 0.05);
}

// Between plates 1 mm apart, driven by a force. The stress is the force times the distance from the middle, whatever
// the fluid, and `rate_at(stress)` is the fluid's law.
template <class Law>
void check_channel(Backend& backend, const Rheology& fluid, double force_pa_m, const Law& rate_at) {
  constexpr double kHalf = 0.5e-3;
  constexpr double kSpacing = 2 * kHalf / 32;
  const FlowRegion region =
      region_of(flow_geometry(BoxShape{{{kSpacing, 2 * kHalf, kSpacing}}, {true, false, true}}), kSpacing, {});
  const FlowResult result = simulate_flow(
      backend, region, {.density_kg_m3 = 1000, .rheology = fluid, .body_force_pa_m = {{force_pa_m, 0, 0}}});
  const auto [error, speed] = velocity_error(region, result.last_frame, [&](const Vector3& position) {
    const double from = std::abs(position[kY] - kHalf);
    double sum = 0;
    for (int k = 0; k < 1000; ++k) sum += rate_at(force_pa_m * (from + (kHalf - from) * (k + 0.5) / 1000));
    return std::optional(Vector3{{sum * (kHalf - from) / 1000, 0, 0}});
  });
  MESSAGE(name_of(backend), ", ", result.progress.steps, " steps: velocity ", error / speed);
  CHECK(result.converged);
  CHECK(error / speed < 0.01);
  CHECK(relative_error(result.last_frame.wall.front().shear_stress_pa[kX], force_pa_m * kHalf) < 0.01);
  CHECK(relative_error(result.last.wall_forces_n[0][kX], force_pa_m * kHalf * kSpacing * kSpacing) < 0.002);
}

TEST_CASE("power-law, Casson and Carreau-Yasuda fluids in a channel") {
  check_channel(fastest_backend(), PowerLaw{0.2, 0.5, 1e-5, 0.4}, 8000,
                [](double stress) { return std::pow(stress / 0.2, 2); });
  check_channel(cpu_backend(), PowerLaw{1e-4, 1.5, 1e-5, 1}, 2000,
                [](double stress) { return std::pow(stress / 1e-4, 1 / 1.5); });
  check_channel(cpu_backend(), Casson{3e-3, 0.1, 1}, 2000,
                [](double stress) { return std::pow(std::max(std::sqrt(stress) - std::sqrt(0.1), 0.0), 2) / 3e-3; });
  check_channel(cpu_backend(), CarreauYasuda{0.056, 0.00345, 1.902, 1.25, 0.22}, 400, [](double stress) {
    double rate = 0;
    for (int k = 0; k < 100; ++k)
      rate = stress / (0.00345 + 0.05255 * std::pow(1 + std::pow(1.902 * rate, 1.25), -0.78 / 1.25));
    return rate;
  });
}

}  // namespace
}  // namespace pumice::test
