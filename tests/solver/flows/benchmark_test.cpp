// Published benchmarks: the cavity, the cylinder in a channel, and the Taylor-Green vortex.
#include <fmt/core.h>

#include "tests/solver/flows/flows.hpp"

namespace pumice::test {
namespace {

// The least u on x = 1/2, and the largest and least v on y = 1/2.
void check_cavity(double reynolds, int cells, const std::array<double, 3>& expected,
                  const std::vector<double>& places = {}) {
  const double spacing = 1.0 / cells;
  const FlowRegion region = region_of(flow_geometry(BoxShape{{{1, 1, spacing}}, {false, false, true}}), spacing, {});
  FlowSetup setup{.density_kg_m3 = 1,
                  .rheology = Newtonian{1 / reynolds},
                  .moving_walls = {{wall_named(region, "y+"), {{1, 0, 0}}}}};
  constexpr int kPoints = 400;
  for (int k = 0; k < kPoints; ++k) {
    setup.probes_m.push_back({{0.5, (k + 0.5) / kPoints, spacing / 2}});
    setup.probes_m.push_back({{(k + 0.5) / kPoints, 0.5, spacing / 2}});
  }
  const FlowResult result = simulate_flow(fastest_backend(), region, setup);
  CHECK(result.converged);
  std::array<double, 3> found{};
  Plot plot{fmt::format("The cavity at Re {}", reynolds),
            {"y for u, x for v"},
            {"velocity / lid's speed"},
            {{"u on x = 1/2"},
             {"v on y = 1/2"},
             {"converged extrema", places, {expected.begin(), expected.end()}, PlotStyle::markers}}};
  for (int k = 0; k < kPoints; ++k) {
    const double u = result.last.probes[2 * k].velocity_m_s[kX];
    const double v = result.last.probes[2 * k + 1].velocity_m_s[kY];
    found = {std::min(found[0], u), std::max(found[1], v), std::min(found[2], v)};
    add_point(plot.series[0], (k + 0.5) / kPoints, u);
    add_point(plot.series[1], (k + 0.5) / kPoints, v);
  }
  if (!places.empty()) keep_plot("cavity", plot);
  MESSAGE("Re ", reynolds, ", ", cells, " cells, ", result.progress.steps, " steps: ", found[0], ", ", found[1], ", ",
          found[2]);
  for (int k = 0; k < 3; ++k) CHECK(relative_error(found[k], expected[k]) < 0.01);
}

// Marchi, Suero and Araki (2009).
TEST_CASE("the cavity at Re 100") { check_cavity(100, 64, {-0.2140417, 0.1795728, -0.2538030}); }

// Botella and Peyret (1998).
TEST_CASE("long: the cavity at Re 1000" * doctest::skip(!long_tests_wanted())) {
  check_cavity(1000, 256, {-0.3885698, 0.3769447, -0.5270771}, {0.1717, 0.1578, 0.9092});
}

// Schaefer and Turek (1996). The cells across the cylinder must be a multiple of 10.
struct Channel {
  Channel(int cells, bool is_flat, double mean_speed)
      : spacing(0.1 / cells),
        depth(is_flat ? spacing : 0.41),
        centre(is_flat ? 0.2 : 0.5),
        region(region_of(
            flow_geometry(BoxShape{
                {{is_flat ? 2.2 : 2.5, 0.41, depth}}, {false, false, is_flat}, {{{{centre, 0.2, 0}}, 0.1, kZ}}}),
            spacing, {0, 1})),
        setup{.density_kg_m3 = 1,
              .rheology = Newtonian{1e-3},
              .openings = {Inflow{Waveform(mean_speed * 0.41 * depth), ProfileKind::parabolic},
                           PressureOutlet{Waveform(0)}},
              .probes_m = {{{centre - 0.05, 0.2, depth / 2}}, {{centre + 0.05, 0.2, depth / 2}}}},
        unit_force(mean_speed * mean_speed * 0.1 * depth / 2) {}

  [[nodiscard]] Vector3 coefficients(const FlowSample& sample) const {
    return 1 / unit_force * sample.wall_forces_n[wall_named(region, "cylinder")];
  }

