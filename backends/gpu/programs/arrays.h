// The GPU program of the array kernels.

// clang-format off
#include "kernels/d3q19.h"
#include "kernels/arrays.h"
// clang-format on
