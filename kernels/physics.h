// The whole text of the physics, in the order it needs. Whoever includes it defines `real` and `scalar` first.

// clang-format off
#include "kernels/moments.h"
#include "kernels/collision.h"
#include "kernels/trt.h"
// clang-format on
