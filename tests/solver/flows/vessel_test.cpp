// Real vessels and the FDA's nozzle, from their files as they are.
#include "tests/solver/flows/flows.hpp"

namespace pumice::test {
namespace {

FlowGeometry vessel(const char* name, double unit_m) {
  return flow_geometry(find_lumen(read_mesh(data_folder() / "vessels" / name, unit_m)));
}

// All found openings, starting with the one nearest to a point.
std::vector<std::size_t> inlet_first(const FlowGeometry& geometry, const Vector3& near_m) {
  std::vector<std::size_t> order(geometry.openings.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::size_t k) { return length(geometry.openings[k].section.centre_m - near_m); });
  return order;
}

void check_beats(const FlowGeometry& geometry, const Vector3& inlet_m, double spacing_m, double flow_m3_s) {
  const FlowRegion region = region_of(geometry, spacing_m, inlet_first(geometry, inlet_m));
  const Waveform shape = read_waveform(data_folder() / "vessels/ica_waveform.txt").waveform;
  FlowSetup setup = Pipe::blood(std::vector<OpeningCondition>(region.openings.size(), PressureOutlet{Waveform(13332)}));
  setup.openings[0] = Inflow{shape.scaled(flow_m3_s / shape.mean())};
  setup.stop = {.until = Until::time, .time_s = 2 * shape.period_s().value()};
  const FlowResult result = simulate_flow(fastest_backend(), region, setup, {.wants_cells = false});
  const auto& openings = result.means.value().sample.openings;
  double outflow = 0;
  for (const auto& opening : std::span(openings).subspan(1)) outflow -= opening.flow_m3_s;
  MESSAGE(region.cells().count(), " cells, ", result.progress.steps, " steps: inflow ",
          openings[0].flow_m3_s / flow_m3_s, ", outflow ", outflow / flow_m3_s);
  CHECK(relative_error(openings[0].flow_m3_s, flow_m3_s) < 0.005);
  CHECK(relative_error(outflow, openings[0].flow_m3_s) < 0.005);
}

constexpr Vector3 kCarotidInlet{{1.6e-3, 5.8e-3, -30.9e-3}};

TEST_CASE("a slow beat through the coarse carotid keeps its mass" * doctest::skip(data_missing())) {
  check_beats(vessel("carotid_bifurcation_capped.stl", 1e-3), kCarotidInlet, 0.5e-3, 0.6e-6);
}

TEST_CASE("long: beats through the carotid and the leaky aneurysm keep their mass" *
          doctest::skip(data_missing() || !long_tests_wanted())) {
  check_beats(vessel("carotid_bifurcation_capped.stl", 1e-3), kCarotidInlet, 0.15e-3, 6e-6);
  check_beats(vessel("aneurysm_leaky_caps.stl", 1), {{-22.4e-3, 18.5e-3, -29.75e-3}}, 0.15e-3, 4e-6);
}

// Hariharan and others (2011), J. Biomech. Eng. 133, 041002: the mean and the standard deviation of five laboratories'
// speeds on the axis, in m/s, by the distance from the step in mm.
TEST_CASE("long: the FDA's nozzle at Re 500" * doctest::skip(data_missing() || !long_tests_wanted())) {
  constexpr std::array<std::array<double, 3>, 15> kStations{{{-88, .0871, .0040},
                                                             {-64, .0878, .0018},
                                                             {-48, .1995, .0206},
                                                             {-42, .3786, .0019},
                                                             {-20, .6804, .0228},
                                                             {-8, .7333, .0302},
                                                             {0, .7280, .0216},
                                                             {8, .7257, .0191},
                                                             {16, .7032, .0223},
                                                             {24, .6671, .0111},
                                                             {32, .6378, .0110},
                                                             {40, .6246, .0136},
                                                             {48, .6146, .0152},
                                                             {60, .5367, .0565},
                                                             {80, .4591, .0410}}};
  const FlowGeometry geometry = vessel("fda_nozzle.stl", 1);
  const FlowRegion region = region_of(geometry, 0.2e-3, inlet_first(geometry, {{-1, 0, 0}}));
  FlowSetup setup{.density_kg_m3 = 1056,
                  .rheology = Newtonian{0.0035},
                  .openings = {Inflow{Waveform(5.20624e-6)}, PressureOutlet{Waveform(0)}}};
  setup.stop = {.until = Until::time, .time_s = 2.5};
  for (const auto& station : kStations) setup.probes_m.push_back({{1e-3 * station[0], 0, 0}});
  const FlowResult result = simulate_flow(fastest_backend(), region, setup, {.wants_cells = false});
  Plot plot{"The FDA's nozzle at Re 500",
            {"distance from the step (mm)"},
            {"speed on the axis (m/s)"},
            {{"Pumice"}, {"measured, with two standard deviations", {}, {}, PlotStyle::markers}}};
  for (std::size_t k = 0; k < kStations.size(); ++k) {
    const auto [position, mean, deviation] = kStations[k];
    const double speed = result.last.probes[k].velocity_m_s[kX];
    add_point(plot.series[0], position, speed);
    add_point(plot.series[1], position, mean);
    plot.series[1].error.push_back(2 * deviation);
    MESSAGE(position, " mm: ", speed / mean);
    CHECK(std::abs(speed - mean) < std::max(0.1 * mean, 2 * deviation));
  }
  keep_plot("nozzle", plot);
}

}  // namespace
}  // namespace pumice::test
