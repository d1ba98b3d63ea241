// How the program ends: exit codes and signals.
#pragma once

#include <cstdint>
#include <exception>

namespace pumice {

// A signal ends the program with 128 plus its number.
enum class ExitCode : std::uint8_t {
  success = 0,
  internal_error = 1,
  bad_input = 2,
  not_converged = 3,
  unstable = 4,
  no_resource = 5,
};

// Flushes stdout and ends at once. Closing a GPU in order would take some tenths of a second and gain nothing.
[[noreturn]] void finish(ExitCode code);

// Prints the error, and ends with the code of its kind.
[[noreturn]] void finish(const std::exception_ptr& failure);

// From now on SIGINT, SIGTERM and SIGHUP end the program at once.
void handle_signals();

// From now on they wait for throw_if_interrupted, so that destructors can clean up. One that is sent again does not.
// The message then says what is left.
void defer_signals(const char* what_is_left);
void throw_if_interrupted();

}  // namespace pumice
