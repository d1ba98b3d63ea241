// The GPU program of the array kernels.

// clang-format off
#include "kernels/directions.h"
#include "kernels/records.h"
enum { kDirections = kD3Q19 };
#include "kernels/lattice_size.h"
#include "kernels/arrays.h"
#include "kernels/flow/records.h"
#include "kernels/flow/outlets.h"
#include "kernels/flow/gauges.h"
#include "kernels/flow/walls.h"
#include "kernels/tracer/transport.h"
#include "kernels/flow/beds.h"
// clang-format on
