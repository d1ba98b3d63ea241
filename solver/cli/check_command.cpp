// pumice new and pumice check: print a case, or what it would run, and write nothing.
#include <unistd.h>

#include <iostream>
#include <sstream>

#include "solver/cli/arguments.hpp"
#include "solver/cli/exit.hpp"

namespace pumice {
namespace {

struct CheckArguments {
  CaseArguments input;
  DeviceArguments device;
};

[[noreturn]] void check(const CheckArguments& arguments) {
  const Case input = arguments.input.read();
  const PendingBackend backend = arguments.device.start();
  check_case(input, backend, std::cout);
  finish(ExitCode::success);
}

struct NewArguments {
  std::string study;
  NewCaseOptions options;
};

// The case usually goes into a file, so the lines that need the user are shown as well.
void print_new_case(const std::string& text) {
  std::cout << text << std::flush;
  std::istringstream lines(text);
  std::string marked;
  for (std::string line; std::getline(lines, line);) {
    if (line.find("# CONFIRM") != std::string::npos || line.find("# FILL IN") != std::string::npos)
      marked += line + '\n';
  }
  if (!marked.empty() && isatty(STDOUT_FILENO) == 0) std::cerr << "These lines of the case need you:\n" << marked;
}

}  // namespace

void add_new_command(CLI::App& program) {
  const auto arguments = std::make_shared<NewArguments>();
  CLI::App& command = *program.add_subcommand("new", "Print a commented case, filled in from a geometry file");
  command.add_option("study", arguments->study, "What to compute")->required()->check(CLI::IsMember(study_names()));
  command.add_option("file", arguments->options.geometry, "An image, a surface or a list of spheres")
      ->check(CLI::ExistingFile);
  command.add_option("--unit", arguments->options.unit, "The unit of a surface's or a list's coordinates")
      ->option_text("m|cm|mm|um");
  command.callback([arguments] {
    const std::vector<std::string> names = study_names();
    const auto study = static_cast<Study>(std::ranges::find(names, arguments->study) - names.begin());
    print_new_case(new_case(study, arguments->options));
  });
}

void add_check_command(CLI::App& program) {
  const auto arguments = std::make_shared<CheckArguments>();
  CLI::App& command = *program.add_subcommand("check", "Show what a case would run, and write nothing");
  arguments->input.add_to(command);
  arguments->device.add_to(command);
  command.callback([arguments] { check(*arguments); });
}

}  // namespace pumice
