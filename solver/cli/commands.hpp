// The commands. Each adds its options and a callback, and has one line in main.cpp.
#pragma once

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

namespace pumice {

inline constexpr const char* kAloneFlag = "--alone";

void add_new_command(CLI::App& program);
void add_run_command(CLI::App& program);
void add_sweep_command(CLI::App& program);
void add_check_command(CLI::App& program);
void add_bench_command(CLI::App& program);
void add_post_command(CLI::App& program);
void add_devices_command(CLI::App& program);
void add_schema_command(CLI::App& program);

}  // namespace pumice
