// The kinds of failure. Each maps to one exit code of the program.
#pragma once

#include <stdexcept>

namespace pumice {

// The user's files or options are wrong. The message names the file, the line or key, the cause and the cure.
struct InputError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// The flow blew up. The message names the time, the place and the cure.
struct UnstableError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// The machine lacks something: a device, memory, or a place to write.
struct ResourceError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace pumice
