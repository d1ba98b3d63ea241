// The field utilities that the CPU runs in vectors. The same source is compiled for each instruction set.
#pragma once

#include "backends/field_task.hpp"

namespace pumice::cpu {

struct FieldSweeps {
  void (*stencil)(const Stencil& stencil, const std::byte* in, std::byte* out);
  void (*frame_median)(const FrameMedian& median, const std::byte* in, std::byte* out);
};

FieldSweeps field_sweeps_basic();
FieldSweeps field_sweeps_avx2();
FieldSweeps field_sweeps_avx512();

}  // namespace pumice::cpu
