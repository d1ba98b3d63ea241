// The module pumice._core: its errors and devices.
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>

#include <system_error>

#include "platform/threads.hpp"
#include "solver/python/bindings.hpp"

namespace pumice::python {
namespace {

constexpr std::array kBackends{BackendKind::cuda, BackendKind::opencl, BackendKind::cpu};

void set_error(const char* kind, const std::exception& error) {
  PyErr_SetObject(nb::module_::import_("pumice.errors").attr(kind).ptr(), to_str(error.what()).ptr());
}

void translate(const std::exception_ptr& failure, void* /*payload*/) {
  try {
    std::rethrow_exception(failure);
  } catch (const InputError& error) {
    set_error("InputError", error);
  } catch (const UnstableError& error) {
    set_error("UnstableError", error);
  } catch (const ResourceError& error) {
    set_error("ResourceError", error);
  } catch (const std::system_error& error) {
    set_error("ResourceError", error);
  }
}

Device open_device(const std::string& backend, int index) {
  if (backend == "auto") return {start_backend(std::nullopt, index)};
  for (const BackendKind kind : kBackends) {
    if (backend == backend_name(kind)) return {start_backend(kind, index)};
  }
  throw InputError("backend is `" + backend + "`. It takes `auto`, `cuda`, `opencl` or `cpu`.");
}

nb::list all_devices() {
  nb::list rows;
  for (const BackendKind kind : kBackends) {
    for (const DeviceInfo& device : list_devices(kind).devices) {
      rows.append(nb::make_tuple(backend_name(kind), device.index, to_str(device.name), device.memory_bytes));
    }
  }
  return rows;
}

void bind_module(nb::module_& module) {
  module.attr("version") = PUMICE_VERSION;
  nb::register_exception_translator(translate);
  const nb::class_<Device> device(module, "Device");
  module.def("open_device", open_device);
  module.def("devices", all_devices);
  module.def("thread_count", thread_count);
  module.def("set_thread_count", set_thread_count);
  bind_cases(module);
  bind_runs(module);
  bind_field_utilities(module);
}

}  // namespace
}  // namespace pumice::python

NB_MODULE(_core, core) { pumice::python::bind_module(core); }