  void check_steady(double drag, double pressure_difference) const {
    const FlowResult result = simulate_flow(fastest_backend(), region, setup);
    const double difference = result.last.probes[0].pressure_pa - result.last.probes[1].pressure_pa;
    MESSAGE(result.progress.steps, " steps: drag ", coefficients(result.last)[kX], ", lift ",
            coefficients(result.last)[kY], ", pressure difference ", difference);
    CHECK(result.converged);
    CHECK(relative_error(coefficients(result.last)[kX], drag) < 0.01);
    CHECK(relative_error(difference, pressure_difference) < 0.03);
  }

  double spacing;
  double depth;
  double centre;
  FlowRegion region;
  FlowSetup setup;
  double unit_force;
};

TEST_CASE("the drag of the cylinder in 2D-1") { Channel(20, true, 0.2).check_steady(5.57953523384, 0.11752016697); }

TEST_CASE("long: the drag of the cylinder in 3D-1Z" * doctest::skip(!long_tests_wanted())) {
  Channel(30, false, 0.2).check_steady(6.18533, 0.1710);
}

TEST_CASE("long: the Strouhal number of the cylinder in 2D-2" * doctest::skip(!long_tests_wanted())) {
  Channel channel(40, true, 1);
  channel.setup.stop = {.until = Until::time, .time_s = 10};
  Plot plot{"The cylinder in 2D-2", {"time (s)"}, {"coefficient"}, {{"drag"}, {"lift"}}};
  std::vector<double> rises;
  Vector3 most{};
  std::array<double, 2> before{};
  const auto on_sample = [&](const FlowSample& sample, const FlowProgress&) {
    const Vector3 now = channel.coefficients(sample);
    if (sample.time_s > 7) {
      if (before[1] < 0 && now[kY] >= 0)
        rises.push_back(std::lerp(before[0], sample.time_s, before[1] / (before[1] - now[kY])));
      for (const Axis axis : kAxes) most[axis] = std::max(most[axis], now[axis]);
    }
    before = {sample.time_s, now[kY]};
    for (const Axis axis : {kX, kY}) {
      if (sample.time_s > 1) add_point(plot.series[axis], sample.time_s, now[axis]);
    }
  };
  simulate_flow(fastest_backend(), channel.region, channel.setup, {.on_sample = on_sample});
  keep_plot("cylinder", plot);
  REQUIRE(rises.size() > 5);
  const double strouhal = 0.1 * static_cast<double>(rises.size() - 1) / (rises.back() - rises.front());
  MESSAGE("Strouhal number ", strouhal, ", peak drag ", most[kX], ", peak lift ", most[kY]);
  CHECK(relative_error(strouhal, 0.30184) < 0.02);
}

std::vector<FlowSample> taylor_green(int cells, double reynolds, double until_s, double smagorinsky_constant) {
  const FlowRegion region = region_of(flow_geometry(BoxShape{{{2 * kPi, 2 * kPi, 2 * kPi}}, {true, true, true}}),
                                      2 * kPi / cells, {}, kD3Q27);
  const auto initial = [](const Vector3& at) {
    const auto [x, y, z] = static_cast<std::array<double, 3>>(at);
    return std::pair(std::cos(z) * Vector3{{std::sin(x) * std::cos(y), -std::cos(x) * std::sin(y), 0}},
                     (std::cos(2 * x) + std::cos(2 * y)) * (std::cos(2 * z) + 2) / 16);
  };
  std::vector<FlowSample> samples;
  simulate_flow(
      fastest_backend(), region,
      {.density_kg_m3 = std::pow(2 * kPi, -3),
       .rheology = Newtonian{std::pow(2 * kPi, -3) / reynolds},
       .initial =
           [&](const Vector3& at) { return std::pair(initial(at).first, std::pow(2 * kPi, -3) * initial(at).second); },
       .stop = {.until = Until::time, .time_s = until_s},
       .smagorinsky_constant = smagorinsky_constant},
      {.on_sample = [&](const FlowSample& sample, const FlowProgress&) { samples.push_back(sample); },
       .wants_cells = false});
  return samples;
}

TEST_CASE("a Taylor-Green vortex starts with its energy and dissipation, and loses what it dissipates") {
  for (const double constant : {0.0, 0.17}) {
    const std::vector samples = taylor_green(32, 100, 3, constant);
    CHECK(relative_error(samples.front().kinetic_energy_j, 0.125) < 1e-4);
    // An eddy viscosity of (C dx)^2 times the shear rate, whose cube has the mean 0.8374 in this field.
    CHECK(relative_error(samples.front().dissipation_w, 0.75 / 100 + std::pow(constant * 2 * kPi / 32, 2) * 0.8374) <
          0.01);
    double dissipated = 0;
    for (std::size_t k = 1; k < samples.size(); ++k) {
      dissipated +=
          (samples[k].dissipation_w + samples[k - 1].dissipation_w) / 2 * (samples[k].time_s - samples[k - 1].time_s);
    }
    CHECK(relative_error(samples.front().kinetic_energy_j - samples.back().kinetic_energy_j, dissipated) < 0.05);
  }
}

// van Rees and others (2011), J. Comput. Phys. 230, 2794.
TEST_CASE("long: the Taylor-Green vortex at Re 1600 has its dissipation peak" * doctest::skip(!long_tests_wanted())) {
  const std::vector samples = taylor_green(320, 1600, 10, 0);
  std::array<double, 2> peak{};
  Plot plot{"The Taylor-Green vortex at Re 1600",
            {"time"},
            {"dissipation"},
            {{"-dE/dt"}, {"2 nu S:S"}, {"spectral peak", {8.97}, {0.0128575}, PlotStyle::markers}}};
  for (std::size_t k = 1; k + 1 < samples.size(); ++k) {
    const double loss = (samples[k - 1].kinetic_energy_j - samples[k + 1].kinetic_energy_j) /
                        (samples[k + 1].time_s - samples[k - 1].time_s);
    peak = std::max(peak, {loss, samples[k].time_s});
    add_point(plot.series[0], samples[k].time_s, loss);
    add_point(plot.series[1], samples[k].time_s, samples[k].dissipation_w);
  }
  keep_plot("taylor_green", plot);
  MESSAGE("peak ", peak[0], " at ", peak[1]);
  CHECK(relative_error(peak[0], 0.0128575) < 0.03);
  CHECK(relative_error(peak[1], 8.97) < 0.03);
}

TEST_CASE("a cylinder that turns inside a box drags the fluid at its wall along, and no mass is lost") {
  const BoxShape box{{{1, 1, 0.025}}, {false, false, true}, {{{{0.45, 0.52, 0}}, 0.5, kZ}}};
  const FlowRegion region = region_of(flow_geometry(box), 0.025, {});
  const FlowSetup setup{.density_kg_m3 = 1,
                        .rheology = Newtonian{0.01},
                        .moving_walls = {{wall_named(region, "cylinder"), {}, {{0, 0, 4}}, {{0.45, 0.52, 0}}}},
                        .probes_m = {{{0.7, 0.52, 0.0125}}}};
  const FlowResult result = simulate_flow(fastest_backend(), region, setup);
  CHECK(result.converged);
  CHECK(length(result.last.probes[0].velocity_m_s - Vector3{{0, 1, 0}}) < 0.02);
  double pressure = 0;
  for (const FlowCell& cell : result.last_frame.cells) pressure += cell.pressure_pa;
  CHECK(std::abs(pressure) / static_cast<double>(region.cells().count()) < 1e-4);
}

TEST_CASE("two bodies of fluid that a turning cylinder parts stay at one mean pressure") {
  const FlowRegion region = region_of(
      flow_geometry(BoxShape{{{2, 0.5, 0.05}}, {false, false, true}, {{{{0.8, 0.27, 0}}, 0.8, kZ}}}), 0.05, {});
  REQUIRE(region.domain.paths.count == 2);
  const FlowResult result =
      simulate_flow(fastest_backend(), region,
                    {.density_kg_m3 = 1,
                     .rheology = Newtonian{0.05},
                     .moving_walls = {{wall_named(region, "cylinder"), {}, {{0, 0, 2.5}}, {{0.8, 0.27, 0}}}},
                     .stop = {.until = Until::time, .time_s = 20},
                     .probes_m = {{{0.1, 0.25, 0.025}}, {{1.9, 0.25, 0.025}}}});
  CHECK(std::abs(result.last.probes[0].pressure_pa - result.last.probes[1].pressure_pa) <
        1);  // density x speed squared
}

}  // namespace
}  // namespace pumice::test
