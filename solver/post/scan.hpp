// Cleaning a noisy scan before it is thresholded.
#pragma once

#include "geometry/readers/image.hpp"

namespace pumice {

// read_mask of the image's 3 x 3 x 3 median, with edge borders. A crop sees its neighbours outside it.
Mask read_median_mask(Volume& volume, const FluidValue& fluid, const Crop& crop = {});

}  // namespace pumice
