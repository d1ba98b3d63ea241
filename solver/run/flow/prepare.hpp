// From a flow case and its geometry to what the solver takes.
#pragma once

#include "solver/run/flow/geometry.hpp"

namespace pumice {

struct PreparedFlow {
  std::shared_ptr<const FlowRegion> kept_region;  // runs may share it
  const FlowRegion& region;
  FlowSetup setup;
  FlowFacts facts;
  std::vector<OpeningFacts> closed;
};

// Throws InputError, or ResourceError before it takes the memory.
PreparedFlow prepare_flow(const Case& input, const CaseGeometry& geometry, GeometryCache* cache = nullptr);

}  // namespace pumice
