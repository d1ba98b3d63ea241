// The OpenCL back end. It needs OpenCL 1.2 with double precision and 64-bit atomics.
#pragma once

#include "backends/device.hpp"

namespace pumice::opencl {

DeviceList list_devices();
std::shared_ptr<Backend> open(const DeviceInfo& device);

}  // namespace pumice::opencl
