// The stencils and the median over time, for one instruction set.
#include <limits>

#include "backends/cpu/vector/stencil_sweep.hpp"

namespace pumice::cpu {
namespace {

template <class Body>
void with_element(std::size_t bytes, const Body& body) {
  if (bytes == 1) body(u8{});
  if (bytes == 2) body(u16{});
  if (bytes == 4) body(float{});
  if (bytes == 8) body(double{});
}

void run_stencil(const Stencil& stencil, const std::byte* in, std::byte* out) {
  with_element(stencil.element_bytes, [&]<class Element>(Element) {
    using Lanes = FieldLanes<Element>;
#define STENCIL(name, outside)                                                                     \
  if (stencil.kind == StencilKind::name) {                                                         \
    StencilSweep<Element, Lanes::name##_row_size, Lanes::name##_plane_size, Lanes::name##_along_x, \
                 Lanes::name##_along_y, Lanes::name##_along_z>(stencil.box, outside, in, out)      \
        .run();                                                                                    \
  }
    STENCIL(median, 0)
    if constexpr (std::is_floating_point_v<Element>) {
      STENCIL(triangle, 0)
      STENCIL(fluid_triangle, NAN)
      STENCIL(fluid_median, NAN)
    }
#undef STENCIL
  });
}

template <class Element, int wires, auto middle_of>
void sweep_frames(const FrameMedian& median, const std::byte* in, std::byte* out) {
  using Lanes = FieldLanes<Element>;
  using Mean = std::conditional_t<std::is_integral_v<Element>, float, Element>;
  using Limits = std::numeric_limits<Element>;
  constexpr Element kHighest = Limits::has_infinity ? Limits::infinity() : Limits::max();
  constexpr Element kLowest = Limits::has_infinity ? -Limits::infinity() : 0;
  constexpr std::size_t kValuesPerTask = (std::size_t{1} << 16) / sizeof(Element);
  constexpr std::size_t kAheadBytes = 512;

  parallel_ranges(median.values, kValuesPerTask, [median, in, out](std::size_t first, std::size_t last) {
    const int frames = median.frames;
    const std::size_t frame_bytes = median.frame_bytes;
    for (std::size_t i = first; i < last; i += Lanes::kCount) {
      typename Lanes::lanes values[wires];
      const std::byte* from = in + i * sizeof(Element);
#pragma GCC unroll 64
      for (int wire = 0; wire < wires; ++wire, from += frame_bytes) {
        if ((wires > 8 && wire <= wires / 2) || wire < frames) {
          __builtin_prefetch(from + kAheadBytes);
          values[wire] = Lanes::load(reinterpret_cast<const Element*>(from));
        } else {
          values[wire] = Lanes::all_lanes(Lanes::pads_with_highest(wire) ? kHighest : kLowest);
        }
      }
      const auto middle = middle_of(values);
      if (frames % 2 != 0) {
        std::memcpy(out + i * sizeof(Element), &middle.lower, sizeof middle.lower);
      } else {
        Element pair[2][Lanes::kCount];
        std::memcpy(pair, &middle, sizeof pair);
        Mean* const means = reinterpret_cast<Mean*>(out) + i;
#pragma GCC unroll 1  // so that it is vectorised
        for (int k = 0; k < Lanes::kCount; ++k) means[k] = MEAN_OF_TWO(Mean(pair[0][k]), Mean(pair[1][k]));
      }
    }
  });
}

void run_frame_median(const FrameMedian& median, const std::byte* in, std::byte* out) {
  with_element(median.element_bytes, [&]<class Element>(Element) {
    using Lanes = FieldLanes<Element>;
    if (median.wires() == 8) sweep_frames<Element, 8, Lanes::middle_of_8_frames>(median, in, out);
    if (median.wires() == 16) sweep_frames<Element, 16, Lanes::middle_of_16_frames>(median, in, out);
    if (median.wires() == 32) sweep_frames<Element, 32, Lanes::middle_of_32_frames>(median, in, out);
    if (median.wires() == 64) sweep_frames<Element, 64, Lanes::middle_of_64_frames>(median, in, out);
  });
}

}  // namespace

FieldSweeps FOR_INSTRUCTION_SET(field_sweeps)() { return {run_stencil, run_frame_median}; }

}  // namespace pumice::cpu
