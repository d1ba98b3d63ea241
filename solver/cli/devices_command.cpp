// pumice devices: lists what each back end finds.
#include <fmt/core.h>

#include <iostream>

#include "solver/cli/arguments.hpp"

namespace pumice {
namespace {

void print_devices() {
  constexpr std::string_view kRow = "{:10}{:8}{:10}{}\n";
  std::cout << fmt::format(kRow, "Back end", "Device", "Memory", "Name");
  for (const BackendKind kind : kBackendKinds) {
    const DeviceList found = list_devices(kind);
    if (found.devices.empty()) std::cout << fmt::format(kRow, backend_name(kind), "-", "-", "none: " + found.why_none);
    for (const DeviceInfo& device : found.devices) {
      std::cout << fmt::format(kRow, backend_name(kind), std::to_string(device.index),
                               format_bytes(device.memory_bytes),
                               device.name + (device.detail.empty() ? "" : " (" + device.detail + ")"));
    }
  }
}

}  // namespace

void add_devices_command(CLI::App& program) {
  program.add_subcommand("devices", "List the devices of each back end")->callback(print_devices);
}

}  // namespace pumice
