// `pumice run` as a user waits for it: a process of its own, from its start to its exit.
#include <fmt/core.h>

#include "solver/bench/own_process.hpp"

namespace pumice::bench {
namespace {

Row time_process(const Setup& setup, bool with_fields) {
  const auto [seconds, result] = time_run(setup, with_fields);
  Row row{with_fields ? "with fields" : "no fields", {{"process_s", seconds}}};
  for (const std::string part : {"read", "setup", "solve", "write"})
    row.figures.push_back({part + "_s", result["seconds"][part]});
  row.figures.push_back({"steps", result["steps"]});
  const double cells = result["fluid_cells"];
  for (const std::string place : {"device", "host"}) {
    const auto bytes = result["memory"].find("peak_" + place + "_bytes");
    if (bytes != result["memory"].end() && cells > 0)
      row.figures.push_back({place + "_bytes_per_cell", bytes->get<double>() / cells});
  }
  return row;
}

}  // namespace

Table time_whole_run(const Setup& setup) {
  return {"run",
          fmt::format("{}, from the start of a process to its exit", setup.case_file.filename().string()),
          {time_process(setup, false), time_process(setup, true)}};
}

}  // namespace pumice::bench
