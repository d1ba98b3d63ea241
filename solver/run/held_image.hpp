// An image that is read once for all the runs that crop it or threshold it.
#pragma once

#include "solver/case/case.hpp"
#include "solver/run/geometry_cache.hpp"

namespace pumice {

// open_volume for the case's image, but from memory if the cache holds images and this one is small enough.
std::unique_ptr<Volume> open_image(const Case& input, GeometryCache* cache);

}  // namespace pumice
