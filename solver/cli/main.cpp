// The program: parses the command line, and runs one command.
#include <algorithm>
#include <iostream>
#include <span>

#include "platform/errors.hpp"
#include "solver/cli/commands.hpp"
#include "solver/cli/exit.hpp"
#include "solver/parallel/launch.hpp"

namespace pumice {
namespace {

// Before the line is parsed, so that a fault in it is told only once.
bool works_in_a_team(std::span<char*> words) {
  const auto is = [](std::string_view word) { return [=](const char* given) { return given == word; }; };
  return words.size() > 1 && (is("run")(words[1]) || is("check")(words[1])) &&
         std::ranges::none_of(words, is(kAloneFlag));
}

ExitCode run_command_line(int argc, char** argv) {
  if (works_in_a_team(std::span(argv, argc))) join_launched_processes();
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
