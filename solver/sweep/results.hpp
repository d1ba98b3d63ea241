// Reads a run's result.json into a row of a sweep.
#pragma once

#include "solver/sweep/sweep.hpp"

namespace pumice {

// Sets the row's result and status, and for an unstable run its failure.
void take_result(std::string result_json, SweepRow& row);

struct ResultValue {
  std::string key;  // such as "permeability.x.mD" or "points.0.reynolds"
  std::string text;
};

// The values that a table shows, in the file's order. The notes are one value.
std::vector<ResultValue> result_values(const std::string& result_json);

}  // namespace pumice
