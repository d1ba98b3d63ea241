// Finding and opening devices.
#include "backends/device.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "backends/cpu/cpu_backend.hpp"
#include "backends/cuda/cuda_backend.hpp"
#include "backends/opencl/opencl_backend.hpp"
#include "platform/errors.hpp"

namespace pumice {
namespace {

struct Driver {
  DeviceList (*list_devices)();
  std::shared_ptr<Backend> (*open)(const DeviceInfo&);
};

// In the order of BackendKind.
constexpr std::array kDrivers{
#ifdef PUMICE_WITH_CUDA
    Driver{cuda::list_devices, cuda::open},
#else
    Driver{[] { return DeviceList{{}, "this build has no CUDA"}; }, nullptr},
#endif
    Driver{opencl::list_devices, opencl::open}, Driver{cpu::list_devices, cpu::open}};

std::shared_ptr<Backend> open_device(BackendKind kind, const DeviceList& list, int index) {
  if (list.devices.empty()) {
    throw ResourceError(fmt::format("The {} back end has no device: {}. `pumice devices` lists what there is.",
                                    backend_name(kind), list.why_none));
  }
  if (index < 0 || index >= std::ssize(list.devices)) {
    throw ResourceError(fmt::format("The {} back end has no device {}. `pumice devices` lists what there is.",
                                    backend_name(kind), index));
  }
  // The processes on one machine take its GPUs in turn.
  const auto gpus = static_cast<int>(std::ranges::count_if(list.devices, &DeviceInfo::is_gpu));
  if (index < gpus) index = (index + team::place().local_rank) % gpus;
  return kDrivers[static_cast<int>(kind)].open(list.devices[index]);
}

}  // namespace

DeviceList list_devices(BackendKind kind) { return kDrivers[static_cast<int>(kind)].list_devices(); }

std::shared_ptr<Backend> open_backend(std::optional<BackendKind> kind, int index) {
  if (kind) return open_device(*kind, list_devices(*kind), index);
  for (const BackendKind gpu : {BackendKind::cuda, BackendKind::opencl}) {
    const DeviceList list = list_devices(gpu);
    if (list.devices.empty() || !list.devices.front().is_gpu) continue;
    try {
      return open_device(gpu, list, index);
    } catch (const ResourceError&) {
      continue;  // a card that is taken, or too old for this build, leaves the next back end
    }
  }
  return open_backend(BackendKind::cpu, index);
}

const DeviceInfo& device_of(const Backend& backend) { return backend.device(); }

}  // namespace pumice
