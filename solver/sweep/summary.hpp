// A sweep for a person to read: on the terminal, and as a page.
#pragma once

#include "solver/output/plot.hpp"
#include "solver/sweep/table.hpp"

namespace pumice {

inline constexpr const char* kSweepPlotName = "sweep.svg";

struct SweepFacts {
  std::string case_name;
  DeviceInfo device;
  double seconds;
  std::string settings;
};

std::string sweep_summary(const SweepOutcome& sweep, const SweepTable& table, const SweepFacts& facts);

std::string sweep_report(const SweepOutcome& sweep, const SweepTable& table, const SweepFacts& facts,
                         const std::vector<Plot>& plots);

}  // namespace pumice
