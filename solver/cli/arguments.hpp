// The options that several commands share.
#pragma once

#include <iostream>
#include <string>
#include <vector>

#include "platform/errors.hpp"
#include "platform/team.hpp"
#include "platform/threads.hpp"
#include "solver/case/keys.hpp"
#include "solver/case/yaml.hpp"
#include "solver/cli/commands.hpp"
#include "solver/run/run.hpp"

namespace pumice {

inline constexpr std::array kBackendKinds{BackendKind::cuda, BackendKind::opencl, BackendKind::cpu};

// CASE.yaml and --set.
struct CaseArguments {
  std::string file;
  std::vector<std::string> settings;

  void add_to(CLI::App& command) {
    command.add_option("case", file, "The case, a YAML file")->required()->type_name("CASE.yaml");
    command.add_option("--set", settings, "Change a key of the case; may be repeated")
        ->type_name("key.path=value")
        ->allow_extra_args(false);
  }

  [[nodiscard]] Case read() const {
    // A pipe can be read only once.
    if (std::error_code ignored; team::size() > 1 && std::filesystem::is_other(file, ignored)) {
      throw InputError(file + " is not a file that every process can read. Save the case, and name that.");
    }
    if (std::error_code ignored; team::leads() && std::filesystem::is_regular_file(file, ignored) &&
                                 read_yaml(file).find(kSweepSection) != nullptr) {
      std::cerr << "Note: this takes the case without its `sweep` section. `pumice sweep` runs that.\n";
    }
    return read_case(file, settings);
  }
};

// For the commands that several processes run together. main reads it.
inline void add_alone_flag(CLI::App& command) {
  command.add_flag(kAloneFlag)->description("Under mpirun or srun, do not share the case with the other processes");
}

// --output, --overwrite and --quiet.
struct OutputArguments {
  std::string folder;
  bool overwrite = false;
  bool quiet = false;

  void add_to(CLI::App& command, const char* what_overwrite_does) {
    command.add_option("--output", folder, "The output folder; CASE.out by default")
        ->option_text("DIR")
        ->check([](const std::string& name) { return name.empty() ? "The folder's name is empty" : ""; });
    command.add_flag("--overwrite", overwrite, what_overwrite_does);
    command.add_flag("--quiet", quiet, "Show no progress");
  }

  [[nodiscard]] OutputOptions options() const { return {folder, overwrite}; }
};

// --backend, --device and --threads.
struct DeviceArguments {
  std::string backend = "auto";
  int device = 0;
  int threads = thread_count();

  void add_to(CLI::App& command) {
    constexpr int kMost = 4096;
    command.add_option("--backend", backend, "`auto` takes a GPU if there is one, else the CPU")
        ->option_text("auto|cuda|opencl|cpu")
        ->check(CLI::IsMember({"auto", "cuda", "opencl", "cpu"}));
    command.add_option("--device", device, "Which device of the back end, as `pumice devices` numbers them")
        ->option_text("N")
        ->check(CLI::Range(0, kMost));
    command.add_option("--threads", threads, "How many CPU threads to use; all by default")
        ->option_text("N")
        ->check(CLI::Range(1, kMost));
  }

  // Sets the number of threads, and begins to open the back end.
  [[nodiscard]] PendingBackend start() const {
    set_thread_count(threads);
    for (const BackendKind kind : kBackendKinds) {
      if (backend == backend_name(kind)) return start_backend(kind, device);
    }
    return start_backend(std::nullopt, device);
  }
};

}  // namespace pumice
