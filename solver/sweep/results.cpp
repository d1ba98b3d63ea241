// Reads a run's result.json into a row of a sweep.
#include "solver/sweep/results.hpp"

#include <nlohmann/json.hpp>

namespace pumice {
namespace {

using ResultTree = nlohmann::ordered_json;

// These repeat other values, name files, or tell of the whole process.
constexpr std::array<std::string_view, 11> kLeftOut{"format",
                                                    "version",
                                                    "study",
                                                    "status",
                                                    "message",
                                                    "notes",
                                                    "means",
                                                    "last",
                                                    "files",
                                                    "sub_volumes.sizes",
                                                    "memory.peak_host_bytes"};

void flatten(const ResultTree& tree, const std::string& key, std::vector<ResultValue>& values) {
  if (std::ranges::count(kLeftOut, key) > 0) return;
  if (tree.is_primitive()) {
    values.push_back({key, tree.is_string() ? tree.get<std::string>() : tree.dump()});
    return;
  }
  for (const auto& item : tree.items()) flatten(item.value(), (key.empty() ? "" : key + '.') + item.key(), values);
}

}  // namespace

void take_result(std::string result_json, SweepRow& row) {
  const ResultTree tree = ResultTree::parse(result_json);
  for (const Status status : {Status::converged, Status::finished, Status::not_converged, Status::unstable}) {
    if (tree.value("status", "") == status_name(status)) row.status = status;
  }
  if (row.status == Status::unstable) {
    row.message = tree.value("message", "");
    row.failure = std::make_exception_ptr(UnstableError(row.message));
  }
  row.result_json = std::move(result_json);
}

std::vector<ResultValue> result_values(const std::string& result_json) {
  std::vector<ResultValue> values;
  if (result_json.empty()) return values;
  const ResultTree tree = ResultTree::parse(result_json);
  flatten(tree, "", values);
  std::string notes;
  for (const std::string& note : tree.value("notes", std::vector<std::string>())) {
    notes += (notes.empty() ? "" : " ") + note;
  }
  values.push_back({"notes", notes});
  return values;
}

}  // namespace pumice
