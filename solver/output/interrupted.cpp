// An interrupted run tells only what every run does.
#include "solver/output/interrupted.hpp"

#include "solver/output/folder.hpp"
#include "solver/output/json.hpp"

namespace pumice {

std::string interrupted_json(const std::string& study, const RunFacts& run) {
  return result_text(result_header(study.c_str(), Status::interrupted, run, 0));
}

bool holds_interruption(const std::filesystem::path& folder) {
  const Json result = Json::parse(file_text(folder / kResultName), nullptr, false);
  return result.contains("status") && result["status"] == status_name(Status::interrupted);
}

}  // namespace pumice
