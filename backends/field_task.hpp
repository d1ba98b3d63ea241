// What a back end can do to a dense array. Elements of 1, 2, 4 and 8 bytes count as uint8, uint16, float and double.
#pragma once

#include <algorithm>
#include <variant>

#include "backends/lattice.hpp"
#include "geometry/rearrange.hpp"

namespace pumice {

// Kernels work in whole vectors, so their buffers must be this much longer than the arrays in them.
inline constexpr std::size_t kFieldSlackBytes = 256;

// See kernels/fields/. Only the median takes integers.
enum class StencilKind : std::uint8_t { triangle, median, fluid_triangle, fluid_median };

struct Stencil {
  StencilKind kind;
  std::size_t element_bytes;
  StencilBox box;  // with fewer than 2^32 values in a plane
};

// An even number of integer frames gives floats.
struct FrameMedian {
  std::size_t element_bytes;
  std::size_t values;       // in a frame
  std::size_t frame_bytes;  // from one frame to the next
  int frames;

  // Of the smallest network that takes the frames.
  [[nodiscard]] int wires() const {
    return std::max(8, static_cast<int>(std::bit_ceil(static_cast<unsigned>(frames))));
  }
};

// Frames lie an odd multiple of kFieldSlackBytes apart, so that they do not compete for one place in a cache.
inline FrameMedian frame_stack(std::size_t element_bytes, std::size_t values, int frames) {
  return {element_bytes, values, ((values * element_bytes / kFieldSlackBytes + 1) | 1) * kFieldSlackBytes, frames};
}

struct FieldTask {
  std::variant<Stencil, FrameMedian, Transposition, Extension> work;
  std::optional<InstructionSet> max_instruction_set{};
};

}  // namespace pumice
