// Cleaning a noisy scan before it is thresholded.
#include "solver/post/scan.hpp"

#include <cstring>

#include "geometry/readers/region.hpp"
#include "solver/post/operations.hpp"

namespace pumice {
namespace {

class VolumeInMemory final : public Volume {
 public:
  VolumeInMemory(VolumeInfo info, VoxelArray values) : Volume(std::move(info)), values_(std::move(values)) {}

 private:
  void read_slice(int index, std::span<std::byte> values) override {
    std::memcpy(values.data(), &values_.values()[index * values.size()], values.size());
  }

  VoxelArray values_;
};

// In the file's order of the axes, which a median does not care about.
VoxelArray read_grey(Volume& volume, const Crop& crop) {
  const Region region(volume, crop);
  VoxelArray grey({region.size(), volume.info().type});
  const std::size_t rows = region.size()[1];
  const std::size_t row_bytes = region.size()[0] * element_bytes(volume.info().type);
  region.for_each_slice([&](int index, const Region::Slice& slice) {
    for (int row = 0; row < region.size()[1]; ++row) {
      std::memcpy(&grey.values()[(index * rows + row) * row_bytes], slice.row<std::byte>(row).data(), row_bytes);
    }
  });
  return grey;
}

Mask threshold_median(Volume& volume, const FluidValue& fluid, const Crop& crop) {
  VolumeInfo info = volume.info();
  Crop with_neighbours;
  Crop inside;
  for (const Axis axis : kAxes) {
    const auto [first, last] = crop[axis].value_or(VoxelRange{0, info.size[axis]});
    const VoxelRange wider{std::max(first - 1, 0), std::min(last + 1, info.size[axis])};
    with_neighbours[axis] = wider;
    inside[axis] = {first - wider.first, last - wider.first};
    info.size[axis] = wider.last - wider.first;
  }
  info.name = "The median of the crop of " + info.name;
  info.components = 1;
  const std::shared_ptr<Backend> host = open_backend(BackendKind::cpu);
  VolumeInMemory cleaned(info, median_over_space(*host, read_grey(volume, with_neighbours), {1, Borders::edge}));
  return threshold_mask(cleaned, fluid, inside);
}

}  // namespace

Mask read_median_mask(Volume& volume, const FluidValue& fluid, const Crop& crop) {
  // Faults are found in the image as the user knows it.
  read_mask(volume, fluid, crop);
  return read_by_slabs(volume, crop, [&](const Crop& slab) { return threshold_median(volume, fluid, slab); });
}

}  // namespace pumice
