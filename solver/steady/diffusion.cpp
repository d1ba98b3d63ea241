// The formation factor, by conjugate gradients.
#include "solver/steady/diffusion.hpp"

#include <numeric>

#include "geometry/adjacency.hpp"
#include "solver/steady/cell_laplacian.hpp"
#include "solver/steady/flow_problem.hpp"

namespace pumice {
namespace {

constexpr int kMaxIterations = 2000;
// What float32 potentials can give.
constexpr double kLeastError = 1e-6;

// Returns the cell's sides.
u8 describe_cell(const FlowProblem& problem, CellIndex cell, const Int3& voxel, kernels::Stencil& stencil) {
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

}  // namespace

Diffusion measure_diffusion(FlowProblem& problem, double total_porosity, double tolerance) {
  Backend& backend = problem.backend();
  const CellLaplacian a(backend, problem.cells(), std::bind_front(describe_cell, std::cref(problem)));
  ConjugateGradients solver(backend, a, problem.multigrid());
  solver.start([&](Buffer<float>& source) { backend.run(kernels::diffusion_source, a.sides.size(), a.sides, source); });
  const auto measured_power = [&] {
    return backend.sum(kernels::diffusion_power, a.sides.size(), a.stencils, a.sides, problem.axis(),
                       solver.potential())()[0];
  };
  // The power falls to its limit from above. What the last third of the iterations took off it stands for what is left.
  std::vector<double> falls;
  double power = measured_power();
  double error = 1;
  while (error > std::max(tolerance, kLeastError) && falls.size() < kMaxIterations) {
    falls.push_back(solver.iterate());
    power -= falls.back();
    if (falls.size() % 8 == 0) power = measured_power();  // the running value loses digits as it falls
    const std::ptrdiff_t window = std::max<std::ptrdiff_t>(4, std::ssize(falls) / 3);
    if (std::ssize(falls) >= window && power > 0) error = std::reduce(falls.end() - window, falls.end()) / power;
  }
  const double factor = static_cast<double>(voxel_count(problem.cells().box())) / measured_power();
  return {factor,
          1 / factor,
          factor * total_porosity,
          std::max(error, kLeastError),
          static_cast<int>(falls.size()),
          falls.size() < kMaxIterations};
}

}  // namespace pumice
