// pumice bench: measures speed and memory on this machine.
#include <iostream>

#include "platform/scratch_folder.hpp"
#include "solver/bench/bench.hpp"
#include "solver/bench/sample_case.hpp"
#include "solver/cli/arguments.hpp"
#include "solver/output/sheet.hpp"

namespace pumice {
namespace {

struct BenchArguments {
  CaseArguments input;
  DeviceArguments device;
  std::vector<std::string> only;
  std::optional<int> mirror;
  std::optional<int> chunk_kib;
  int processes = 1;
  bool json = false;
};

void run_bench(const BenchArguments& arguments) {
  const std::shared_ptr<Backend> backend = arguments.device.start().get();
  const ScratchFolder scratch;
  bench::Setup setup{*backend, arguments.input.file, arguments.input.settings, {}, scratch.path(), arguments.processes};
  if (setup.case_file.empty()) setup.case_file = bench::write_default_case(scratch.path(), backend->device());
  if (read_case(setup.case_file, setup.settings).study != Study::permeability) {
    throw InputError("pumice bench takes a permeability case. A flow's speed is in the summary of pumice run.");
  }
  if (setup.processes == 1 && std::ranges::count(arguments.only, "processes") > 0) {
    throw InputError("Say how many processes to compare, such as --processes 4.");
  }
  if (arguments.mirror) {
    setup.case_file = bench::write_mirrored_case(scratch.path(), setup.case_file, setup.settings, *arguments.mirror);
    setup.settings.clear();
  }
  if (arguments.chunk_kib) setup.max_chunk_bytes = std::size_t{1024} * *arguments.chunk_kib;

  if (!arguments.json) std::cout << describe(backend->device()) << '\n';
  std::vector<bench::Table> tables;
  for (const bench::Section& section : bench::sections()) {
    if (!arguments.only.empty() && std::ranges::count(arguments.only, section.name) == 0) continue;
    if (section.measure == bench::time_processes && setup.processes == 1) continue;
    tables.push_back(section.measure(setup));
    if (!arguments.json) std::cout << '\n' << bench::as_text(tables.back()) << std::flush;
  }
  if (arguments.json) std::cout << bench::as_json(backend->device(), tables);
}

}  // namespace

void add_bench_command(CLI::App& program) {
  const auto arguments = std::make_shared<BenchArguments>();
  CLI::App& command = *program.add_subcommand("bench", "Measure speed and memory, on a case or a generated sample");
  arguments->input.add_to(command);
  command.get_option("case")->required(false);
  arguments->device.add_to(command);
  std::vector<std::string> names;
  for (const bench::Section& section : bench::sections()) names.emplace_back(section.name);
  command.add_option("--only", arguments->only, "Measure these sections alone")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->check(CLI::IsMember(names));
  command.add_option("--mirror", arguments->mirror, "Mirror the sample out to a cube of this edge, in voxels")
      ->option_text("N")
      ->check(CLI::Range(1, kMaxBoxEdge));
  command.add_option("--chunk-kib", arguments->chunk_kib, "Time the kernels as on a GPU with this much shared memory")
      ->option_text("N")
      ->check(CLI::Range(16, 1024));
  command.add_option("--processes", arguments->processes, "Also compare a run with so many under mpirun")
      ->option_text("N")
      ->check(CLI::Range(2, 4096));
  command.add_flag("--json", arguments->json, "Print JSON");
  command.callback([arguments] { run_bench(*arguments); });
}

}  // namespace pumice
