// The GPU program of a lattice, for one STORAGE_BYTES and one line of the collision table: COLLIDE, DIRECTIONS,
// CREEPING.

// Without WALLED it serves no cut links in its chunks, which saves registers.

// clang-format off
#include "kernels/directions.h"
#include "kernels/records.h"
enum { kDirections = DIRECTIONS };
#include "kernels/lattice_size.h"
#include "backends/gpu/programs/storage.h"
#include "kernels/physics.h"
#include "kernels/cut_link.h"
#include "backends/gpu/chunk_format.h"
#include "backends/gpu/programs/tile.h"
#include "backends/gpu/programs/tally.h"
#include "backends/gpu/programs/chunk_pass.h"
#include "backends/gpu/programs/seam_pass.h"
#include "backends/gpu/programs/cell_access.h"
#include "backends/gpu/programs/boundary_pass.h"
// clang-format on
