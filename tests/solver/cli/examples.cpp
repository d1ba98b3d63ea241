// Every example in cases/ runs, and gives the answer known for it.
#include <numbers>

#include "tests/solver/cli/program.hpp"

namespace pumice::test {
namespace {

struct Known {
  std::string key;
  double value;
  double tolerance;
};

TEST_CASE_FIXTURE(Shell, "the examples give their known answers") {
  using std::numbers::pi;
  const double radius = 1e-3 * std::cbrt(3 * 0.216 / (8 * pi));
  // Each of the four sealed sides, 160 um apart, takes a Brinkman layer that is sqrt(k) thick.
  const auto in_duct = [](double k) { return k * std::pow(1 - 2 * std::sqrt(k) / 160e-6, 2); };
  const std::map<std::string, Known> answers{
      // Zick and Homsy (1982), at 17 cells a diameter
      {"bed.yaml", {"points/0/apparent_permeability", 2 * std::pow(1.03398e-3 / 2, 2) / (9 * 0.343 * 16.335), 0.02}},
      {"pack.yaml", {"porosity/total", 0.3, 0.01}},
      {"porosity_sweep.yaml", {"porosity/total", 0.3, 0.02}},
      {"sub_volumes.yaml", {"sub_volumes/sizes/1/porosity/mean", 0.4, 0.01}},
      // Layers in series
      {"filter_wall.yaml", {"permeability/z/m2", 40 / (4 / in_duct(5 * 9.869233e-16) + 20 / in_duct(0.5e-12)), 0.001}},
      // Zick and Homsy (1982)
      {"sphere_array.yaml", {"permeability/principal_m2/2", 2 * radius * radius / (9 * 0.216 * 7.739), 0.02}},
      // Poiseuille's flow. The mean over voxel centres exceeds the slit's true mean by 1 / (2 width^2) = 0.125%.
      {"slit.yaml", {"permeability/x/m2", 0.8 * 0.2e-3 * 0.2e-3 / 12, 0.00225}},
      {"pipe.yaml", {"permeability/z/m2", pi / 4 / (1.05 * 1.05) * 1e-3 * 1e-3 / 32, 0.02}},
      {"tilted_pipe.yaml", {"openings/inlet/pressure", 128 * 3.5e-3 * 6e-3 * 1e-7 / (pi * 16e-12), 0.03}},
      {"windkessel.yaml", {"openings/outlet/pressure", 90 * 133.322, 0.01}},
      // Taylor and Aris
      {"taylor_dispersion.yaml", {"tracer/x/dispersion/coefficient", 1e-9 * (1 + 100.0 * 100 / 210), 0.02}},
      {"breakthrough.yaml", {"tracer/x/residence_time/mean", 0.5 * 0.32e-3 / 0.1e-3, 0.02}},
      // Marchi, Suero and Araki (2009)
      {"cavity.yaml", {"probes/backflow/velocity/0", -0.2140417 * 0.01, 0.02}},
      // Schäfer and Turek (1996), at only ten cells across the cylinder
      {"cylinder.yaml", {"forces/cylinder/0", 5.5795 * 0.2 * 0.2 * 0.1 * 0.02 / 2, 0.05}},
  };
  std::filesystem::copy(source_folder() / "cases", folder.path());
  std::size_t examples = 0;
  for (const auto& entry : std::filesystem::directory_iterator(source_folder() / "cases")) {
    if (entry.path().extension() != ".yaml") continue;
    const std::string name = entry.path().filename();
    CAPTURE(name);
    const Outcome outcome = pumice("run " + name + " --output out");
    REQUIRE_MESSAGE(outcome.exit == 0, outcome.err);
    REQUIRE(answers.contains(name));
    const Known& known = answers.at(name);
    CHECK(relative_error(Result(folder / "out").number(known.key), known.value) < known.tolerance);
    ++examples;
  }
  CHECK(examples == answers.size());
}

TEST_CASE_FIXTURE(Shell,
                  "a block of Berea sandstone gives a separate solver's values" * doctest::skip(data_missing())) {
  write_text(folder / "rock.yaml", "study: permeability\ngeometry: {voxel_size: 5.345 um, fluid_value: 0}\n");
  const Result result =
      solve("--set 'geometry.image=" + (data_folder() / "porous/berea_400.tif.zip").string() +
            "' --set 'geometry.crop={x: [0, 128], y: [256, 384], z: [0, 128]}' --set output.fields=[]");
  CHECK(relative_error(result.number("permeability/x/voxel2"), 0.08080) < 1e-3);
  CHECK(relative_error(result.number("permeability/y/voxel2"), 0.06167) < 1e-3);
  CHECK(relative_error(result.number("permeability/z/voxel2"), 0.018431) < 1e-3);
}

}  // namespace
}  // namespace pumice::test
