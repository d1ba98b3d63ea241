// The field utilities on a GPU: which kernel runs, on which grid.
#pragma once

#include "backends/field_task.hpp"
#include "backends/gpu/gpu_backend.hpp"

namespace pumice::gpu {

void launch_field_task(GpuBackend& gpu, const FieldTask& task, const Buffer<std::byte>& in, Buffer<std::byte>& out);

}  // namespace pumice::gpu
