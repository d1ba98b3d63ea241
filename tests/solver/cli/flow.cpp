// The flow study from the command line: naming the openings, and how a run ends.
#include <algorithm>

#include "tests/solver/cli/vessel.hpp"

namespace pumice::test {
namespace {

namespace fs = std::filesystem;

TEST_CASE_FIXTURE(Vessel, "a new flow case names the openings, marks its guess of the unit, and can be run") {
  const Outcome guessed = pumice("new flow tube.stl");
  check_mentions(guessed.out, {"2 x 2 x 4", "unit: mm    # CONFIRM", "near: [10.00, 20.00, 30.00]", "20.00, 34.00]"});
  check_mentions(guessed.err, {"unit: mm"});
  check_mentions(pumice("new flow tube.stl --unit cm").out, {"unit: cm\n"});
  CHECK(pumice("new flow tube.stl --unit furlong").exit == 2);
  for (const std::string& text : {guessed.out, pumice("new flow").out}) {
    write_text(folder / "elsewhere/new.yaml", text);
    const Outcome outcome = pumice("run elsewhere/new.yaml --backend cpu --set solver.max_steps=10");
    CHECK_MESSAGE(outcome.exit == 3, outcome.err);
  }
}

TEST_CASE_FIXTURE(Shell, "a new permeability case shows the labels, and leaves the choice to the user") {
  write_rock(duct_along_y());
  write_text(folder / "rock.mhd",
             "NDims = 3\nDimSize = 20 30 40\nElementType = MET_UCHAR\nElementDataFile = rock.raw\n");
  const Outcome outcome = pumice("new permeability rock.mhd");
  check_mentions(outcome.out, {"20 x 30 x 40", "0 (15.0%)"});
  write_text(folder / "rock.yaml", outcome.out);
  CHECK(pumice("run rock.yaml").exit == 2);
  const Result result = solve("--set geometry.fluid_value=0 --set geometry.voxel_size=2um");
  CHECK(relative_error(result.number("permeability/y/voxel2"), kDuctVoxel2) < 1e-3);
}

TEST_CASE_FIXTURE(Vessel, "check lists the openings however the case names them, and writes nothing") {
  const auto before = snapshot(folder.path());
  const Outcome good = pumice("check tube.yaml --backend cpu");
  CHECK(good.exit == 0);
  // Re = 4 density flow / (pi viscosity diameter)
  check_mentions(good.out, {"10.00, 20.00, 34.00", "0.00, 0.00, -1.00", "100 Pa", "Reynolds number   1.93", "Memory"});
  const std::vector<std::pair<std::string, std::string>> mistakes{
      {"openings.out=null", "\n  outlet_1: {near: [10.00, 20.00, 34.00], pressure: 0 Pa}"},
      {"openings=null", "leaves out 2"},
      {"openings.out.near=null", "needs either `near` or `face`"},
      {"openings.out.near=[10,20,30.5]", "same opening as `in`"},
      {"openings.out.near=[10,20,32.1]", "two openings"},
      {"openings.out.near=[0.01,0.02,0.034]", "far from every opening"},
      {"probes.p=[10,23,32]", "probes.p lies outside the fluid"},
      {"walls.lid.velocity=[0,0,0]", "Its walls are: surface"},
      {"output.every=1e-9s", "shorter than two time steps"}};
  for (const auto& [setting, cause] : mistakes) {
    const Outcome outcome = pumice("check tube.yaml --backend cpu --set '" + setting + "'");
    CHECK(outcome.exit == 2);
    check_mentions(outcome.err, {cause});
    check_mentions(outcome.out, {"10.00, 20.00, 30.00", "10.00, 20.00, 34.00"});
  }
  CHECK(snapshot(folder.path()) == before);
}

TEST_CASE_FIXTURE(Vessel, "a steady run gives Poiseuille's flow, and its resolved case repeats it") {
  const Result result = solved(R"(--set 'probes={"=a,\"b": [10, 20, 32]}')");
  CHECK(result.text("status") == "converged");
  CHECK(relative_error(result.number("openings/in/flow"), kFlowM3S) < 0.005);
  CHECK(relative_error(result.number("openings/out/flow"), -kFlowM3S) < 0.005);
  CHECK(relative_error(result.number("openings/in/area"), kFlowM3S / kMeanSpeedMS) < 0.002);
  const double drop_pa = result.number("openings/in/pressure") - result.number("openings/out/pressure");
  CHECK(relative_error(drop_pa, 2 * kWallStressPa * kLengthM / kRadiusM) < 0.05);
  CHECK(relative_error(result.number("wall_shear_stress/mean"), kWallStressPa) < 0.05);
  CHECK(relative_error(result.number("probes/=a,\"b/velocity/2"), 2 * kMeanSpeedMS) < 0.05);
  CHECK(read_text(folder / "out/probes.csv").starts_with(R"(time_s,"velocity_x_m_s:=a,""b",)"));
  CHECK(relative_error(read_columns(folder / "out/openings.csv").at("flow_m3_s:in").back(), kFlowM3S) < 0.005);

  REQUIRE(pumice("run out/case.yaml --backend cpu --output again").exit == 0);
  CHECK(read_text(folder / "again/openings.csv") == read_text(folder / "out/openings.csv"));
}

TEST_CASE_FIXTURE(Shell, "an image's faces are openings, and its points may be voxels of the whole image") {
  write_rock(duct_along_y());
  write_text(folder / "rock.yaml", R"(study: flow
geometry: {image: rock.raw, size: [20, 30, 40], voxel_size: 0.1 mm, fluid_value: 0, crop: {x: [2, 20], y: [10, 30]}}
fluid: {density: 1000 kg/m3, viscosity: 10 mPa s}
openings: {in: {face: y-, velocity: 1 cm/s}, out: {face: y+, pressure: 0}}
probes: {a: [9 voxels, 15 voxels, 12 voxels], b: [0.9 mm, 1.5 mm, 1.2 mm]}
)");
  const Result result = solve();
  CHECK(relative_error(result.number("openings/in/flow"), 0.01 * 120e-8) < 0.005);
  CHECK(relative_error(result.number("openings/in/centre/1"), 0.95e-3) < 1e-9);
  CHECK(relative_error(result.number("probes/a/pressure"), result.number("probes/b/pressure")) < 1e-6);
  CHECK(result.number("probes/a/pressure") > 0);
}

TEST_CASE_FIXTURE(Vessel, "a closed opening is a wall") {
  const Outcome outcome = pumice(
      "check tube.yaml --set 'openings={in: {near: [10, 20, 30], pressure: 1 Pa}, "
      "end: {near: [10, 20, 34], closed: true}}' --set 'body_force=[0, 0, 1 Pa/m]'");
  CHECK_MESSAGE(outcome.exit == 0, outcome.err);
  check_mentions(outcome.out, {"0.00, 0.00, 1.00   closed"});
}

TEST_CASE_FIXTURE(Vessel, "a body force follows its table, and a wall turns by the right-hand rule") {
  write_wave(2);
  write_text(folder / "tube.yaml", R"(study: flow
geometry: {generate: {shape: pipe, diameter: 2 mm, length: 0.25 mm}, spacing: 0.125 mm, periodic: x}
fluid: {density: 1060 kg/m3, viscosity: 35 mPa s}
body_force: {amplitude: [1 kPa/m, 0, 0], waveform: wave.csv}
walls: {pipe: {angular_velocity: [60 rpm, 0, 0], centre: [0, 0, 0]}}
probes: {p: [0, 0.5 mm, 0]}
)");
  const Result result = solved();
  CHECK(relative_error(result.number("probes/p/velocity/0"), 2e3 * (1e-6 - 0.25e-6) / (4 * kViscosityPaS)) < 0.02);
  CHECK(relative_error(result.number("probes/p/velocity/2"), 2 * std::numbers::pi * 0.5e-3) < 0.02);
}

TEST_CASE_FIXTURE(Vessel, "a flow that is cut short is written and marked") {
  const Outcome outcome = run("--set solver.max_steps=20");
  CHECK(outcome.exit == 3);
  check_mentions(outcome.out, {"NOT CONVERGED", "solver.max_steps"});
  CHECK(Result(folder / "out").text("status") == "not_converged");
  CHECK(fs::exists(folder / "out/wall.vtp"));
}

TEST_CASE_FIXTURE(Vessel, "an unstable run leaves what came before, and keeps earlier results") {
  REQUIRE(run("--set solver.max_steps=2").exit == 3);
  const Outcome outcome =
      run("--overwrite --set fluid.viscosity=3.5cP --set openings.in.profile=plug --set openings.in.flow=1L/s "
          "--set geometry.spacing=0.4mm --set time.until=1s");
  REQUIRE(outcome.exit == 4);
  check_mentions(outcome.err, {"spacing"});
  const Result result(folder / "out");
  CHECK(result.text("status") == "unstable");
  CHECK(!result.has("openings/in/flow"));
  CHECK(Result(folder / "out/earlier/1").text("status") == "not_converged");
  for (const auto& [heading, values] : read_columns(folder / "out/energy.csv")) {
    CHECK(std::ranges::all_of(values, [](double value) { return std::isfinite(value); }));
  }
}

TEST_CASE_FIXTURE(Vessel, "a frame that cannot be written ends the run, and leaves nothing") {
  const Outcome outcome = pumice(
      "run tube.yaml --backend cpu --output out --set time.until=5ms --set output.every=1ms "
      "--set output.layout=sparse",
      "ulimit -f 64;");
  CHECK(outcome.exit == 5);
  check_mentions(outcome.err, {"flow_00000"});
  CHECK(!fs::exists(folder / "out"));
}

}  // namespace
}  // namespace pumice::test
