// Axes and voxel coordinates.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace pumice {

// Indexes anything that is stored as (x, y, z).
enum Axis : std::uint8_t { kX, kY, kZ };
inline constexpr std::array<Axis, 3> kAxes{kX, kY, kZ};

constexpr const char* axis_name(Axis axis) { return std::array{"x", "y", "z"}[axis]; }

// A voxel's position, or the size of a box in voxels.
using Int3 = std::array<int, 3>;

constexpr std::size_t voxel_count(const Int3& size) {
  return static_cast<std::size_t>(size[kX]) * static_cast<std::size_t>(size[kY]) * static_cast<std::size_t>(size[kZ]);
}

// The voxel inside a periodic box that stands for one that is up to a box's length outside it.
constexpr Int3 wrapped(Int3 voxel, const Int3& box) {
  for (const Axis axis : kAxes) voxel[axis] += voxel[axis] < 0 ? box[axis] : voxel[axis] >= box[axis] ? -box[axis] : 0;
  return voxel;
}

// For each axis, whether the box wraps around along it.
using Periodic = std::array<bool, 3>;

// The longest edge of a box, in voxels.
inline constexpr int kMaxBoxEdge = 65536;

// What the faces of the box do. `sealed`: no-slip sides, and a pressure difference between the two end faces.
enum class Boundaries : std::uint8_t { sealed, periodic };

constexpr Periodic periodic_axes(Boundaries boundaries) {
  const bool wraps = boundaries == Boundaries::periodic;
  return {wraps, wraps, wraps};
}

// The space-filling curve that the cells are sorted along.
enum class Ordering : std::uint8_t { morton, hilbert };

}  // namespace pumice
