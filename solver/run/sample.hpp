// From a case's geometry to a mask in space.
#pragma once

#include <string>
#include <vector>

#include "solver/case/case.hpp"
#include "solver/output/record.hpp"

namespace pumice {

struct Sample {
  std::string name;
  Mask mask;
  Placement placement;
  std::vector<std::string> notes;
};

// Reads the image, or generates the shape. Throws InputError.
Sample load_sample(const Case& input);

// The labels of the case's image within its crop, and their shares.
std::string describe_labels(const Case& input);

// A sample whose pores have been sorted and connected.
struct PreparedSample {
  PoreSpace pores;
  Placement placement;
  SampleFacts facts;
};

PreparedSample prepare(Sample sample, const Case& input);

}  // namespace pumice
