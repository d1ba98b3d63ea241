// Runs the program that was built beside the tests, as a user would from a shell.
#include "tests/solver/cli/program.hpp"

#include <fmt/format.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <nlohmann/json.hpp>

namespace pumice::test {

struct Result::Parsed {
  nlohmann::json json;
};

Result::Result(const std::filesystem::path& folder)
    : parsed_(std::make_shared<Parsed>(Parsed{nlohmann::json::parse(read_text(folder / "result.json")).flatten()})) {}

bool Result::has(const std::string& key) const { return parsed_->json.contains("/" + key); }
double Result::number(const std::string& key) const { return parsed_->json.at("/" + key); }
std::string Result::text(const std::string& key) const { return parsed_->json.at("/" + key); }

pid_t Shell::start(const std::string& arguments, const std::string& before) const {
  const std::filesystem::path program = std::filesystem::read_symlink("/proc/self/exe").replace_filename("pumice");
  const std::string command =
      fmt::format(R"(cd "$1" && {} exec "$2" {} >"$3/$$.out" 2>"$3/$$.err")", before, arguments);
  const pid_t process = fork();
  if (process == 0) {
    for (const int signal : {SIGINT, SIGHUP}) std::signal(signal, SIG_DFL);  // the tests may run with them ignored
    execl("/bin/sh", "sh", "-c", command.c_str(), "sh", folder.path().c_str(), program.c_str(), streams.path().c_str(),
          nullptr);
    _exit(127);
  }
  REQUIRE(process > 0);
  return process;
}

Outcome Shell::wait(pid_t process) const {
  int status = 0;
  REQUIRE(waitpid(process, &status, 0) == process);
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status),
          read_text(streams / fmt::format("{}.out", process)), read_text(streams / fmt::format("{}.err", process))};
}

void Shell::write_rock(const Mask& mask) const {
  std::string voxels;
  for_each_voxel(mask.size(), [&](const Int3& voxel) { voxels += mask.fluid(voxel) ? '\0' : '\xff'; });
  write_text(folder / "rock.raw", voxels);
  write_text(folder / "rock.yaml", fmt::format("study: permeability\n"
                                               "geometry:\n"
                                               "  image: rock.raw\n"
                                               "  size: [{}]\n"
                                               "  voxel_size: 2 um\n"
                                               "  fluid_value: 0\n",
                                               fmt::join(mask.size(), ", ")));
}

Result Shell::solve(const std::string& options) const {
  const Outcome outcome = pumice("run rock.yaml --backend cpu " + options);
  REQUIRE_MESSAGE(outcome.exit == 0, outcome.err);
  return Result(folder / "rock.out");
}

Mask duct_along_y() {
  return mask_of({20, 30, 40}, [](const Int3& at) { return at[kX] >= 3 && at[kX] < 15 && at[kZ] >= 7 && at[kZ] < 17; });
}

}  // namespace pumice::test
