// A surface, coloured by a value at its points.
#pragma once

#include "geometry/surfaces/mesh.hpp"
#include "solver/output/report/picture.hpp"

namespace pumice {

// From both sides, looking along the axis that shows most of it. None if it is a mere line, as in a plane flow.
std::vector<Picture> surface_pictures(const Mesh& mesh, std::span<const float> values, const std::string& title,
                                      const ColourScale& scale);

}  // namespace pumice
