// The report of a flow run.
#pragma once

#include "solver/output/flow/record.hpp"
#include "solver/output/report/report.hpp"

namespace pumice {

// Of the region, and of whatever the record's result holds of the flow and the wall.
void add_pictures(FlowRecord& run, const FlowRegion& region);

Report report_of(const FlowRecord& run);

}  // namespace pumice
