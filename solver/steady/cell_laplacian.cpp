// Set-up of the cells' Laplacian, and the steps of preconditioned conjugate gradients.
#include "solver/steady/cell_laplacian.hpp"

#include "platform/threads.hpp"

namespace pumice {

CellLaplacian::CellLaplacian(Backend& backend, const Cells& cells, const Describe& describe)
    : halo(backend, cells.cell_halo(), sizeof(float)),
      stencils(backend, cells.count()),
      sides(backend, stencils.size()),
      piece(backend, stencils.size()) {
  constexpr std::size_t kPiecesAtOnce = 65536;
  const std::span pieces = cells.pieces();
  HostArray<u32> starts(pieces.size() + 1);
  starts.back() = static_cast<u32>(stencils.size());
  parallel_for(pieces.size(), kPiecesAtOnce, [&](std::size_t p) { starts[p] = pieces[p].first_cell; });
  first_cell = Buffer<u32>(backend, starts);

  HostArray<kernels::Stencil> some_stencils;
  HostArray<u8> some_sides;
  HostArray<PieceIndex> some_pieces;
  for (std::size_t first = 0; first < pieces.size(); first += kPiecesAtOnce) {
    const std::size_t count = std::min(kPiecesAtOnce, pieces.size() - first);
    some_stencils.resize(starts[first + count] - starts[first]);
    some_sides.resize(some_stencils.size());
    some_pieces.resize(some_stencils.size());
    parallel_for(count, 512, [&](std::size_t p) {
      for_each_cell(pieces[first + p], [&](CellIndex cell, const Int3& voxel) {
        const std::size_t i = cell - starts[first];
        some_sides[i] = describe(cell, voxel, some_stencils[i]);
        some_pieces[i] = static_cast<PieceIndex>(first + p);
      });
    });
    stencils.write(some_stencils, starts[first]);
    sides.write(some_sides, starts[first]);
    piece.write(some_pieces, starts[first]);
  }
}

ConjugateGradients::ConjugateGradients(Backend& backend, const CellLaplacian& laplacian, Multigrid& multigrid)
    : backend_(backend), a_(laplacian), multigrid_(multigrid), cells_(a_.sides.size()) {
  for (Buffer<float>* vector : {&potential_, &residual_, &direction_, &scratch_, &correction_}) {
    *vector = Buffer<float>(backend_, a_.halo.held());
  }
}

void ConjugateGradients::start(const std::function<void(Buffer<float>& source)>& fill) {
  for (Buffer<float>* vector : {&potential_, &residual_, &direction_, &scratch_, &correction_}) vector->clear();
  fill(residual_);
  product_ = 0;
  advance(0);
}

double ConjugateGradients::iterate() {
  const double before = std::exchange(product_, precondition());
  if (!(product_ > 0)) return 0;
  backend_.run(kernels::next_direction, cells_, correction_, before > 0 ? product_ / before : 0, direction_);
  a_.halo.refresh(direction_);
  const double curvature =
      backend_.sum(kernels::diffusion_outflow, cells_, a_.stencils, a_.sides, direction_, scratch_)()[0];
  const double length = curvature > 0 ? product_ / curvature : 0;
  advance(length);
  return length * product_;
}

void ConjugateGradients::advance(double length) {
  backend_.run(kernels::diffusion_advance, cells_, a_.sides, length, direction_, scratch_, potential_, residual_,
               correction_);
}

// Completes the cycle that `advance` began. Returns residual . correction.
double ConjugateGradients::precondition() {
  // A flat contact has 1/6 of lattice weight for each face. The rest makes up for the stiffness of piecewise constants.
  constexpr float kCoarseFactor = 1.8F / 6;
  a_.halo.refresh(correction_);
  backend_.run(kernels::diffusion_defect, cells_, a_.stencils, a_.sides, residual_, correction_, scratch_);
  backend_.run(kernels::sum_by_piece, a_.first_cell.size() - 1, a_.first_cell, scratch_, multigrid_.source());
  backend_.run(kernels::prolong, cells_, a_.piece, multigrid_.cycle(), kCoarseFactor, correction_, scratch_);
  a_.halo.refresh(scratch_);
  return backend_.sum(kernels::diffusion_smooth, cells_, a_.stencils, a_.sides, residual_, scratch_, correction_)()[0];
}

}  // namespace pumice
