// The GPU program of the array kernels.

// clang-format off
#include "kernels/directions.h"
#include "kernels/records.h"
enum { kDirections = kD3Q19 };
#include "kernels/lattice_size.h"
#include "kernels/arrays.h"
// clang-format on
