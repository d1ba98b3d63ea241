// Times a command of this program as a user waits for it: a process of its own, from its start to its exit.
#pragma once

#include <nlohmann/json.hpp>

#include "solver/bench/bench.hpp"

namespace pumice::bench {

// With the case, the settings and the device of the setup, and then `more`. Throws ResourceError unless it exits with
// 0.
double process_seconds(const Setup& setup, const char* command, const std::filesystem::path& folder,
                       const std::vector<std::string>& more, int processes = 1);

// The seconds of `pumice run`, and its result.json.
std::pair<double, nlohmann::json> time_run(const Setup& setup, bool with_fields, int processes = 1);

}  // namespace pumice::bench
