// Moving the voxels of a dense array, indexed [z][y][x][component]: transposes, and extension with zeros.
#pragma once

#include "geometry/box.hpp"
#include "kernels/fields/tasks.hpp"

namespace pumice {

// For each of the output's axes x, y and z, the input's axis that it was.
using AxisOrder = std::array<Axis, 3>;

template <class T>
constexpr std::array<T, 3> reordered(const std::array<T, 3>& values, const AxisOrder& order) {
  return {values[order[kX]], values[order[kY]], values[order[kZ]]};
}

struct Transposition {
  Int3 size;
  AxisOrder order;
  std::size_t element_bytes;
  int components = 1;
  bool is_vector = false;  // three components that follow their axes

  [[nodiscard]] Int3 new_size() const { return reordered(size, order); }
  [[nodiscard]] std::size_t voxel_bytes() const { return element_bytes * components; }
  [[nodiscard]] bool keeps_rows() const { return order[kX] == kX; }
  [[nodiscard]] bool moves_components() const { return is_vector && order != kAxes; }

  // The input's stride, in voxels, along an axis of the output.
  [[nodiscard]] std::size_t source_stride(Axis axis) const;
};

// Voxel v of the input becomes voxel v + offset of the output. What falls outside is dropped, and the rest is 0.
struct Extension {
  Int3 size;
  Int3 new_size;
  Int3 offset;
  std::size_t voxel_bytes;
};

RowCopy row_copy(const Extension& extension);
RowCopy row_copy(const Transposition& turn);          // if it keeps rows
MatrixBatch matrix_batch(const Transposition& turn);  // if it does not

// On the host's cores. The arrays must not overlap.
void rearrange(const Transposition& turn, const std::byte* in, std::byte* out);
void rearrange(const Extension& extension, const std::byte* in, std::byte* out);

}  // namespace pumice
