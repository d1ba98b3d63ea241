// The GPU program of the stencils and transposes, for one ELEMENT_BYTES.

// clang-format off
#include "kernels/fields/tasks.h"
#include "backends/gpu/programs/fields/element.h"

#if ELEMENT_BYTES < 4
typedef u32 lanes;
FUNCTION lanes smaller(lanes a, lanes b) { return min(a, b); }
FUNCTION lanes larger(lanes a, lanes b) { return max(a, b); }
#else
typedef element lanes;
FUNCTION lanes smaller(lanes a, lanes b) { return fmin(a, b); }
FUNCTION lanes larger(lanes a, lanes b) { return fmax(a, b); }
FUNCTION lanes all_lanes(float value) { return value; }
#endif

#include "kernels/fields/median.h"

#define STENCIL(part) median_##part
#define STENCIL_ROWS MEDIAN_ROWS
#define STENCIL_OUTSIDE 0
#include "backends/gpu/programs/fields/stencil.h"

#if ELEMENT_BYTES >= 4
#include "kernels/fields/stencils.h"

#define STENCIL(part) triangle_##part
#define STENCIL_ROWS TRIANGLE_ROWS
#define STENCIL_OUTSIDE 0
#include "backends/gpu/programs/fields/stencil.h"

#define STENCIL(part) fluid_triangle_##part
#define STENCIL_ROWS FLUID_TRIANGLE_ROWS
#define STENCIL_OUTSIDE NAN
#include "backends/gpu/programs/fields/stencil.h"

#define STENCIL(part) fluid_median_##part
#define STENCIL_ROWS FLUID_MEDIAN_ROWS
#define STENCIL_OUTSIDE NAN
#include "backends/gpu/programs/fields/stencil.h"
#endif

#include "backends/gpu/programs/fields/transpose.h"
#if ELEMENT_BYTES == 1
#include "backends/gpu/programs/fields/row_copy.h"
#endif
// clang-format on
