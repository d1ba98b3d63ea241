// The median over time of a window that slides along a series of frames.
#pragma once

#include "backends/field_task.hpp"
#include "solver/post/voxel_array.hpp"

namespace pumice {

// The frames stay on the back end, which must outlive this. A median does not depend on their order, so a new frame
// simply takes the place of the oldest.
class RunningMedian {
 public:
  // Throws InputError unless the window is from 2 to kMaxFrames, and ResourceError if its frames do not fit.
  RunningMedian(Backend& backend, ElementType type, std::size_t values_in_frame, int window);

  // The frames in the window, which are fewer than it takes until it has filled.
  [[nodiscard]] int frames() const { return stack_.frames; }

  // The values of one frame, on the host.
  void add(std::span<const std::byte> frame);

  // An even number of frames gives the mean of the middle two, in float32 for integers.
  [[nodiscard]] ElementType result_type() const { return frames() % 2 == 0 ? fractional_type(type_) : type_; }

  // Of the frames in the window; there must be one. A NaN makes its voxel's median NaN.
  void read_median(std::span<std::byte> result);

 private:
  Backend* backend_;
  ElementType type_;
  int window_;
  int oldest_ = 0;
  FrameMedian stack_;
  Buffer<std::byte> slots_;
  Buffer<std::byte> median_;
};

}  // namespace pumice
