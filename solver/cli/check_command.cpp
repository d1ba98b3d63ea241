// pumice check: shows what would run, and writes nothing.
#include <iostream>

#include "solver/cli/arguments.hpp"
#include "solver/cli/exit.hpp"
#include "solver/output/slice_picture.hpp"
#include "solver/output/summary.hpp"
#include "solver/run/field_output.hpp"

namespace pumice {
namespace {

struct CheckArguments {
  CaseArguments input;
  DeviceArguments device;
};

void check_memory(const Case& input, const PoreSpace& pores, const DeviceInfo& device) {
  const MemoryEstimate needed = estimate_memory(device, pores, input.permeability, !input.fields.empty());
  std::string text = format_bytes(needed.host_bytes) + " of " + format_bytes(available_host_bytes()) + " on the host";
  if (needed.device_bytes > 0) {
    text += ", " + format_bytes(needed.device_bytes) + " of " + format_bytes(device.memory_bytes) + " on the device";
  }
  std::cout << labelled("Memory", text);
  require_memory("The run", needed.device_bytes, device.name, device.memory_bytes);
  require_host_memory("The run", needed.host_bytes);
}

[[noreturn]] void check(const CheckArguments& arguments) {
  const Case input = arguments.input.read();
  const PendingBackend backend = arguments.device.start();
  const PreparedSample sample = prepare(load_sample(input), input);
  check_field_output(input, sample.pores.mask().size());
  std::cout << sample_lines(sample.facts);
  if (input.geometry.is_image()) std::cout << labelled("Values", describe_labels(input));
  std::cout << connectivity_table(sample.facts) << '\n'
            << slice_picture(sample.pores.mask()) << note_lines(sample.facts.notes) << '\n';
  const DeviceInfo& device = device_of(*backend.get());
  std::cout << labelled("Back end", describe(device));
  check_memory(input, sample.pores, device);
  finish(ExitCode::success);
}

}  // namespace

void add_check_command(CLI::App& program) {
  const auto arguments = std::make_shared<CheckArguments>();
  CLI::App& command = *program.add_subcommand("check", "Show what a case would run, and write nothing");
  arguments->input.add_to(command);
  arguments->device.add_to(command);
  command.callback([arguments] { check(*arguments); });
}

}  // namespace pumice
