// An array in someone else's memory, read as an image where it lies.
#pragma once

#include "geometry/readers/volume.hpp"

namespace pumice {

// Value [i][j][k] is at first + i * strides[0] + j * strides[1] + k * strides[2]. It need not be aligned.
struct ArrayView {
  const std::byte* first = nullptr;
  std::array<std::size_t, 3> shape{};
  std::array<std::ptrdiff_t, 3> strides{};  // in bytes, of any sign
  ElementType type = ElementType::uint8;
  Endian endian = Endian::little;
  bool is_boolean = false;  // any byte but 0 is read as 1
  std::size_t components = 1;
  std::ptrdiff_t component_stride = 0;
};

// Opens `file.array`, which must outlive the volume. `file.order` tells which axes its indices are.
std::unique_ptr<Volume> open_array_view(const ImageFile& file);

}  // namespace pumice
