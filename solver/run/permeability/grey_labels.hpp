// From the grey labels of a case to the phases of its sample.
#pragma once

#include "solver/output/permeability/record.hpp"
#include "solver/run/image_sample.hpp"

namespace pumice {

// Reads them from the image, with its crop and padding, and takes them out of the sample's mask. Throws InputError.
std::vector<GreyPhase> read_grey_phases(const Case& input, Sample& sample, GeometryCache* cache);

// Adds the phases to the facts of their pore space.
void describe_grey_phases(const Case& input, const PoreSpace& pores, std::size_t sample_voxels, SampleFacts& facts);

}  // namespace pumice
