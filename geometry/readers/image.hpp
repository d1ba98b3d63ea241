// From an opened image to the mask of its fluid: the crop, the labels, and where the voxels lie in space.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "geometry/mask.hpp"
#include "geometry/readers/volume.hpp"

namespace pumice {

// The voxels [first, last) along one axis.
struct VoxelRange {
  int first;
  int last;
};

// An axis without a range is taken whole.
using Crop = std::array<std::optional<VoxelRange>, 3>;

// NOLINTBEGIN(readability-redundant-member-init): the braces let callers leave members out without a warning.

// A voxel is fluid if it has one of the labels, or lies strictly within the bounds that are given.
struct FluidValue {
  std::vector<double> labels{};
  std::optional<double> below{};
  std::optional<double> above{};
  bool by_otsu = false;  // the one bound that is given is still to be found, by otsu_split
};

// NOLINTEND(readability-redundant-member-init)

// Throws InputError for a crop outside the image, a NaN, a pixel in colour, and, with the census, for a fluid value
// that is empty or matches no voxel of the whole image. An image of one value may match nowhere: it is all solid.
Mask read_mask(Volume& volume, const FluidValue& fluid, const Crop& crop = {});

// The same without any check of the fluid value.
Mask threshold_mask(Volume& volume, const FluidValue& fluid, const Crop& crop);

// Each process reads a slab of the crop by itself.
Mask read_by_slabs(Volume& volume, const Crop& crop, const std::function<Mask(const Crop&)>& read);

struct OtsuSplit {
  double threshold;   // half-way between the two classes' nearest values
  double separation;  // the share of the variance that lies between the classes
};

// Of the crop, but for the voxels that are set in `left_out`. Throws InputError if they have only one value.
OtsuSplit otsu_split(Volume& volume, const Crop& crop = {}, const Mask* left_out = nullptr);

// The values that an image holds.
struct LabelCensus {
  struct Share {
    double low;  // equal for a label; [low, high) for a bin, except that the last bin includes `high`
    double high;
    std::size_t voxels;
  };
  std::vector<Share> shares;  // rising: one for each label or, if greyscale, equal bins over the range
  bool greyscale = false;     // more than kMaxLabels different values
  std::size_t voxels = 0;
  std::size_t not_finite = 0;  // NaN or infinite, and in no share
};

inline constexpr std::size_t kMaxLabels = 16;

LabelCensus take_census(Volume& volume, const Crop& crop = {});

// One line, such as "labels 0 (19.6%), 255 (80.4%)" or "greyscale from 3 to 250: 3 to 34 (12.0%), ...".
std::string describe(const LabelCensus& census);

// False if the file stores a spacing that differs between the axes by more than 0.1%.
bool has_cubic_voxels(const VolumeInfo& info);

// Only if the file stores a spacing with its unit, and the voxels are cubes.
std::optional<double> stored_voxel_size_m(const VolumeInfo& info);

// The centre of the crop's first voxel. A stored origin is scaled as its spacing is to the voxel's edges.
std::array<double, 3> crop_origin_m(const VolumeInfo& info, const Crop& crop, const std::array<double, 3>& edges_m);

}  // namespace pumice
