// The field utilities on one array. Each takes its input from anywhere, and may leave its result on the back end.
#pragma once

#include "solver/post/options.hpp"
#include "solver/post/voxel_array.hpp"

namespace pumice {

// `fluid` is an array of uint8 on the host, or null. Where it is given, only voxels where it is not 0 take part and
// change. Those that hold NaN do not, and with zero borders nor does anything outside the box.

// [1 2 1] / 4 along each axis. Integers become float32.
VoxelArray triangle_filter(Backend& backend, VoxelArray array, const Smoothing& smoothing,
                           const VoxelArray* fluid = nullptr);

// Of 3 x 3 x 3 voxels, for each component. With `fluid`, integers become float32.
VoxelArray median_over_space(Backend& backend, VoxelArray array, const Smoothing& smoothing,
                             const VoxelArray* fluid = nullptr);

VoxelArray transposed(Backend& backend, VoxelArray array, const AxisOrder& order);

// Voxel v becomes voxel v + offset of a box of zeros. What falls outside is cropped. Throws InputError for an edge
// outside 1 to kMaxBoxEdge.
VoxelArray extended(Backend& backend, VoxelArray array, const Int3& size, const Int3& offset = {});

}  // namespace pumice
