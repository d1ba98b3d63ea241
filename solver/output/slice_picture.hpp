// A slice of a sample, drawn in text.
#pragma once

#include <string>

#include "geometry/mask.hpp"

namespace pumice {

// A winding vessel can miss any one slice, and shows best with all of them laid over each other.
enum class Depth : std::uint8_t { middle, all };

// A caption, and a slice across the box's shortest axis, with the fluid filled and the first row on top.
std::string slice_picture(const Mask& mask, Depth depth = Depth::middle);

}  // namespace pumice
