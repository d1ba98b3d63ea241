// The commands, their streams, and where results go.
#include "tests/solver/cli/program.hpp"

namespace pumice::test {
namespace {

namespace fs = std::filesystem;

TEST_CASE_FIXTURE(Shell, "the program tells its version, its commands and its devices") {
  const auto check_tells = [&](const std::string& arguments, std::initializer_list<std::string> parts) {
    const Outcome outcome = pumice(arguments);
    CHECK(outcome.exit == 0);
    check_mentions(outcome.out, parts);
  };
  check_tells("--version", {"pumice 0."});
  check_tells("--help", {"run", "check", "devices"});
  check_tells("run --help", {"--set", "--output", "--backend", "--device", "--threads", "--overwrite", "--quiet"});
  check_tells("devices", {"cuda", "opencl", "cpu"});
  CHECK(pumice("").exit == 2);
  CHECK(pumice("rnu rock.yaml").exit == 2);
}

TEST_CASE_FIXTURE(Shell, "bench measures a case beside its baselines, and leaves nothing behind") {
  write_rock(duct_along_y());
  const auto before = snapshot(folder.path());
  const Outcome outcome =
      pumice("bench rock.yaml --backend cpu --mirror 40 --only kernels,run,grey --json", "export TMPDIR=$PWD;");
  CHECK(outcome.exit == 0);
  check_mentions(outcome.out,
                 {"40 x 40 x 40", "device copy", "src[adjacency[i]]", "MFLUPS", "bytes_per_cell", "process_s"});
  check_mentions(outcome.out, {"half grey (Darcy)", "percent_of_open"});
  CHECK(snapshot(folder.path()) == before);
}

TEST_CASE_FIXTURE(Shell, "check shows the sample and writes nothing") {
  write_rock(duct_along_y());
  const auto before = snapshot(folder.path());
  const Outcome outcome = pumice("check --set geometry.voxel_size=3um rock.yaml --backend cpu");
  CHECK(outcome.exit == 0);
  check_mentions(outcome.out, {"20 x 30 x 40 voxels of 3 um", "255 (85.0%)", "15.00 %", "No path along x", "█",
                               "Back end          cpu", "Memory"});
  CHECK(snapshot(folder.path()) == before);
}

TEST_CASE_FIXTURE(Shell, "auto leaves a GPU alone for a small sample, whatever the threads") {
  const auto taken = [&](const std::string& options) {
    REQUIRE(pumice("run rock.yaml " + options).exit == 0);
    return Result(folder / "rock.out").text("backend");
  };
  write_rock(duct_along_y());
  if (pumice("check rock.yaml").out.find("Back end          cpu") != std::string::npos) {
    MESSAGE("skipped: there is no GPU");
    return;
  }
  CHECK(taken("") == "cpu");
  CHECK(taken("--threads 1") == "cpu");
  const std::string gpu = taken("--set 'permeability.tolerance=0.01 %'");
  CHECK(gpu != "cpu");
  CHECK(taken("--backend " + gpu) == gpu);
  write_rock(noise_mask({64, 64, 64}, 0.7, 1));
  CHECK(taken("") == gpu);
}

TEST_CASE_FIXTURE(Shell, "progress goes to stderr unless quiet, and the summary to stdout") {
  write_rock(duct_along_y());
  const Outcome loud = pumice("run rock.yaml");
  check_mentions(loud.err, {"Running on " + Result(folder / "rock.out").text("backend"), "along y"});
  CHECK(loud.err.find('\r') == std::string::npos);
  const Outcome quiet = pumice("run rock.yaml --quiet");
  CHECK(quiet.err.empty());
  check_mentions(quiet.out, {"Permeability, mD", "iteration error", "Throat width", "rock.out/earlier/1"});
}

TEST_CASE_FIXTURE(Shell, "the written case repeats the run, even into its own folder with the image inside") {
  write_rock(noise_mask({12, 10, 8}, 0.8, 2));
  fs::create_directory(folder / "rock.out");
  fs::rename(folder / "rock.raw", folder / "rock.out/rock.raw");
  const Result first = solve("--set geometry.image=rock.out/rock.raw --set permeability.tolerance=0.5%");
  const std::string written = read_text(folder / "rock.out/case.yaml");
  for (const std::string again :
       {"rock.out/case.yaml", "rock.out/case.yaml --overwrite", "rock.out/earlier/1/case.yaml"}) {
    const Outcome outcome = pumice("run --backend cpu --output rock.out " + again);
    REQUIRE_MESSAGE(outcome.exit == 0, outcome.err);
    CHECK(Result(folder / "rock.out").number("permeability/z/m2") == first.number("permeability/z/m2"));
    CHECK(read_text(folder / "rock.out/case.yaml") == written);
  }
  CHECK(fs::exists(folder / "rock.out/earlier/2/result.json"));
  CHECK(!fs::exists(folder / "rock.out/earlier/3"));
}

TEST_CASE_FIXTURE(Shell, "a case of the user's named case.yaml is not replaced") {
  write_rock(duct_along_y());
  fs::rename(folder / "rock.yaml", folder / "case.yaml");
  const auto before = snapshot(folder.path());
  CHECK(pumice("run case.yaml --output . --overwrite").exit == 2);
  CHECK(snapshot(folder.path()) == before);
}

TEST_CASE_FIXTURE(Shell, "paths are relative to the case, and one typed in the shell must not be ambiguous") {
  write_rock(duct_along_y());
  fs::create_directory(folder / "study");
  fs::rename(folder / "rock.yaml", folder / "study/rock.yaml");
  CHECK(pumice("check study/rock.yaml").exit == 2);
  CHECK(pumice("check study/rock.yaml --set geometry.image=rock.raw").exit == 0);
  fs::copy(folder / "rock.raw", folder / "study");
  check_mentions(pumice("check study/rock.yaml --set geometry.image=rock.raw").err, {"full path"});
  CHECK(pumice("run study/rock.yaml").exit == 0);
  CHECK(fs::exists(folder / "study/rock.out/result.json"));
}

}  // namespace
}  // namespace pumice::test
