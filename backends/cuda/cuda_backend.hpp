// The CUDA back end.
#pragma once

#include "backends/device.hpp"

namespace pumice::cuda {

DeviceList list_devices();
std::shared_ptr<Backend> open(const DeviceInfo& device);

}  // namespace pumice::cuda
