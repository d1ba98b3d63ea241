// The cropped part of a volume, as rows of one number a voxel.
#include "geometry/readers/region.hpp"

#include <fmt/format.h>

#include <cstring>
#include <limits>

#include "platform/errors.hpp"

namespace pumice {

Region::Region(Volume& volume, const Crop& crop) : volume_(volume) {
  const VolumeInfo& info = volume.info();
  for (const Axis axis : kAxes) {
    const auto [first, last] = crop[axis].value_or(VoxelRange{0, info.size[axis]});
    if (first < 0 || first >= last || last > info.size[axis]) {
      throw InputError(
          fmt::format("{}: the crop {}: [{}, {}] must be a rising range within [0, {}], since the image is {} voxels.",
                      info.name, axis_name(axis), first, last, info.size[axis], fmt::join(info.size, " x ")));
    }
    const int stored = info.stored_order == IndexOrder::zyx ? axis : 2 - axis;
    first_[stored] = first;
    size_[stored] = last - first;
  }
  if (info.components > 4) {
    throw InputError(fmt::format("{}: has {} values a voxel. Save one of them alone.", info.name, info.components));
  }
}

// Two values a voxel are grey and alpha, three are RGB, and four are RGB and alpha.
template <class T>
void Region::to_grey(const Slice& colours, int index, std::span<std::byte> grey) const {
  constexpr T kOpaque = std::is_integral_v<T> ? std::numeric_limits<T>::max() : 1;
  const std::size_t components = volume_.info().components;
  for (int y = 0; y < size_[1]; ++y) {
    const std::span<const T> row = colours.row<T>(y);
    for (int x = 0; x < size_[0]; ++x) {
      const std::span<const T> voxel = row.subspan(x * components, components);
      if ((components >= 3 && (voxel[0] != voxel[1] || voxel[0] != voxel[2])) ||
          (components % 2 == 0 && voxel.back() != kOpaque)) {
        fail_at({x, y, index},
                fmt::format("is the colour ({}), not an opaque grey. Save the image with one value a voxel.",
                            fmt::join(voxel, ", ")));
      }
      std::memcpy(&grey[(static_cast<std::size_t>(y) * size_[0] + x) * sizeof(T)], voxel.data(), sizeof(T));
    }
  }
}

void Region::for_each_slice(const std::function<void(int, const Slice&)>& body) const {
  const VolumeInfo& info = volume_.info();
  const std::size_t width = size_[0];
  const std::size_t row_bytes = info.stored_size()[0] * info.voxel_bytes();
  volume_.for_each_slice(first_[2], first_[2] + size_[2], [&](int stored, std::span<const std::byte> values) {
    const int index = stored - first_[2];
    const Slice slice(&values[first_[1] * row_bytes + first_[0] * info.voxel_bytes()], row_bytes,
                      width * info.components);
    if (info.components == 1) {
      body(index, slice);
      return;
    }
    const std::size_t grey_row_bytes = width * element_bytes(info.type);
    HostArray<std::byte> grey(grey_row_bytes * size_[1]);
    with_element_type(info.type, [&]<class T>(T) { to_grey<T>(slice, index, grey); });
    body(index, Slice(grey.data(), grey_row_bytes, width));
  });
}

void Region::fail_at(const Int3& voxel, std::string_view cause_and_cure) const {
  Int3 place{first_[0] + voxel[0], first_[1] + voxel[1], first_[2] + voxel[2]};
  if (volume_.info().stored_order == IndexOrder::xyz) std::ranges::reverse(place);
  throw InputError(fmt::format("{}: voxel ({}) {}", volume_.info().name, fmt::join(place, ", "), cause_and_cure));
}

Int3 cropped_size(Volume& volume, const Crop& crop) {
  Int3 size = Region(volume, crop).size();
  if (volume.info().stored_order == IndexOrder::xyz) std::ranges::reverse(size);
  return size;
}

Crop slab_of_crop(Crop crop, const Slab& slab) {
  const int first = crop[kZ].value_or(VoxelRange{}).first;
  crop[kZ] = {first + slab.first, first + slab.last};
  return crop;
}

}  // namespace pumice
