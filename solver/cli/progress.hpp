// Progress on stderr: a bar with an estimate on a terminal, and a few plain lines elsewhere.
#pragma once

#include "solver/run/run.hpp"

namespace pumice {

// Also stops the run at a safe point after a signal, with a message that says what is left. The bar is wiped when the
// observer goes.
RunObserver watch_run(bool quiet, const char* what_is_left);

}  // namespace pumice
