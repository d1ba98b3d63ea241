// The Laplacian of kernels/diffusion.h on a device, and conjugate gradients for it. The multigrid of the pieces, with
// the cells as one more level, preconditions.
#pragma once

#include <functional>

#include "solver/steady/multigrid.hpp"

namespace pumice {

struct CellLaplacian {
  // Fills in a cell's neighbours, and returns its sides. Threads call it at once.
  using Describe = std::function<u8(CellIndex cell, const Int3& voxel, kernels::Stencil& stencil)>;

  CellLaplacian(Backend& backend, const Cells& cells, const Describe& describe);

  DeviceHalo halo;
  Buffer<kernels::Stencil> stencils;
  Buffer<u8> sides;
  Buffer<PieceIndex> piece;
  Buffer<u32> first_cell;  // of each piece
};

// Its arguments must outlive it.
class ConjugateGradients {
 public:
  ConjugateGradients(Backend& backend, const CellLaplacian& laplacian, Multigrid& multigrid);

  // Starts from a potential of 0, with the source that `fill` writes.
  void start(const std::function<void(Buffer<float>& source)>& fill);

  // Returns how much it lowered the power.
  double iterate();

  // The residual times its preconditioned self, before the last iteration.
  [[nodiscard]] double residual_product() const { return product_; }

  // With that of the ghosts.
  [[nodiscard]] const Buffer<float>& potential() {
    a_.halo.refresh(potential_);
    return potential_;
  }

 private:
  void advance(double length);
  double precondition();

  Backend& backend_;
  const CellLaplacian& a_;
  Multigrid& multigrid_;
  std::size_t cells_;
  Buffer<float> potential_, residual_, direction_, scratch_, correction_;
  double product_ = 0;
};

}  // namespace pumice
