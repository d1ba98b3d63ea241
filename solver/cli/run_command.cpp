// pumice run: solves a case and writes its output folder.
#include <iostream>

#include "solver/cli/arguments.hpp"
#include "solver/cli/exit.hpp"
#include "solver/cli/progress.hpp"
#include "solver/output/sheet.hpp"

namespace pumice {
namespace {

struct RunArguments {
  CaseArguments input;
  DeviceArguments device;
  std::string folder;
  bool overwrite = false;
  bool quiet = false;
};

RunOutcome run_with_progress(const Case& input, const PendingBackend& backend, const RunArguments& arguments) {
  std::optional<ProgressDisplay> display;
  RunObserver observer;
  observer.on_start = [&](const DeviceInfo& device) {
    defer_signals();
    if (arguments.quiet) return;
    std::cerr << "Running on " + describe(device) + '\n';
    display.emplace();
  };
  observer.on_progress = [&](const RunProgress& progress) {
    throw_if_interrupted();
    if (display) display->show(progress);
  };
  observer.on_written = throw_if_interrupted;
  return run_case(input, backend, {arguments.folder, arguments.overwrite}, observer);
}

[[noreturn]] void run(const RunArguments& arguments) {
  const Case input = arguments.input.read();
  const PendingBackend backend = arguments.device.start();
  const RunOutcome outcome = run_with_progress(input, backend, arguments);
  std::cout << outcome.summary;
  finish(outcome.status == Status::not_converged ? ExitCode::not_converged : ExitCode::success);
}

}  // namespace

void add_run_command(CLI::App& program) {
  const auto arguments = std::make_shared<RunArguments>();
  CLI::App& command = *program.add_subcommand("run", "Solve a case and write its results");
  arguments->input.add_to(command);
  command.add_option("--output", arguments->folder, "The output folder; CASE.out by default")
      ->option_text("DIR")
      ->check([](const std::string& name) { return name.empty() ? "The folder's name is empty" : ""; });
  arguments->device.add_to(command);
  command.add_flag("--overwrite", arguments->overwrite, "Replace earlier results, which otherwise move to earlier/N");
  command.add_flag("--quiet", arguments->quiet, "Show no progress");
  command.callback([arguments] { run(*arguments); });
}

}  // namespace pumice
