// The `tracer` part of result.json.
#pragma once

#include "solver/output/json.hpp"
#include "solver/output/tracer/record.hpp"

namespace pumice {

inline void add_tracers(Json& json, std::span<const TracerRecord> tracers) {
  for (const TracerRecord& tracer : tracers) {
    Json& entry = tracer.label.empty() ? json["tracer"] : json["tracer"][tracer.label];
    entry = {{"converged", tracer.converged()}, {"steps", tracer.progress().steps}};
    for (const TracerFigure& figure : figures_of(tracer)) entry[Json::json_pointer(figure.key)] = figure.value;
    entry["curve"] = tracer.stem() + ".csv";
    entry["notes"] = notes_of(tracer);
  }
}

}  // namespace pumice
