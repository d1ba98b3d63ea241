// What every run tells, whatever its study.
#pragma once

#include <array>
#include <filesystem>
#include <optional>

#include "backends/device.hpp"

namespace pumice {

enum class Status : std::uint8_t { converged, finished, not_converged, unstable, interrupted };

constexpr const char* status_name(Status status) {
  return std::array{"converged", "finished", "not_converged", "unstable",
                    "interrupted"}[static_cast<std::size_t>(status)];
}

struct Seconds {
  double read = 0;
  double setup = 0;
  double solve = 0;
  double write = 0;
  double total = 0;
};

struct RunFacts {
  DeviceInfo device{};
  Seconds seconds{};
  int processes = 1;
  std::size_t sent_bytes = 0;  // these two after the set-up, by the busiest process
  std::size_t exchanges = 0;
  std::size_t peak_host_bytes = 0;  // of the process that took most
  std::filesystem::path folder{};
  std::optional<std::filesystem::path> earlier_folder{};  // where an earlier run's results went
};

}  // namespace pumice
