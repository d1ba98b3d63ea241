// What a sweep is asked for, gathered from the case's `sweep` section and from the options.
#pragma once

#include "solver/sweep/sweep.hpp"
#include "solver/sweep/variation.hpp"

namespace pumice {

struct PairedKeys {
  std::vector<std::string> paths;
  std::string origin;
  bool is_in_case = false;
};

struct SweepRequest {
  CaseSource source;  // with the settings that hold for every run
  std::vector<Variation> variations{};
  std::vector<PairedKeys> pairs{};
  std::vector<std::string> plots{};
};

// An option replaces what the section says of the same key. Throws InputError.
SweepRequest read_request(const SweepOptions& options);

}  // namespace pumice
