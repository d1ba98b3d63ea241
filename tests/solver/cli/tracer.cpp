// A tracer from the command line: its units, its files, and what is refused.
#include <numbers>

#include "tests/solver/cli/program.hpp"

namespace pumice::test {
namespace {

TEST_CASE_FIXTURE(Shell, "a tracer takes its flow from a velocity, a Peclet number or the pressure gradient") {
  write_rock(duct_along_y());
  // 15 % of the box is pores, and it is 60 um long.
  const std::string options = "--set permeability.axes=[y] --set 'tracer.diffusivity=1000 um2/s' ";
  const Result by_velocity = solve(options + "--set 'tracer.velocity=0.15 mm/s'");
  CHECK(relative_error(by_velocity.number("tracer/y/residence_time/mean"), 0.06) < 0.002);
  for (const char* name : {"tracer_y.csv", "tracer_y.svg", "tracer_y.pvd", "frames/tracer_y_00004.vti"}) {
    CHECK_MESSAGE(std::filesystem::exists(folder / "rock.out" / name), name);
  }
  const Result by_peclet = solve(options + "--set tracer.peclet=20 --set tracer.length=20um");
  CHECK(relative_error(by_peclet.number("tracer/y/superficial_velocity"), 0.15e-3) < 1e-6);
  const Result by_gradient = solve(options + "--set 'permeability.pressure_gradient=50 kPa/m'");
  CHECK(relative_error(by_gradient.number("tracer/y/superficial_velocity"), kDuctVoxel2 * 4e-12 / 1e-3 * 50e3) < 1e-3);

  // So slow a reaction converts k times the mean residence time.
  for (const char* rate : {"0.1 1/s", "0.1/s", "0.1 s^-1", "6 /min"}) {
    const Result reacting =
        solve(options + "--set tracer.velocity=0.15mm/s --set 'tracer.fluid_reaction=" + rate + "'");
    CHECK(relative_error(reacting.number("tracer/y/conversion"), 0.1 * 0.06) < 0.01);
  }
}

TEST_CASE_FIXTURE(Shell, "a tracer that cannot run is refused with the cure") {
  write_rock(duct_along_y());
  const auto refusal = [&](const std::string& options) {
    const Outcome outcome = pumice("run rock.yaml --backend cpu --set tracer.diffusivity=1e-9m2/s " + options);
    CHECK(outcome.exit == 2);
    return outcome.err;
  };
  check_mentions(refusal("--set tracer.velocity=1e-12m/s"), {"steps", "tracer.max_steps", "faster"});
  check_mentions(refusal("--set tracer.peclet=3"), {"tracer.length", "missing"});
  check_mentions(refusal("--set tracer.wall_reaction=1mm/s --set permeability.boundaries=periodic"), {"sealed"});
  CHECK(!std::filesystem::exists(folder / "rock.out/result.json"));
}

TEST_CASE_FIXTURE(Shell, "a tracer follows a steady flow from opening to opening") {
  write_text(folder / "rock.yaml", R"(study: flow
geometry: {generate: {shape: pipe, diameter: 2 mm, length: 4 mm, axis: [2, 2, 1]}, spacing: 0.125 mm}
fluid: {density: 1000 kg/m3, viscosity: 4 mPa s}
openings:
  inlet: {near: [0, 0, 0], flow: 0.05 mL/s}
  outlet: {near: [2.7 mm, 2.7 mm, 1.3 mm], pressure: 0 Pa}
tracer: {diffusivity: 0.5 mm2/s, injection: pulse}
output: {fields: []}
)");
  const Result result = solve();
  CHECK(relative_error(result.number("tracer/residence_time/mean"), std::numbers::pi * 4e-9 / 0.05e-6) < 0.01);
  CHECK(result.number("tracer/balance/error") < 1e-6);
  CHECK(!std::filesystem::exists(folder / "rock.out/tracer.pvd"));
  check_mentions(pumice("check rock.yaml --set time.until=1s").err, {"tracer", "steady"});
  check_mentions(pumice("check rock.yaml --set tracer.diffusivity=1m2/s").err, {"tracer.max_steps"});
}

}  // namespace
}  // namespace pumice::test
