// Finding and opening devices.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace pumice {

class Backend;

enum class BackendKind : std::uint8_t { cuda, opencl, cpu };

constexpr const char* backend_name(BackendKind kind) {
  return kind == BackendKind::cuda ? "cuda" : kind == BackendKind::opencl ? "opencl" : "cpu";
}

// How populations are stored. float16 computes in float32.
enum class Precision : std::uint8_t { float16, float32, float64 };

constexpr const char* precision_name(Precision precision) {
  return precision == Precision::float16 ? "float16" : precision == Precision::float32 ? "float32" : "float64";
}

struct DeviceInfo {
  BackendKind backend;
  int index;  // among the devices of its back end
  std::string name;
  std::string detail;  // for example "16 threads, AVX-512"
  std::size_t memory_bytes;
  bool is_gpu;
};

// What one back end finds on this machine, with GPUs first.
struct DeviceList {
  std::vector<DeviceInfo> devices;
  std::string why_none;  // if there are none, for example "this build has no CUDA"
};

DeviceList list_devices(BackendKind kind);

// With no kind, a GPU if there is one (CUDA, then OpenCL), else the CPU. Throws ResourceError for a named back end or
// a device that is missing. Starting a GPU takes some tenths of a second, which another thread can spend.
std::shared_ptr<Backend> open_backend(std::optional<BackendKind> kind, int index = 0);

const DeviceInfo& device_of(const Backend& backend);

}  // namespace pumice
