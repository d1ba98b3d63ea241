// From a case's geometry to a mask in space.
#pragma once

#include "solver/output/permeability/record.hpp"
#include "solver/run/image_sample.hpp"

namespace pumice {

// Reads the image, or generates the shape. Throws InputError.
Sample load_sample(const Case& input);

// A sample whose pores have been sorted and connected.
struct PreparedSample {
  PoreSpace pores;
  Placement placement;
  SampleFacts facts;
};

PreparedSample prepare(Sample sample, const Case& input);

}  // namespace pumice
