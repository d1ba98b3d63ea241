// An interrupted run tells only what every run does.
#include "solver/output/interrupted.hpp"

#include "solver/output/json.hpp"

namespace pumice {

std::string interrupted_json(const std::string& study, const RunFacts& run) {
  return result_text(result_header(study.c_str(), Status::interrupted, run, 0));
}

}  // namespace pumice
