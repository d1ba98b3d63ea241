// The lattice on the CPU.
#pragma once

#include <memory>

#include "backends/cpu/sweep.hpp"

namespace pumice::cpu {

std::unique_ptr<Lattice> make_plane_lattice(Backend& backend, const Cells& cells, const LatticeOptions& options,
                                            Sweeper sweeper);

}  // namespace pumice::cpu
