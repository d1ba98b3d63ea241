// pumice sweep: runs a case for many values of its keys.
#include <iostream>

#include "solver/cli/arguments.hpp"
#include "solver/cli/exit.hpp"
#include "solver/cli/progress.hpp"
#include "solver/sweep/sweep.hpp"

namespace pumice {
namespace {

struct SweepArguments {
  CaseArguments input;
  DeviceArguments device;
  OutputArguments output;
  SweepOptions options;
};

[[noreturn]] void sweep(SweepArguments& arguments) {
  SweepOptions& options = arguments.options;
  options.case_file = arguments.input.file;
  options.settings = arguments.input.settings;
  options.output = arguments.output.options();
  const PendingBackend backend = arguments.device.start();
  const char* const what_is_left = arguments.output.overwrite
                                       ? "Finished runs are kept. Without --overwrite the same command goes on from "
                                         "them, and takes the earlier results of the runs not reached."
                                       : "Finished runs are kept, and the same command goes on from them.";
  defer_signals(what_is_left);
  RunObserver observer = watch_run(arguments.output.quiet, what_is_left);
  observer.on_progress = [show = observer.on_progress](const RunProgress& progress) {
    throw_if_interrupted();
    show(progress);
  };
  observer.on_written = throw_if_interrupted;
  const SweepOutcome outcome = run_sweep(options, backend, observer);
  std::cout << outcome.summary << std::flush;
  for (const SweepRow& row : outcome.rows) {
    if (row.failure) finish(row.failure);
  }
  const bool has_converged = std::ranges::count(outcome.rows, Status::not_converged, &SweepRow::status) == 0;
  finish(has_converged ? ExitCode::success : ExitCode::not_converged);
}

}  // namespace

void add_sweep_command(CLI::App& program) {
  const auto arguments = std::make_shared<SweepArguments>();
  SweepOptions& options = arguments->options;
  CLI::App& command = *program.add_subcommand("sweep", "Run a case for many values of its keys, into one table");
  arguments->input.add_to(command);
  const auto add_repeated = [&](const char* name, std::vector<std::string>& values, const char* form,
                                const char* help) {
    command.add_option(name, values, help)->type_name(form)->allow_extra_args(false);
  };
  add_repeated(
      "--vary", options.variations, "key.path=a,b,c",
      "Values, globs, or ranges such as 1..5, '1..3 mm step 0.5' and '1..100 mm count 3 log'; several multiply");
  add_repeated("--pair", options.pairs, "key,key", "These varied keys advance together");
  add_repeated("--plot", options.plots, "COLUMN", "Plot this column of the table in place of the main results");
  arguments->output.add_to(command, "Run again what has finished, which is otherwise skipped");
  arguments->device.add_to(command);
  command.add_option("--jobs", options.jobs, "The most runs under way at once; by default one a thread, up to 8")
      ->option_text("N")
      ->check(CLI::Range(1, 256));
  command.callback([arguments] { sweep(*arguments); });
}

}  // namespace pumice
