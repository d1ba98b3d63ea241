// pumice run: solves a case and writes its output folder.
#include <iostream>

#include "solver/cli/arguments.hpp"
#include "solver/cli/exit.hpp"
#include "solver/cli/progress.hpp"

namespace pumice {
namespace {

struct RunArguments {
  CaseArguments input;
  DeviceArguments device;
  OutputArguments output;
  bool resume = false;
};

[[noreturn]] void run(const RunArguments& arguments) {
  const Case input = arguments.input.read();
  const PendingBackend backend = arguments.device.start();
  OutputOptions output = arguments.output.options();
  output.resuming = arguments.resume ? Resuming::now : Resuming::later;
  const RunObserver observer = watch_run(arguments.output.quiet, "The same command with --resume goes on from here.");
  const bool is_free_to_choose =
      arguments.device.backend == "auto" && arguments.device.device == 0 && team::size() == 1;
  const RunOutcome outcome = run_case(input, backend, output, observer, {.may_take_cpu = is_free_to_choose});
  std::cout << outcome.summary;
  finish(outcome.status == Status::not_converged ? ExitCode::not_converged : ExitCode::success);
}

}  // namespace

void add_run_command(CLI::App& program) {
  const auto arguments = std::make_shared<RunArguments>();
  CLI::App& command = *program.add_subcommand("run", "Solve a case and write its results");
  arguments->input.add_to(command);
  arguments->output.add_to(command, "Replace earlier results, which otherwise move to earlier/N");
  arguments->device.add_to(command);
  command.add_flag("--resume", arguments->resume, "Go on from the checkpoint in the output folder, if there is one");
  add_alone_flag(command);
  command.callback([arguments] { run(*arguments); });
}

}  // namespace pumice
