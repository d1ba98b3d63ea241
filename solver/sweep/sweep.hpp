// Runs a case for many values of its keys, in one process.
#pragma once

#include <exception>

#include "solver/run/run.hpp"

namespace pumice {

inline constexpr std::size_t kMaxSweepRuns = 10'000;
inline constexpr const char* kSweepTableName = "sweep.csv";

// These add to the case's `sweep` section.
struct SweepOptions {
  std::filesystem::path case_file;
  std::vector<std::string> settings{};    // "key.path=value", for every run
  std::vector<std::string> variations{};  // "key.path=a,b,c"; each is YAML, a range such as "1..5 mm step 2", or a glob
  std::vector<std::string> pairs{};       // "key.one,key.two": these advance together, and all others multiply
  std::vector<std::string> plots{};       // columns of the table, with * for any text; by default the main results
  OutputOptions output{};                 // with `overwrite`, runs that have finished are run again
  std::optional<int> jobs{};              // the most runs under way at once
};

struct SweepRow {
  std::vector<std::string> values;  // of the varied keys, as text
  std::optional<Status> status{};   // absent if the run left no result
  std::string folder{};             // the name of its subfolder, if it has a result
  std::string result_json{};
  bool is_reused = false;        // it had finished before
  std::exception_ptr failure{};  // what the run threw
  std::string message{};         // the same in words
};

struct SweepOutcome {
  std::filesystem::path folder;
  std::vector<std::string> keys;  // that were varied
  std::vector<SweepRow> rows;
  std::string summary{};
};

// A run that fails only marks its row. Throws InputError for a sweep that cannot be planned, and ResourceError for a
// missing device or a folder that cannot be written. The observer is called on the caller's thread alone. If it throws,
// finished runs are kept, and the table is written with the rest marked as interrupted.
SweepOutcome run_sweep(const SweepOptions& options, const PendingBackend& backend, const RunObserver& observer = {});

}  // namespace pumice
