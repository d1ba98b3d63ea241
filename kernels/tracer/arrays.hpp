// The tracer's array kernels as host C++.
#pragma once

#include "kernels/arrays.hpp"

// FOR_EACH where no item reads what another writes, so that a CPU may take several at once.
#ifdef __clang__
#define FOR_EACH_IN_LANES(i) FOR_EACH (i)
#else
#define FOR_EACH_IN_LANES(i) _Pragma("GCC ivdep") FOR_EACH (i)
#endif

// Before a kernel with such a loop: it is also compiled for wider vectors, which are picked at run time.
#if defined(__x86_64__) && !defined(__clang__)
#define WIDE_LANES __attribute__((target_clones("avx2", "default")))
#else
#define WIDE_LANES
#endif

namespace pumice::kernels {

#include "kernels/tracer/transport.h"

}  // namespace pumice::kernels
