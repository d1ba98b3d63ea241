// `pumice run` as a user waits for it: a process of its own, from its start to its exit.
#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <nlohmann/json.hpp>

#include "platform/errors.hpp"
#include "platform/stopwatch.hpp"
#include "platform/threads.hpp"
#include "solver/bench/bench.hpp"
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

Row time_process(const Setup& setup, std::string name, const std::string& fields) {
  const DeviceInfo& device = setup.backend.device();
  const std::filesystem::path folder = setup.scratch / "run";
  std::vector<std::string> words{"pumice",        "run",
                                 setup.case_file, "--quiet",
                                 "--output",      folder,
                                 "--backend",     backend_name(device.backend),
                                 "--device",      std::to_string(device.index),
                                 "--threads",     std::to_string(thread_count())};
  for (const std::string& setting : setup.settings) words.insert(words.end(), {"--set", setting});
  words.insert(words.end(), {"--set", "output.fields=" + fields});
  const Stopwatch watch;
  run_self(words);
  Row row{std::move(name), {{"process_s", watch.seconds()}}};

  const auto result = nlohmann::json::parse(std::ifstream(folder / kResultName));
  std::filesystem::remove_all(folder);
  if (result["device"] != device.name) {
    throw ResourceError("The benchmark's run took another device than " + device.name + ".");
  }
  for (const std::string part : {"read", "setup", "solve", "write"})
    row.figures.push_back({part + "_s", result["seconds"][part]});
  row.figures.push_back({"steps", result["steps"]});
  const double cells = result["fluid_cells"];
  for (const std::string place : {"device", "host"}) {
    const auto bytes = result["memory"].find("peak_" + place + "_bytes");
    if (bytes != result["memory"].end() && cells > 0)
      row.figures.push_back({place + "_bytes_per_cell", bytes->get<double>() / cells});
  }
  return row;
}

}  // namespace

Table time_whole_run(const Setup& setup) {
  return {"run",
          fmt::format("{}, from the start of a process to its exit", setup.case_file.filename().string()),
          {time_process(setup, "no fields", "[]"), time_process(setup, "with fields", "[velocity, pressure]")}};
}

}  // namespace pumice::bench
