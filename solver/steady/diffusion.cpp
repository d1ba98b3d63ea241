// The formation factor, by conjugate gradients. The flow's multigrid, with the cells as one more level, preconditions.
#include "solver/steady/diffusion.hpp"

#include <numeric>

#include "geometry/adjacency.hpp"
#include "platform/threads.hpp"
#include "solver/steady/flow_problem.hpp"

namespace pumice {
namespace {

constexpr int kMaxIterations = 2000;
// What float32 potentials can give.
constexpr double kLeastError = 1e-6;
// A flat contact has 1/6 of lattice weight for each face. The rest makes up for the stiffness of piecewise constants.
constexpr float kCoarseFactor = 1.8F / 6;

// The operator of kernels/diffusion.h on the device.
struct Stencils {
  explicit Stencils(const FlowProblem& problem)
      : stencils(problem.backend(), problem.cells().count()),
        sides(problem.backend(), stencils.size()),
        piece(problem.backend(), stencils.size()) {
    constexpr std::size_t kPiecesAtOnce = 65536;
    const std::span pieces = problem.cells().pieces();
    HostArray<u32> starts(pieces.size() + 1);
    starts.back() = static_cast<u32>(stencils.size());
    parallel_for(pieces.size(), kPiecesAtOnce, [&](std::size_t p) { starts[p] = pieces[p].first_cell; });
    first_cell = Buffer<u32>(problem.backend(), starts);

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
          some_sides[i] = describe_cell(problem, cell, voxel, some_stencils[i]);
          some_pieces[i] = static_cast<PieceIndex>(first + p);
        });
      });
      stencils.write(some_stencils, starts[first]);
      sides.write(some_sides, starts[first]);
      piece.write(some_pieces, starts[first]);
    }
  }

  // Returns the cell's sides.
  static u8 describe_cell(const FlowProblem& problem, CellIndex cell, const Int3& voxel, kernels::Stencil& stencil) {
    const Cells& cells = problem.cells();
    int bits = 0;
    int conductance = 0;
    UNROLL
    for (int k = 0; k < 6; ++k) {
      const auto axis = static_cast<Axis>(k / 2);
      Int3 next = neighbour_of(voxel, k + 1);
      const bool outside = next[axis] < 0 || next[axis] == cells.box()[axis];
      if (outside && problem.boundaries() == Boundaries::periodic) next = wrapped(next, cells.box());
      const CellIndex neighbour = cells.cell_at(next);
      const bool is_end = outside && problem.boundaries() == Boundaries::sealed && axis == problem.axis();
      stencil.neighbour[k] = neighbour == kNoCell ? cell : neighbour;
      conductance += is_end ? 2 : static_cast<int>(stencil.neighbour[k] != cell);
      if (axis == problem.axis() && (is_end || neighbour != kNoCell)) bits |= kernels::kOpenAhead << k % 2;
      if (is_end) bits |= kernels::kEndAhead << k % 2;
    }
    return static_cast<u8>(bits | std::max(conductance, 1) << kernels::kConductanceShift);
  }

  Buffer<kernels::Stencil> stencils;
  Buffer<u8> sides;
  Buffer<PieceIndex> piece;
  Buffer<u32> first_cell;  // of each piece
};

class ConjugateGradients {
 public:
  explicit ConjugateGradients(FlowProblem& problem)
      : backend_(problem.backend()),
        multigrid_(problem.multigrid()),
        axis_(problem.axis()),
        a_(problem),
        cells_(a_.sides.size()) {
    for (Buffer<float>* vector : {&psi_, &residual_, &direction_, &scratch_, &correction_}) {
      *vector = Buffer<float>(backend_, cells_);
      vector->clear();
    }
    backend_.run(kernels::diffusion_source, cells_, a_.sides, residual_);
    advance(0);
  }

  double power() { return backend_.sum(kernels::diffusion_power, cells_, a_.stencils, a_.sides, axis_, psi_)()[0]; }

  // Returns how much it lowered the power.
  double iterate() {
    const double product = precondition();
    if (product <= 0) return 0;
    backend_.run(kernels::next_direction, cells_, correction_, product_ > 0 ? product / product_ : 0, direction_);
    product_ = product;
    const double curvature =
        backend_.sum(kernels::diffusion_outflow, cells_, a_.stencils, a_.sides, direction_, scratch_)()[0];
    const double length = curvature > 0 ? product / curvature : 0;
    advance(length);
    return length * product;
  }

 private:
  void advance(double length) {
    backend_.run(kernels::diffusion_advance, cells_, a_.sides, length, direction_, scratch_, psi_, residual_,
                 correction_);
  }

  // Completes the cycle that `advance` began. Returns residual . correction.
  double precondition() {
    backend_.run(kernels::diffusion_defect, cells_, a_.stencils, a_.sides, residual_, correction_, scratch_);
    backend_.run(kernels::sum_by_piece, a_.first_cell.size() - 1, a_.first_cell, scratch_, multigrid_.source());
    backend_.run(kernels::prolong, cells_, a_.piece, multigrid_.cycle(), kCoarseFactor, correction_, scratch_);
    return backend_.sum(kernels::diffusion_smooth, cells_, a_.stencils, a_.sides, residual_, scratch_,
                        correction_)()[0];
  }

  Backend& backend_;
  Multigrid& multigrid_;
  Axis axis_;
  Stencils a_;
  std::size_t cells_;
  Buffer<float> psi_, residual_, direction_, scratch_, correction_;
  double product_ = 0;
};

}  // namespace

Diffusion measure_diffusion(FlowProblem& problem, double total_porosity, double tolerance) {
  ConjugateGradients solver(problem);
  // The power falls to its limit from above. What the last third of the iterations took off it stands for what is left.
  std::vector<double> falls;
  double power = solver.power();
  double error = 1;
  while (error > std::max(tolerance, kLeastError) && falls.size() < kMaxIterations) {
    falls.push_back(solver.iterate());
    power -= falls.back();
    if (falls.size() % 8 == 0) power = solver.power();  // the running value loses digits as it falls
    const std::ptrdiff_t window = std::max<std::ptrdiff_t>(4, std::ssize(falls) / 3);
    if (std::ssize(falls) >= window && power > 0) error = std::reduce(falls.end() - window, falls.end()) / power;
  }
  const double factor = static_cast<double>(voxel_count(problem.cells().box())) / solver.power();
  return {factor,
          1 / factor,
          factor * total_porosity,
          std::max(error, kLeastError),
          static_cast<int>(falls.size()),
          falls.size() < kMaxIterations};
}

}  // namespace pumice
