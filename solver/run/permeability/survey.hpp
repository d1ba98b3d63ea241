// What can be told of a sample before any flow is solved.
#pragma once

#include "solver/output/permeability/record.hpp"

namespace pumice {

// The notes say why an axis has no path, and which periodic faces do not match.
SampleFacts survey(std::string name, const PoreSpace& pores, double voxel_size_m, const std::vector<Axis>& axes,
                   std::size_t sample_voxels);

}  // namespace pumice
