// The same run as one process and under mpirun, on this machine.
#include <fmt/core.h>

#include "solver/bench/own_process.hpp"

namespace pumice::bench {
namespace {

Row time_team(const Setup& setup, int processes, bool with_fields) {
  const auto [seconds, result] = time_run(setup, with_fields, processes);
  const double steps = result["steps"];
  const double solve_s = result["seconds"]["solve"];
  Row row{fmt::format("{} process{}{}", processes, processes > 1 ? "es" : "", with_fields ? ", with fields" : ""),
          {{"process_s", seconds},
           {"solve_s", solve_s},
           {"steps", steps},
           {"host_MB_each", result["memory"]["peak_host_bytes"].get<double>() / 1e6}}};
  if (processes == 1 || with_fields) return row;
  row.figures.push_back({"sent_MB_a_step", result["traffic"]["bytes"].get<double>() / 1e6 / steps});
  row.figures.push_back({"exchanges_a_step", result["traffic"]["exchanges"].get<double>() / steps});
  return row;
}

}  // namespace

Table time_processes(const Setup& setup) {
  Table table{"processes", fmt::format("{}, with the same cores in all", setup.case_file.filename().string()), {}};
  for (const bool with_fields : {false, true}) {
    for (const int processes : {1, setup.processes}) table.rows.push_back(time_team(setup, processes, with_fields));
  }
  return table;
}

}  // namespace pumice::bench
