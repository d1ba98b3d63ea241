// Keeps separate bodies of fluid at one mean pressure.
#include "solver/flow/closed_parts.hpp"

#include "backends/device_halo.hpp"

namespace pumice {

ClosedParts::ClosedParts(Backend& backend, const FlowDomain& domain)
    : backend_(backend), masses_(backend, domain.paths.count) {
  std::vector<kernels::PieceInPart> pieces;
  for (const Piece& piece : domain.cells.pieces()) {
    const u32 part = domain.paths.of_node[pieces.size()];
    pieces.push_back({piece.first_cell, piece.first_cell + piece.cell_count(), part});
  }
  pieces_ = Buffer<kernels::PieceInPart>(backend, pieces);
  volumes_ = Buffer<double>(backend, domain.path_volumes());
}

void ClosedParts::level(Buffer<CellState>& states) {
  masses_.clear();
  backend_.run(kernels::sum_mass_by_part, pieces_.size(), pieces_, states, masses_);
  sum_over_team(masses_);
  backend_.run(kernels::level_parts, pieces_.size(), pieces_, masses_, volumes_, states);
}

}  // namespace pumice
