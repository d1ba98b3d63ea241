// What the program does with a case of any study: run it, check it, or begin one.
#pragma once

#include <filesystem>
#include <functional>
#include <future>
#include <iosfwd>
#include <memory>

#include "solver/case/case.hpp"
#include "solver/output/run_facts.hpp"

namespace pumice {

// A back end that opens on another thread while the geometry is read. Runs may share it.
using PendingBackend = std::shared_future<std::shared_ptr<Backend>>;

PendingBackend start_backend(std::optional<BackendKind> kind, int device);

// `later` takes checkpoints. `now` does too, and goes on from the one in the folder if there is one.
enum class Resuming : std::uint8_t { never, later, now };

struct OutputOptions {
  std::filesystem::path folder;  // if empty, the case's path with the ending .out
  bool overwrite = false;
  Resuming resuming = Resuming::never;
};

struct RunProgress {
  std::string stage;                 // "Solving along x"
  std::string state;                 // "x: step 40, 1878 mD"
  std::optional<double> share_done;  // an estimate, of the time since the last progress that had none
};

// Any of these may throw to stop the run, which then leaves nothing behind but its last checkpoint.
struct RunObserver {
  // The case has been checked, and nothing has been written yet.
  std::function<void(const DeviceInfo&)> on_start = [](const DeviceInfo&) {};
  std::function<void(const RunProgress&)> on_progress = [](const RunProgress&) {};
  // After each field, and just before the results appear.
  std::function<void()> on_written = [] {};
  // Where a run that takes checkpoints could take one. If this throws it does, and marks the folder as interrupted.
  std::function<void()> on_safe_point = [] {};
  // Of a run that was asked to resume, with whether it has found a checkpoint.
  std::function<void(bool)> on_resume = [](bool) {};
  std::function<void(const std::string&)> on_notice = [](const std::string&) {};
};

struct RunOutcome {
  Status status;
  std::string summary;
  std::string result_json{};  // the texts of these two files in the folder
  std::string report_html{};
  std::filesystem::path folder{};
};

class GeometryCache;

// What a run shares with the others of a sweep.
struct RunSharing {
  GeometryCache* geometry = nullptr;
  // Called once the set-up is done, with the memory that the rest takes if that is known. It may wait, and returns the
  // back end to solve on.
  std::function<Backend&(const std::optional<MemoryEstimate>&)> admit{};
  // The digest of an input file, which has been taken before the run.
  std::function<std::string(const std::filesystem::path&)> digest{};
  // The back end is for this run alone, and was left to choose. A small run then takes the CPU in its place.
  bool may_take_cpu = false;
};

// A run that does not converge returns too. One that throws leaves the folder as it was, except that an unstable flow
// leaves what it has found.
RunOutcome run_case(const Case& input, const PendingBackend& backend, const OutputOptions& output,
                    const RunObserver& observer = {}, const RunSharing& sharing = {});

// Tells what would run, as far as it gets before it throws.
void check_case(const Case& input, const PendingBackend& backend, std::ostream& sheet);

struct NewCaseOptions {
  std::filesystem::path geometry;  // may be empty
  std::optional<std::string> unit;
};

// A commented case, filled in from the file.
std::string new_case(Study study, const NewCaseOptions& options);

}  // namespace pumice
