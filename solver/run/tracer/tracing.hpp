// A case's tracer, from a study's steady flow to the output folder.
#pragma once

#include "solver/output/tracer/record.hpp"
#include "solver/run/permeability/sample.hpp"
#include "solver/run/study.hpp"
#include "solver/studies/flow.hpp"

namespace pumice {

// Adds the files that the case's tracers may write, if it has any.
void add_tracer_file_names(const Case& input, std::vector<std::string>& names);

// Writes the curve and the frames. Throws InputError before the first step if there would be too many.
TracerRecord trace_sample(Run& run, const OutputFolder& folder, const PreparedSample& sample, Axis axis,
                          const FlowField& flow);

struct RegionFlow {
  const FlowRegion& region;
  std::span<const FlowCell> cells;
  std::span<const FlowSample::AtOpening> openings;
  std::string label{};
};

// A region with no openings gives the dispersion along the axis that most of the flow takes. Returns whether it has
// converged. A tracer that is refused only now must not cost the user the flow, so that becomes a note.
bool trace_region(Run& run, const OutputFolder& folder, const RegionFlow& flow, std::vector<TracerRecord>& tracers,
                  std::vector<std::string>& notes);

// Before the flow is solved: throws InputError for a tracer that cannot run on it, or whose steps are already too many.
void check_tracer(const Case& input, const FlowRegion& region, const FlowSetup& setup, const FlowPlan& plan);

}  // namespace pumice
