// Separate bodies of fluid with no openings. Each leaks at a rate of its own, and their pressures would drift apart.
#pragma once

#include "backends/lattice.hpp"
#include "kernels/flow/arrays.hpp"

namespace pumice {

class ClosedParts {
 public:
  ClosedParts(Backend& backend, const FlowDomain& domain);

  // Gives each part a mean pressure of 0, which changes no flow.
  void level(Buffer<CellState>& states);

 private:
  Backend& backend_;
  Buffer<kernels::PieceInPart> pieces_;
  Buffer<double> volumes_;
  Buffer<i64> masses_;
};

}  // namespace pumice
