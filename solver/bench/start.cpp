// How long the program takes to start and to exit, beside a program that does nothing.
#include <fmt/core.h>
#include <unistd.h>

#include <cstdlib>

#include "platform/errors.hpp"
#include "solver/bench/bench.hpp"

namespace pumice::bench {

Table time_start(const Setup& setup) {
  const auto row_of = [&](const char* name, const std::string& program) {
    const std::string command = fmt::format("exec {} --version >/dev/null", program);
    const double seconds = median_seconds(setup.backend, [&] {
      if (std::system(command.c_str()) != 0) throw ResourceError(fmt::format("The benchmark cannot run {}.", name));
    });
    return Row{name, {{"process_ms", 1000 * seconds}}};
  };
  return {"start",
          "from the start of a shell that runs it to its exit",
          {row_of("true", "/bin/true"), row_of("pumice --version", fmt::format("/proc/{}/exe", getpid()))}};
}

}  // namespace pumice::bench
