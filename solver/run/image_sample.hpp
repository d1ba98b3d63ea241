// From a case's image to a mask in space.
#pragma once

#include <string>
#include <vector>

#include "geometry/regions/voxelised.hpp"
#include "solver/case/case.hpp"
#include "solver/run/geometry_cache.hpp"

namespace pumice {

struct Sample {
  std::string name;
  Mask mask;
  Placement placement;
  std::vector<std::string> notes;
  BoundaryQuery first_hit{};               // empty if the walls are the voxels' own faces
  std::vector<GreyPhase> grey{};           // not in the mask
  std::shared_ptr<const Mask> outside{};   // the voxels around a plug
  std::array<double, 3> stored_edges_m{};  // of an image's voxels, before they became cubes
};

// Throws InputError.
Sample read_image(const Case& input, GeometryCache* cache = nullptr);

// The labels of the case's image within its crop, and their shares.
std::string describe_labels(const Case& input);

// The lines of a new case's `geometry` section for an image, or for none if the path is empty.
std::string new_image_lines(const std::filesystem::path& image);

}  // namespace pumice
