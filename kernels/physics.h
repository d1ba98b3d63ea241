// The whole text of the physics, in the order it needs. Whoever includes it defines `real`, `scalar` and kDirections
// first.

// clang-format off
#include "kernels/moments.h"
#include "kernels/collision.h"
#include "kernels/trt.h"
#include "kernels/cumulant.h"
#include "kernels/cell_state.h"
// clang-format on
