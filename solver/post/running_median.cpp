// The median over time of a window that slides along a series of frames.
#include "solver/post/running_median.hpp"

#include <fmt/core.h>

#include "platform/errors.hpp"

namespace pumice {

RunningMedian::RunningMedian(Backend& backend, ElementType type, std::size_t values_in_frame, int window)
    : backend_(&backend),
      type_(type),
      window_(window),
      stack_(frame_stack(element_bytes(median_type(type)), values_in_frame, 0)) {
  if (window < 2 || window > kMaxFrames) {
    throw InputError(fmt::format("A median over time takes from 2 to {} frames, not {}.", kMaxFrames, window));
  }
  const std::size_t bytes = window * stack_.frame_bytes;
  require_memory(fmt::format("A window of {} frames", window), bytes, backend.device().name, backend.free_bytes());
  slots_ = Buffer<std::byte>(backend, bytes);
  median_ =
      Buffer<std::byte>(backend, stack_.values * std::max(stack_.element_bytes, sizeof(float)) + kFieldSlackBytes);
}

void RunningMedian::add(std::span<const std::byte> frame) {
  if (frame.size() != stack_.values * element_bytes(type_)) {
    throw InputError(
        fmt::format("A frame of {} bytes is not {} values of {}.", frame.size(), stack_.values, element_name(type_)));
  }
  HostArray<std::byte> wide;
  if (median_type(type_) != type_) {
    wide.resize(stack_.values * stack_.element_bytes);
    convert(frame, type_, wide, median_type(type_));
    frame = wide;
  }
  slots_.write(frame, oldest_ * stack_.frame_bytes);
  oldest_ = (oldest_ + 1) % window_;
  stack_.frames = std::min(stack_.frames + 1, window_);
}

void RunningMedian::read_median(std::span<std::byte> result) {
  if (frames() == 0 || result.size() != stack_.values * element_bytes(result_type())) {
    throw std::logic_error("a median of no frames, or into an array of the wrong size");
  }
  backend_->run_field_task({stack_}, slots_, median_);
  const ElementType computed = frames() % 2 == 0 ? fractional_type(median_type(type_)) : median_type(type_);
  if (computed == result_type()) {
    median_.read(result);
    return;
  }
  HostArray<std::byte> wide(stack_.values * element_bytes(computed));
  median_.read(wide);
  convert(wide, computed, result, result_type());
}

}  // namespace pumice
