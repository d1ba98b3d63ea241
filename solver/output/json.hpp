// What result.json has for every study, and how it is written.
#pragma once

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "solver/output/run_facts.hpp"

namespace pumice {

using Json = nlohmann::ordered_json;

template <class T>
Json or_null(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

// Removes nulls and numbers that are not finite, arrays that hold any, and objects that end up empty. Returns whether
// the value itself is known.
inline bool drop_unknown(Json& value) {
  if (value.is_array()) return std::ranges::all_of(value.get_ref<Json::array_t&>(), drop_unknown);
  if (!value.is_object()) return !value.is_null() && (!value.is_number_float() || std::isfinite(value.get<double>()));
  Json known = Json::object();
  for (const auto& item : value.items()) {
    if (drop_unknown(item.value())) known[item.key()] = std::move(item.value());
  }
  value = std::move(known);
  return !value.empty();
}

inline Json result_header(const char* study, Status status, const RunFacts& run, std::size_t peak_device_bytes) {
  const auto [read, setup, solve, write, total] = run.seconds;
  const auto if_any = [](std::size_t count) { return count > 0 ? Json(count) : Json(); };
  return {
      {"format", 1},
      {"version", PUMICE_VERSION},
      {"study", study},
      {"status", status_name(status)},
      {"backend", backend_name(run.device.backend)},
      {"device", run.device.name},
      {"processes", run.processes > 1 ? Json(run.processes) : Json()},
      {"traffic", {{"bytes", if_any(run.sent_bytes)}, {"exchanges", if_any(run.exchanges)}}},
      {"seconds", {{"read", read}, {"setup", setup}, {"solve", solve}, {"write", write}, {"total", total}}},
      {"memory", {{"peak_device_bytes", if_any(peak_device_bytes)}, {"peak_host_bytes", if_any(run.peak_host_bytes)}}}};
}

inline std::string result_text(Json json) {
  drop_unknown(json);
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace pumice
