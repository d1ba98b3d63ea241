// A slice of a sample, drawn in text.
#pragma once

#include <string>

#include "geometry/mask.hpp"

namespace pumice {

// A caption, and the middle slice across the box's shortest axis, with the pores filled and the first row on top.
std::string slice_picture(const Mask& mask);

}  // namespace pumice
