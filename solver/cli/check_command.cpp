// pumice new, schema and check: print a case, its keys, or what it would run, and write nothing.
#include <unistd.h>

#include <iostream>
#include <sstream>

#include "solver/case/schema.hpp"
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

// Names the schema for editors, if it lies where the build or an installation puts it.
std::string schema_line() {
  std::error_code ignored;
  const std::filesystem::path folder = std::filesystem::read_symlink("/proc/self/exe", ignored).parent_path();
  for (const auto& file : {folder / "case.schema.json", folder.parent_path() / "share/pumice/case.schema.json"}) {
    if (std::filesystem::exists(file, ignored)) return "# yaml-language-server: $schema=" + file.string() + '\n';
  }
  return "";
}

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
      ->check(CLI::ExistingPath);
  command.add_option("--unit", arguments->options.unit, "The unit of a surface's or a list's coordinates")
      ->option_text("m|cm|mm|um");
  command.callback(
      [arguments] { print_new_case(schema_line() + new_case(study_named(arguments->study), arguments->options)); });
}

void add_schema_command(CLI::App& program) {
  program.add_subcommand("schema", "Print the JSON Schema of a case, for editors")->callback([] {
    std::cout << case_schema() << std::flush;
  });
}

void add_check_command(CLI::App& program) {
  const auto arguments = std::make_shared<CheckArguments>();
  CLI::App& command = *program.add_subcommand("check", "Show what a case would run, and write nothing");
  arguments->input.add_to(command);
  arguments->device.add_to(command);
  add_alone_flag(command);
  command.callback([arguments] { check(*arguments); });
}

}  // namespace pumice
