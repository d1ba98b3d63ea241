// The program: parses the command line, and runs one command.
#include <iostream>

#include "platform/errors.hpp"
#include "solver/cli/commands.hpp"
#include "solver/cli/exit.hpp"

namespace pumice {
namespace {

ExitCode run_command_line(int argc, char** argv) {
  CLI::App program("Pumice: flow through porous media and blood vessels, by the lattice Boltzmann method.", "pumice");
  program.set_version_flag("--version", "pumice " PUMICE_VERSION, "Print the version and exit");
  program.require_subcommand(0, 1);
  add_new_command(program);
  add_run_command(program);
  add_sweep_command(program);
  add_check_command(program);
  add_bench_command(program);
  add_post_command(program);
  add_devices_command(program);
  add_schema_command(program);

  try {
    program.parse(argc, argv);
  } catch (const CLI::Success& request) {
    program.exit(request);
    return ExitCode::success;
  } catch (const CLI::ParseError& error) {
    std::string command;
    for (auto chosen = program.get_subcommands(); !chosen.empty(); chosen = chosen.front()->get_subcommands()) {
      command += chosen.front()->get_name() + " ";
    }
    throw InputError(std::string(error.what()) + ". See `pumice " + command + "--help`.");
  }
  if (!program.get_subcommands().empty()) return ExitCode::success;
  std::cerr << program.help();
  return ExitCode::bad_input;
}

}  // namespace
}  // namespace pumice

int main(int argc, char** argv) {
  pumice::handle_signals();
  try {
    pumice::finish(pumice::run_command_line(argc, argv));
  } catch (...) {
    pumice::finish(std::current_exception());
  }
}
