// Beds through the command line.
#include <algorithm>

#include "tests/solver/cli/program.hpp"
#include "tests/support/meshes.hpp"

namespace pumice::test {
namespace {

constexpr const char* kBed = R"(study: bed
geometry: {spheres: pack.csv, unit: mm, spacing: 0.1 mm}
fluid: {density: 1000 kg/m3, viscosity: 1 mPa s}
bed: {reynolds: [5, 0.1]}
)";
constexpr const char* kBox = " --set 'geometry.box={x: [0, 1.2], y: [0, 1.2], z: [0, 1.2]}'";

TEST_CASE_FIXTURE(Shell, "a bed in a tube writes its curve, its profiles and its fields") {
  write_text(folder / "pack.csv", "x,y,z,d\n0.2,0,0,0.8\n-0.2,0,0.7,0.8\n");
  write_text(folder / "rock.yaml", kBed);
  const Result result = solve("--set 'geometry.tube={diameter: 1.3 mm, entry: 1, exit: 1}'");
  CHECK(result.text("status") == "converged");
  CHECK(relative_error(result.number("points/1/velocity"), 5e-6 / 0.8e-3) < 1e-9);
  const std::string sheet =
      pumice("check rock.yaml --backend cpu --set geometry.spacing=20um --set geometry.tube.diameter=1.3").out;
  CHECK(relative_error(std::stod(sheet.substr(sheet.find("Porosity") + 8)) / 100,
                       1 - 2 * 0.512 / 6 / (1.69 / 4 * 1.5)) < 0.005);
  CHECK(result.number("points/0/pressure_drop") > 1.5e-3 * result.number("points/0/pressure_gradient"));
  CHECK(result.number("fit/inertial_coefficient") > 0);
  const auto files = snapshot(folder / "rock.out");
  check_mentions(files.at("radial.csv"), {"radius_m,porosity,velocity_1_m_s,velocity_2_m_s\n"});
  check_mentions(files.at("curve.svg"), {"Ergun", "Radial profiles"});
  CHECK(std::ranges::count(files.at("curve.csv"), '\n') == 3);
  CHECK(files.contains(result.text("points/1/fields")));
}

TEST_CASE_FIXTURE(Shell, "a tracer takes volume / flow to pass a bed in a tube") {
  write_text(folder / "pack.csv", "x,y,z,d\n0.2,0,0,0.8\n");
  write_text(folder / "rock.yaml", kBed);
  const Result result = solve(
      "--set 'geometry.tube={diameter: 1.3 mm, entry: 1.02, exit: 1.04}' --set geometry.spacing=65um "
      "--set bed.reynolds=5 --set output.fields=[] --set 'tracer.diffusivity=5e-7 m2/s'");
  const double length_m = 2.86e-3 - 0.512e-9 / 6 / (1.69e-6 / 4);  // of the fluid, if it filled the tube
  CHECK(relative_error(result.number("tracer/1/residence_time/mean"), length_m / result.number("points/0/velocity")) <
        0.03);
}

TEST_CASE_FIXTURE(Shell, "a bed's mistakes are named, and the spacing that is offered will do") {
  write_text(folder / "rock.yaml", kBed);
  write_text(folder / "pack.csv", "x,y,z,d\n0,0,0,0.8\n0.6,0.6,O.6,0.8\n");
  const auto refusal = [&](const std::string& options) {
    const Outcome outcome = pumice("run rock.yaml --backend cpu" + options);
    CHECK(outcome.exit == 2);
    return outcome.err;
  };
  check_mentions(refusal(kBox), {"pack.csv, line 3", "`O.6`"});
  write_text(folder / "pack.csv", "x,y,z,d\n0,0,0,0.8\n");
  check_mentions(refusal(""), {"geometry.box", "-0.4 to 0.4"});
  check_mentions(refusal(kBox + std::string(" --set 'bed.velocities=1 mm/s'")), {"either `velocities` or `reynolds`"});
  const std::string fast = kBox + std::string(" --set bed.reynolds=600");
  const std::string message = refusal(fast);
  const std::size_t start = message.rfind("A spacing of ") + 13;
  const std::string spacing = message.substr(start, message.find(" would do") - start);
  CHECK(pumice("check rock.yaml --backend cpu --set 'geometry.spacing=" + spacing + "'" + fast).exit == 0);
  CHECK(pumice("run rock.yaml --backend cpu --set solver.max_steps=100" + std::string(kBox)).exit == 3);
}

TEST_CASE_FIXTURE(Shell, "a new bed case can be checked, from a list or from bodies") {
  write_text(folder / "pack.csv", "x,y,z,r\n0,0,0,0.5\n1,1,1,0.5\n");
  write_stl(folder / "pack.stl", joined(sphere_mesh({}, 0.5), sphere_mesh({{1, 1, 1}}, 0.5)));
  for (const std::string file : {"pack.csv", "pack.stl"}) {
    write_text(folder / "rock.yaml", pumice("new bed --unit mm " + file).out);
    const Outcome outcome = pumice("check rock.yaml --backend cpu");
    CHECK_MESSAGE(outcome.exit == 0, outcome.err);
    check_mentions(outcome.out, {"2 from " + file, "Porosity"});
  }
}

}  // namespace
}  // namespace pumice::test
