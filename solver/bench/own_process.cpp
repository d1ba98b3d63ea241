// Times a command of this program as a user waits for it: a process of its own, from its start to its exit.
#include "solver/bench/own_process.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "platform/errors.hpp"
#include "platform/stopwatch.hpp"
#include "platform/threads.hpp"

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

// Runs this program again, with its summary discarded.
void run_self(std::vector<std::string> words) {
  std::vector<std::string> variables = kEnvironment;
  const std::vector<char*> arguments = as_c_array(words);
  const std::vector<char*> environment = as_c_array(variables);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
  pid_t child = 0;
  const int failure = posix_spawn(&child, "/proc/self/exe", &actions, nullptr, arguments.data(), environment.data());
  posix_spawn_file_actions_destroy(&actions);
  int status = 0;
  if (failure != 0 || waitpid(child, &status, 0) != child || status != 0) {
    throw ResourceError("The benchmark's run did not converge, or failed as said above.");
  }
}

}  // namespace

double process_seconds(const Setup& setup, const char* command, const std::filesystem::path& folder,
                       const std::vector<std::string>& more) {
  const DeviceInfo& device = setup.backend.device();
  std::vector<std::string> words{"pumice",        command,
                                 setup.case_file, "--quiet",
                                 "--output",      folder,
                                 "--backend",     backend_name(device.backend),
                                 "--device",      std::to_string(device.index),
                                 "--threads",     std::to_string(thread_count())};
  for (const std::string& setting : setup.settings) words.insert(words.end(), {"--set", setting});
  words.insert(words.end(), more.begin(), more.end());
  const Stopwatch watch;
  run_self(words);
  return watch.seconds();
}

}  // namespace pumice::bench
