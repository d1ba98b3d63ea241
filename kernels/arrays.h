// All array kernels.

#include "kernels/diffusion.h"
#include "kernels/multigrid.h"
#include "kernels/pressure_correction.h"
