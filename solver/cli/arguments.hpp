// The options that several commands share.
#pragma once

#include <string>
#include <vector>

#include "platform/threads.hpp"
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

  [[nodiscard]] Case read() const { return read_case(file, settings); }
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
