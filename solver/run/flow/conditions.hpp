// What drives a flow, from the case's keys and tables. These throw InputError.
#pragma once

#include "solver/run/flow/geometry.hpp"

namespace pumice {

// The setup but for the region's part: its openings and walls.
FlowSetup setup_of(const Case& input, const CaseGeometry& geometry);

OpeningCondition condition_of(const Case& input, const CaseOpening& opening, double area_m2);

std::vector<MovingWall> moving_walls(const Case& input, const CaseGeometry& geometry, const FlowRegion& region);

// For example "6 mL/s on average, Womersley".
std::string describe(const OpeningCondition& condition);

}  // namespace pumice
