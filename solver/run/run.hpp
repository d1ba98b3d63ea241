// One run, from a case to its output folder.
#pragma once

#include <filesystem>
#include <functional>
#include <future>
#include <memory>

#include "solver/case/case.hpp"
#include "solver/output/record.hpp"

namespace pumice {

// A back end that opens on another thread while the sample is read. Runs may share it.
using PendingBackend = std::shared_future<std::shared_ptr<Backend>>;

PendingBackend start_backend(std::optional<BackendKind> kind, int device);

struct OutputOptions {
  std::filesystem::path folder;  // if empty, the case's path with the ending .out
  bool overwrite = false;
};

// Any of these may throw to stop the run, which then leaves nothing behind.
struct RunObserver {
  // The case has been checked, and nothing has been written yet.
  std::function<void(const SampleFacts&, const DeviceInfo&)> on_start = [](const SampleFacts&, const DeviceInfo&) {};
  std::function<void(const Progress&)> on_progress = [](const Progress&) {};
  // After each field, and just before the results appear.
  std::function<void()> on_written = [] {};
};

// A run that does not converge returns its record too. One that throws leaves the folder as it was.
RunRecord run_case(const Case& input, const PendingBackend& backend, const OutputOptions& output,
                   const RunObserver& observer = {});

}  // namespace pumice
