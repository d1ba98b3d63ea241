// The lattice on a GPU.
#pragma once

#include "backends/gpu/gpu_backend.hpp"
#include "backends/lattice.hpp"

namespace pumice::gpu {

// The most cells that a chunk has on this device.
int chunk_capacity(const GpuBackend& backend, const LatticeOptions& options);

std::unique_ptr<Lattice> make_chunk_lattice(GpuBackend& backend, const FlowDomain& domain,
                                            const LatticeOptions& options);

}  // namespace pumice::gpu
