// Times a command of this program as a user waits for it: a process of its own, from its start to its exit.
#include "solver/bench/own_process.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <fstream>

#include "platform/errors.hpp"
#include "platform/stopwatch.hpp"
#include "platform/threads.hpp"
#include "solver/output/folder.hpp"

namespace pumice::bench {
namespace {

// As the program was started with it: the Khronos OpenCL loader cuts OCL_ICD_FILENAMES short, in place.
const std::vector<std::string> kEnvironment = [] {
  std::vector<std::string> variables;
  for (char** variable = environ; *variable != nullptr; ++variable) variables.emplace_back(*variable);
  return variables;
}();

std::vector<char*> as_c_array(std::vector<std::string>& texts) {
  std::vector<char*> pointers(texts.size() + 1);
  std::ranges::transform(texts, pointers.begin(), [](std::string& text) { return text.data(); });
  return pointers;
}

// With its summary discarded.
void run_program(std::vector<std::string> words) {
  std::vector<std::string> variables = kEnvironment;
  const std::vector<char*> arguments = as_c_array(words);
  const std::vector<char*> environment = as_c_array(variables);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
  pid_t child = 0;
  const int failure = posix_spawnp(&child, arguments[0], &actions, nullptr, arguments.data(), environment.data());
  posix_spawn_file_actions_destroy(&actions);
  int status = 0;
  if (failure != 0) throw ResourceError("The benchmark cannot start " + words[0] + ".");
  if (waitpid(child, &status, 0) != child || status != 0) {
    throw ResourceError("The benchmark's run did not converge, or failed as said above.");
  }
}

}  // namespace

double process_seconds(const Setup& setup, const char* command, const std::filesystem::path& folder,
                       const std::vector<std::string>& more, int processes) {
  const DeviceInfo& device = setup.backend.device();
  std::vector<std::string> words{std::filesystem::read_symlink("/proc/self/exe"),
                                 command,
                                 setup.case_file,
                                 "--quiet",
                                 "--output",
                                 folder,
                                 "--backend",
                                 backend_name(device.backend),
                                 "--device",
                                 std::to_string(device.index),
                                 "--threads",
                                 std::to_string(std::max(1, thread_count() / processes))};
  for (const std::string& setting : setup.settings) words.insert(words.end(), {"--set", setting});
  words.insert(words.end(), more.begin(), more.end());
  if (processes > 1) {
    const bool has_a_core_each = thread_count() == processes;
    words.insert(words.begin(), {"mpirun", "-n", std::to_string(processes), "--oversubscribe", "--use-hwthread-cpus",
                                 "--bind-to", has_a_core_each ? "hwthread" : "none"});
  }
  const Stopwatch watch;
  run_program(words);
  return watch.seconds();
}

std::pair<double, nlohmann::json> time_run(const Setup& setup, bool with_fields, int processes) {
  const std::filesystem::path folder = setup.scratch / "run";
  const double seconds =
      process_seconds(setup, "run", folder,
                      {"--set", with_fields ? "output.fields=[velocity, pressure]" : "output.fields=[]"}, processes);
  auto result = nlohmann::json::parse(std::ifstream(folder / kResultName));
  std::filesystem::remove_all(folder);
  const std::string& device = setup.backend.device().name;
  if (result["device"] != device) throw ResourceError("The benchmark's run took another device than " + device + ".");
  return {seconds, std::move(result)};
}

}  // namespace pumice::bench
