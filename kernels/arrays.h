// All array kernels.

#include "kernels/baseline.h"
#include "kernels/diffusion.h"
#include "kernels/halo.h"
#include "kernels/leaks.h"
#include "kernels/multigrid.h"
#include "kernels/pressure_correction.h"
// After the stencils of diffusion.h.
#include "kernels/darcy.h"
