// Every failure has its message and exit code, and leaves earlier results untouched.
#include <chrono>
#include <csignal>
#include <thread>

#include "tests/solver/cli/program.hpp"

namespace pumice::test {
namespace {

namespace fs = std::filesystem;

struct AfterARun : Shell {
  std::map<std::string, std::string> results;

  AfterARun() {
    write_rock(duct_along_y());
    REQUIRE(solve().text("status") == "converged");
    results = snapshot(folder / "rock.out");
  }

  void check_failed(const Outcome& outcome, int exit, std::initializer_list<std::string> parts) const {
    CHECK_MESSAGE(outcome.exit == exit, outcome.err);
    CHECK(outcome.out.empty());
    check_mentions(outcome.err, parts);
    CHECK(snapshot(folder / "rock.out") == results);
  }

  Outcome run(const std::string& options, const std::string& before = "") const {
    return pumice("run rock.yaml --overwrite " + options, before);
  }

  // Starts a run that would take far longer than the test, and waits until it has staged its first file.
  pid_t start_long_run() const {
    write_text(folder / "long.yaml",
               "study: permeability\n"
               "geometry: {generate: {shape: slit, size: [8, 2000, 8], width: 1990 um}, voxel_size: 1 um}\n"
               "permeability: {boundaries: periodic}\n"
               "solver: {accelerate: false, relaxation_time: 0.6}\n");
    const pid_t process = start("run long.yaml --backend cpu --threads 1 --output rock.out --overwrite");
    for (int wait = 0; wait < 3000 && !fs::exists(folder / "rock.out/.pumice-staging/new/case.yaml"); ++wait) {
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
    return process;
  }
};

TEST_CASE_FIXTURE(AfterARun, "bad input exits with 2") {
  check_failed(pumice("run none.yaml --output rock.out"), 2, {"none.yaml", "cannot read"});
  check_failed(run("--set geometry.image=none.raw"), 2, {"none.raw", "not found"});
  check_failed(run("--set 'geometry.size=[20, 30, 41]'"), 2, {"rock.raw", "24000", "24600", "[20, 30, 40]"});
  check_failed(run("--set geometry.voxel_size=2"), 2, {"geometry.voxel_size", "no unit"});
  check_failed(run("--set geometry.voxel_size=null"), 2, {"rock.yaml, line 2", "geometry.voxel_size is missing"});
  check_failed(run("--set geometry.fluid_value=null"), 2, {"fluid_value is missing", "0 (15.0%)", "255 (85.0%)"});
  check_failed(run("--set geometry.fluid_value=1"), 2, {"fluid_value", "matches no voxel"});
  check_failed(run("--set 'geometry.crop.z=[0, 41]'"), 2, {"crop", "41"});
  check_failed(run("--set 'geometry.fluid_value=[0, 255]' --set permeability.boundaries=periodic"), 2, {"unbounded"});
  for (const std::string options : {"--threads 0", "--backend metal", "--fast", "--output ''", "other.yaml"}) {
    check_failed(run(options), 2, {"pumice run --help"});
  }

  fs::resize_file(folder / "rock.raw", 23'000);
  check_failed(run(""), 2, {"rock.raw", "23000", "24000"});
  write_text(folder / "rock.yaml", read_text(folder / "rock.yaml") + "  voxelsize: 2 um\n");
  check_failed(run(""), 2, {"rock.yaml, line 7", "`voxel_size`"});
}

TEST_CASE_FIXTURE(AfterARun, "a stored spacing is never guessed at") {
  const auto describe_as = [&](const std::string& spacing) {
    write_text(folder / "rock.mhd", "ObjectType = Image\nNDims = 3\nDimSize = 20 30 40\nElementSpacing = " + spacing +
                                        "\nElementType = MET_UCHAR\nElementDataFile = rock.raw\n");
  };
  describe_as("0.002 0.002 0.002");
  check_failed(run("--set geometry.image=rock.mhd --set geometry.voxel_size=null"), 2, {"0.002 with no unit"});
  check_failed(run("--set geometry.image=rock.mhd --set geometry.endian=big"), 2, {"only applies to raw"});
  describe_as("1 1 2.5");
  check_failed(run("--set geometry.image=rock.mhd"), 2, {"not cubes", "1 x 1 x 2.5"});
}

TEST_CASE_FIXTURE(AfterARun, "a missing device, too little memory or no room to write exits with 5") {
  check_failed(run("--backend cuda", "export CUDA_VISIBLE_DEVICES=;"), 5, {"cuda"});
  check_failed(run("--backend cpu --device 7"), 5, {"device"});
#ifdef __SANITIZE_ADDRESS__
  MESSAGE("skipped the limit on memory, under which AddressSanitizer cannot start");
#else
  check_failed(run("--backend cpu --threads 2 --set geometry=null --set geometry.voxel_size=1um "
                   "--set 'geometry.generate={shape: slit, size: 300, width: 290 um}'",
                   "ulimit -v 1500000;"),
               5, {"needs", "GB of memory", "free"});
#endif
  check_failed(run("--backend cpu", "ulimit -f 4;"), 5, {"flow_y.vti"});
  check_failed(run("--output rock.raw/out"), 5, {"Cannot write", "rock.raw/out"});
}

TEST_CASE_FIXTURE(AfterARun, "a signal ends a run with 128 plus its number") {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    const pid_t process = start_long_run();
    kill(process, signal);
    kill(process, signal);
    const Outcome outcome = wait(process);
    CHECK(outcome.exit == 128 + signal);
    check_mentions(outcome.err, {"Interrupted"});
    CHECK(snapshot(folder / "rock.out/earlier/1") == results);
    fs::remove_all(folder / "rock.out/.pumice-staging");
  }
}

TEST_CASE_FIXTURE(AfterARun, "a folder in use is refused, and is free again once its run is killed") {
  const pid_t process = start_long_run();
  const Outcome second = run("");
  kill(process, SIGKILL);
  CHECK(wait(process).exit == -SIGKILL);
  CHECK(second.exit == 5);
  check_mentions(second.err, {"another run"});
  CHECK(solve().text("status") == "converged");
  CHECK(snapshot(folder / "rock.out/earlier/1") == results);
}

}  // namespace
}  // namespace pumice::test
