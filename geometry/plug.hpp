// A cylindrical core that lies within a box of voxels.
#pragma once

#include <optional>

#include "geometry/mask.hpp"

namespace pumice {

struct Plug {
  struct Diameter {
    double length;
    bool in_voxels;  // or else in metres
  };

  std::optional<Axis> axis{};                     // absent if the sample fills its box
  std::optional<Diameter> diameter{};             // by default the largest that the box holds
  std::optional<std::array<double, 2>> centre{};  // in voxels of the whole image, by default the middle of the box
};

// The voxels whose centres lie outside the plug, of a box that starts at voxel `first` of the image. Throws InputError
// if that is all of them, or none.
Mask outside_of(const Plug& plug, const Int3& size, const Int3& first, const std::array<double, 3>& edges_m);

// Whether the plug would hold more voxels if that box were wider.
bool is_cut_by_box(const Plug& plug, const Int3& size, const Int3& first, const std::array<double, 3>& edges_m);

// wall_area of a sealed sample, without the plug's own mantle.
double wall_area_within(const Mask& fluid, const Mask& outside);

}  // namespace pumice
