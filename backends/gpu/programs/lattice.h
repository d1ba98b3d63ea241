// The GPU program of a lattice, for one STORAGE_BYTES and one COLLIDE function.

// clang-format off
#include "kernels/directions.h"
enum { kDirections = kD3Q19 };
#include "kernels/lattice_size.h"
#include "backends/gpu/programs/storage.h"
#include "kernels/physics.h"
#include "backends/gpu/chunk_format.h"
#include "backends/gpu/programs/tile.h"
#include "backends/gpu/programs/tally.h"
#include "backends/gpu/programs/chunk_pass.h"
#include "backends/gpu/programs/seam_pass.h"
#include "backends/gpu/programs/cell_access.h"
// clang-format on
