// `pumice run` as a user waits for it: a process of its own, from its start to its exit.
#include <fmt/core.h>

#include <fstream>
#include <nlohmann/json.hpp>

#include "platform/errors.hpp"
#include "solver/bench/own_process.hpp"
#include "solver/output/folder.hpp"

namespace pumice::bench {
namespace {

Row time_process(const Setup& setup, std::string name, const std::string& fields) {
  const DeviceInfo& device = setup.backend.device();
  const std::filesystem::path folder = setup.scratch / "run";
  Row row{std::move(name),
          {{"process_s", process_seconds(setup, "run", folder, {"--set", "output.fields=" + fields})}}};

  const auto result = nlohmann::json::parse(std::ifstream(folder / kResultName));
  std::filesystem::remove_all(folder);
  if (result["device"] != device.name) {
    throw ResourceError("The benchmark's run took another device than " + device.name + ".");
  }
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
          {time_process(setup, "no fields", "[]"), time_process(setup, "with fields", "[velocity, pressure]")}};
}

}  // namespace pumice::bench
