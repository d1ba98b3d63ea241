// What a bed case asks for, in SI units, before its particles have been read.
#pragma once

#include "solver/studies/bed.hpp"

namespace pumice {

struct BedCase {
  BedTube tube;                  // its axis is the flow's, and without a diameter the box is periodic
  std::vector<double> reynolds;  // in place of the velocities
  BedOptions options;
};

}  // namespace pumice
