// How the program ends: exit codes and signals.
#include "solver/cli/exit.hpp"

#include <fmt/core.h>

#include <atomic>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <system_error>

#include "platform/errors.hpp"
#include "platform/team.hpp"

namespace pumice {
namespace {

constexpr int kSignalExitBase = 128;

struct Interrupted : std::exception {};

std::atomic<bool> signals_wait = false;
std::atomic<const char*> left_by_signal = "";
std::atomic<int> waiting_signal = 0;
std::atomic<std::time_t> waiting_since = 0;

void on_signal(int signal) {
  const std::time_t now = std::time(nullptr);
  if (waiting_signal.exchange(signal) == 0) waiting_since = now;
  // timeout(1) and batch systems send one signal twice, to the process and to its group. That is not insisting.
  const bool insists = waiting_since != 0 && now > waiting_since + 1;
  if (!signals_wait || insists) std::_Exit(kSignalExitBase + signal);
}

// A launcher kills all processes once one has ended with an error, so only the leader does.
[[noreturn]] void end(int code, const std::optional<team::Failure>& own) {
  std::fflush(stdout);
  const auto tell = [](const team::Failure& failure) {
    if (team::place().rank == 0) std::fputs(fmt::format("pumice: {}\n", failure.message).c_str(), stderr);
  };
  // The leader's own failure comes first, and is told before a launcher that is giving up can kill it.
  if (own) tell(*own);
  const std::optional<team::Failure> failure = team::conclude(own);
  if (failure && !own) tell(*failure);
  if (team::place().rank > 0) std::_Exit(0);
  std::_Exit(failure ? failure->exit_code : code);
}

[[noreturn]] void fail(int code, std::string_view message) { end(code, {{code, std::string(message)}}); }

[[noreturn]] void fail(ExitCode code, std::string_view message) { fail(static_cast<int>(code), message); }

}  // namespace

void finish(ExitCode code) { end(static_cast<int>(code), {}); }

void finish(const std::exception_ptr& failure) {
  try {
    std::rethrow_exception(failure);
  } catch (const team::FailedElsewhere&) {
    finish(ExitCode::internal_error);
  } catch (const Interrupted&) {
    fail(kSignalExitBase + waiting_signal, fmt::format("Interrupted. {}", left_by_signal.load()));
  } catch (const InputError& error) {
    fail(ExitCode::bad_input, error.what());
  } catch (const UnstableError& error) {
    fail(ExitCode::unstable, error.what());
  } catch (const ResourceError& error) {
    fail(ExitCode::no_resource, error.what());
  } catch (const std::system_error& error) {
    fail(ExitCode::no_resource, error.what());
  } catch (const std::bad_alloc&) {
    fail(ExitCode::no_resource, "Out of memory. Crop the sample or use a machine with more memory.");
  } catch (const std::exception& error) {
    fail(ExitCode::internal_error, fmt::format("Internal error: {}. Please report it, with the case.", error.what()));
  }
}

void handle_signals() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    // nohup and background jobs start with some signals ignored.
    if (std::signal(signal, on_signal) == SIG_IGN) std::signal(signal, SIG_IGN);
  }
  // A closed pipe must not cost a run, and a limit on file size is an error like a full disk.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
}

void defer_signals(const char* what_is_left) {
  left_by_signal = what_is_left;
  signals_wait = true;
}

void throw_if_interrupted() {
  if (waiting_signal != 0) throw Interrupted{};
}

}  // namespace pumice
