// The back ends that this machine can test.
#pragma once

#include <doctest/doctest.h>

#include <string>
#include <vector>

#include "backends/cpu/cpu_backend.hpp"

namespace pumice::test {

// The CPU, and the first OpenCL and CUDA device where there is one. A missing back end is reported once.
inline const std::vector<Backend*>& backends() {
  // Never destroyed: a GPU's driver may shut down before static objects do.
  static const auto* const owned = new std::vector<std::shared_ptr<Backend>>([] {
    std::vector<std::shared_ptr<Backend>> opened;
    for (const BackendKind kind : {BackendKind::cpu, BackendKind::opencl, BackendKind::cuda}) {
      if (const DeviceList list = list_devices(kind); list.devices.empty()) {
        MESSAGE("skipped on ", std::string(backend_name(kind)), ": ", list.why_none);
      } else {
        opened.push_back(open_backend(kind));
      }
    }
    return opened;
  }());
  static const std::vector<Backend*> pointers = [] {
    std::vector<Backend*> all;
    for (const auto& backend : *owned) all.push_back(backend.get());
    return all;
  }();
  return pointers;
}

inline Backend& cpu_backend() { return *backends().front(); }

// A GPU if there is one, for tests of the method that need only one back end.
inline Backend& fastest_backend() { return backends().back()->device().is_gpu ? *backends().back() : cpu_backend(); }

inline std::string name_of(const Backend& backend) { return backend_name(backend.device().backend); }

// A back end with one of its kernels' variants.
struct Target {
  std::string name;
  Backend* backend;
  LatticeOptions options;
};

// Each instruction set of the CPU, and each GPU back end with its largest and with small chunks.
inline std::vector<Target> targets(Precision precision, Collision collision) {
  std::vector<Target> all;
  if (precision == Precision::float16 && !model_of(collision).creeping) return all;
  for (Backend* backend : backends()) {
    const std::string name = name_of(*backend) + " " + precision_name(precision) + " " + model_of(collision).name;
    if (backend->device().backend != BackendKind::cpu) {
      all.push_back({name, backend, {precision, collision}});
      all.push_back({name + " small chunks",
                     backend,
                     {precision, collision, 96 * storage_bytes(precision) * model_of(collision).directions}});
      continue;
    }
    for (int i = 0; i <= static_cast<int>(cpu::best_instruction_set()); ++i) {
      const auto set = static_cast<InstructionSet>(i);
      all.push_back({name + " " + cpu::instruction_set_name(set), backend, {precision, collision, {}, set}});
    }
  }
  return all;
}

}  // namespace pumice::test
