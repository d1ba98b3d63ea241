// The parts of the module pumice._core. The package's Python files are its only callers, and let one call in at a time.
#pragma once

#include <nanobind/nanobind.h>

#include <string>

#include "solver/run/run.hpp"

namespace pumice::python {

namespace nb = nanobind;

struct Device {
  PendingBackend backend;
};

// Bytes that are not UTF-8, as in a file's name, are replaced.
inline nb::str to_str(const std::string& text) {
  return nb::steal<nb::str>(PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "replace"));
}

void bind_cases(nb::module_& module);
void bind_runs(nb::module_& module);
void bind_field_utilities(nb::module_& module);

}  // namespace pumice::python
