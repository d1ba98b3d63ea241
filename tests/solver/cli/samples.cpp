// Samples that users bring, from the file to result.json and the summary.
#include <algorithm>

#include "tests/solver/cli/program.hpp"

namespace pumice::test {
namespace {

TEST_CASE_FIXTURE(Shell, "one duct carries flow along its own axis, in SI") {
  write_rock(duct_along_y());
  const Result result = solve("--set permeability.formation_factor=true");
  CHECK(result.text("status") == "converged");
  CHECK(result.text("backend") == "cpu");
  CHECK(result.number("fluid_cells") == 12 * 10 * 30);
  CHECK(result.number("porosity/total") == 0.15);
  CHECK(result.number("porosity/connected/y") == 0.15);
  CHECK(result.number("porosity/connected/x") == 0);
  CHECK(result.number("permeability/x/m2") == 0);
  CHECK(result.number("permeability/z/mD") == 0);
  CHECK(relative_error(result.number("permeability/y/m2"), kDuctVoxel2 * 4e-12) < 1e-3);
  CHECK(relative_error(result.number("permeability/y/mD"), kDuctVoxel2 * 4e-12 / 9.869233e-16) < 1e-3);
  CHECK(result.number("permeability/y/iteration_error") <= 1e-3);
  CHECK(relative_error(result.number("formation_factor/y"), 1 / 0.15) < 1e-3);
  CHECK(relative_error(result.number("tortuosity_factor/y"), 1) < 1e-3);
  CHECK(relative_error(result.number("hydraulic_tortuosity/y"), 1) < 1e-3);
  CHECK(!result.has("formation_factor/x"));
  check_mentions(read_text(folder / "rock.out/convergence.csv"), {"axis,steps,permeability_m2", "\ny,10,"});

  const Result doubled = solve("--set geometry.voxel_size=4um");
  CHECK(relative_error(doubled.number("permeability/y/m2"), 4 * result.number("permeability/y/m2")) < 1e-12);
  CHECK(relative_error(doubled.number("specific_surface"), result.number("specific_surface") / 2) < 1e-12);
}

TEST_CASE_FIXTURE(Shell, "the relaxation time, the precision and the back end leave the permeability alone") {
  write_rock(duct_along_y());
  for (const std::string options :
       {"--set solver.relaxation_time=0.6", "--set solver.relaxation_time=2", "--set solver.accelerate=false",
        "--set solver.precision=float64", "--set solver.ordering=hilbert", "--backend opencl"}) {
    CAPTURE(options);
    const Outcome outcome = pumice("run rock.yaml " + options);
    REQUIRE_MESSAGE(outcome.exit == 0, outcome.err);
    CHECK(relative_error(Result(folder / "rock.out").number("permeability/y/voxel2"), kDuctVoxel2) < 1e-3);
  }
}

TEST_CASE_FIXTURE(Shell, "the number of threads changes no bit of the results") {
  write_rock(noise_mask({40, 36, 32}, 0.7, 1));
  const Result one = solve("--set permeability.axes=z --threads 1");
  const Result three = solve("--set permeability.axes=z --threads 3");
  CHECK(one.number("permeability/z/m2") == three.number("permeability/z/m2"));
  CHECK(read_text(folder / "rock.out/flow_z.vti") == read_text(folder / "rock.out/earlier/1/flow_z.vti"));
}

TEST_CASE_FIXTURE(Shell, "a sample with no path has permeability 0, with the reason") {
  const auto check_closed = [&](auto is_fluid, const std::string& reason) {
    write_rock(mask_of({8, 8, 8}, is_fluid));
    const Outcome outcome = pumice("run rock.yaml --set permeability.axes=x");
    REQUIRE_MESSAGE(outcome.exit == 0, outcome.err);
    check_mentions(outcome.out, {"No path along x", reason});
    const Result result(folder / "rock.out");
    CHECK(result.number("permeability/x/m2") == 0);
    CHECK(result.number("steps") == 0);
  };
  check_closed([](const Int3&) { return false; }, "the sample is all solid");
  check_closed([](const Int3& at) { return at[kX] < 7 && at[kY] == 3 && at[kZ] == 3; }, "x = 7 is all solid");
  // A wall one voxel thick at 45 degrees.
  check_closed([](const Int3& at) { return at[kX] != std::clamp(at[kY], 1, 6); }, "no pores connect");
}

TEST_CASE_FIXTURE(Shell, "a diagonal channel gives a tensor that points along it") {
  for (const int slope : {1, -1}) {
    write_rock(mask_of({16, 16, 4}, [=](const Int3& at) { return (at[kX] - slope * at[kY] + 16) % 16 < 6; }));
    const Result result = solve("--set permeability.boundaries=periodic");
    const double xx = result.number("permeability/tensor_m2/0/0");
    CHECK(relative_error(result.number("permeability/x/m2"), xx) < 1e-3);
    CHECK(relative_error(result.number("permeability/tensor_m2/0/1"), slope * xx) < 2e-3);
    CHECK(result.number("permeability/principal_m2/2") < 2e-3 * xx);
  }
}

TEST_CASE_FIXTURE(Shell, "periodic faces that do not match are solved as asked, and their share is told") {
  // A slot that steps sideways by three of its four voxels from one end to the other.
  write_rock(mask_of({16, 12, 4}, [](const Int3& at) { return at[kY] >= at[kX] / 4 && at[kY] < at[kX] / 4 + 4; }));
  const Outcome outcome = pumice("run rock.yaml --set permeability.boundaries=periodic --set permeability.axes=x");
  REQUIRE_MESSAGE(outcome.exit == 0, outcome.err);
  check_mentions(outcome.out, {"x faces do not match", "75.0 %"});
  CHECK(Result(folder / "rock.out").number("face_mismatch/x") == 0.75);
  CHECK(Result(folder / "rock.out").number("permeability/x/m2") > 0);
}

TEST_CASE_FIXTURE(Shell, "a run that hits its step limit is written, marked, and exits with 3") {
  write_rock(duct_along_y());
  const Outcome outcome = pumice("run rock.yaml --set solver.max_steps=10");
  CHECK(outcome.exit == 3);
  check_mentions(outcome.out, {"not converged", "solver.max_steps"});
  CHECK(Result(folder / "rock.out").text("status") == "not_converged");
  CHECK(Result(folder / "rock.out").number("steps") == 10);
}

TEST_CASE_FIXTURE(Shell, "a float16 result is marked approximate") {
  write_rock(duct_along_y());
  const Outcome outcome =
      pumice("run rock.yaml --set 'solver={precision: float16, accelerate: false}' --set permeability.tolerance=1%");
  REQUIRE_MESSAGE(outcome.exit == 0, outcome.err);
  check_mentions(outcome.out, {"approximate"});
  check_mentions(read_text(folder / "rock.out/result.json"), {R"("approximate": true)"});
}

TEST_CASE_FIXTURE(Shell, "a raw file's type, byte order and index order reach the reader") {
  const Mask duct = duct_along_y();
  write_rock(duct);
  std::string voxels;
  for_each_voxel({40, 30, 20},
                 [&](const Int3& at) { voxels += duct.fluid({at[2], at[1], at[0]}) ? "\xff\xfe" : "\1\1"; });
  write_text(folder / "rock.raw", voxels);
  const Result result = solve(
      "--set geometry.type=int16 --set geometry.endian=big --set geometry.order=xyz --set geometry.fluid_value=-2");
  CHECK(relative_error(result.number("permeability/y/voxel2"), kDuctVoxel2) < 1e-3);
}

}  // namespace
}  // namespace pumice::test
