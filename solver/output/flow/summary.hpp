// The sheets that a person reads before and after a flow run.
#pragma once

#include <span>

#include "solver/output/flow/record.hpp"

namespace pumice {

std::string summary(const FlowRecord& run);

// The parts that are known before the solve, for `pumice check`.
std::string lattice_lines(const FlowFacts& flow);
std::string opening_table(std::span<const OpeningFacts> openings, const PositionUnit& unit, double spacing_m);
std::string plan_lines(const FlowFacts& flow);

// An opening's centre, to about a hundredth of its diameter or better.
std::array<std::string, 3> centre_in(const PositionUnit& unit, const Opening& opening);

}  // namespace pumice
