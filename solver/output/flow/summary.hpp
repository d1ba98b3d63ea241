// The sheets that a person reads before and after a flow run.
#pragma once

#include <span>

#include "solver/output/flow/record.hpp"
#include "solver/output/sheet.hpp"

namespace pumice {

std::string summary(const FlowRecord& run);

// The parts of it that the report shows too. An unstable run has only the first.
Sheet flow_lines(const FlowFacts& flow);
Sheet result_tables(const FlowRecord& run);

// The parts that are known before the solve, for `pumice check`.
Sheet lattice_lines(const FlowFacts& flow);
Sheet opening_table(std::span<const OpeningFacts> openings, const PositionUnit& unit, double spacing_m);
Sheet plan_lines(const FlowFacts& flow);

// An opening's centre, to about a hundredth of its diameter or better.
std::array<std::string, 3> centre_in(const PositionUnit& unit, const Opening& opening);

}  // namespace pumice
