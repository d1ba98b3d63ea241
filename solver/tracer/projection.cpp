// The change is the gradient of a potential. Conjugate gradients find it in float32, and a few rounds refine it.
#include "solver/tracer/projection.hpp"

#include <numeric>

#include "platform/threads.hpp"
#include "solver/steady/cell_laplacian.hpp"

namespace pumice {
namespace {

constexpr std::size_t kCellsPerTask = 16384;
constexpr int kRounds = 6;
constexpr int kMaxIterations = 300;
constexpr double kFallInARound = 1e-3;
constexpr double kRounding = 6e-8;  // of the imbalance, relative to the flows

// Replaces each cell's gain by a potential whose gradient carries it off.
void solve_for_potential(ConjugateGradients& solver, std::span<float> gains, std::size_t cells) {
  solver.start([&](Buffer<float>& source) { source.write(gains.first(cells)); });
  double first = 0;
  for (int iteration = 0; iteration < kMaxIterations && solver.iterate() > 0; ++iteration) {
    if (iteration == 0) first = solver.residual_product();
    if (solver.residual_product() <= kFallInARound * kFallInARound * first) break;
  }
  solver.potential().read(gains);
}

// Over the own cells of all processes, in each row.
double norm_of(const FaceFlow& flow, std::span<const float> rows) {
  double sum = 0;
  for (; !rows.empty(); rows = rows.subspan(flow.row)) {
    const std::span own = rows.first(flow.cells);
    sum = std::transform_reduce(own.begin(), own.end(), sum, std::plus(), [](double value) { return value * value; });
  }
  return std::sqrt(team::sum(sum));
}

void find_gains(const FaceFlow& flow, std::span<float> gains) {
  const auto through_faces = [&](std::size_t cell) {
    double gain = 0;
    for (int face = 0; face < FaceFlow::kFaces; ++face) gain -= flow.outflow(cell, face);
    return gain;
  };
  parallel_for(flow.cells, kCellsPerTask,
               [&](std::size_t cell) { gains[cell] = static_cast<float>(through_faces(cell)); });
  for (const auto& [cell, inflow, outflow] : flow.ports) {
    gains[cell] = static_cast<float>(through_faces(cell) + inflow - outflow);
  }
}

}  // namespace

void remove_divergence(Backend& backend, const FlowDomain& domain, const Periodic& periodic, FaceFlow& flow) {
  Multigrid multigrid(backend, finest_graph(domain, periodic_links(domain.cells, periodic)), domain.cells.piece_halo(),
                      domain.cells.total_count(), Contrast::low);
  multigrid.anchor(anchors_of(domain.cells, {}));
  const CellLaplacian laplacian(backend, domain.cells, [&](CellIndex cell, const Int3&, kernels::Stencil& stencil) {
    int faces = 0;
    for (int k = 0; k < FaceFlow::kFaces; ++k) {
      stencil.neighbour[k] = flow.neighbour(cell, k);
      faces += static_cast<int>(flow.neighbour(cell, k) != cell);
    }
    return static_cast<u8>(std::max(faces, 1) << kernels::kConductanceShift);
  });
  ConjugateGradients solver(backend, laplacian, multigrid);
  HostArray<float> values(flow.row, 0);
  const double flows = norm_of(flow, flow.flows);
  for (int round = 0; round < kRounds; ++round) {
    find_gains(flow, values);
    const double imbalance = norm_of(flow, values);
    if (imbalance == 0) return;
    for (float& value : values) value = static_cast<float>(value / imbalance);
    solve_for_potential(solver, values, flow.cells);
    parallel_for(flow.cells, kCellsPerTask, [&](std::size_t cell) {
      for (const Axis axis : kAxes) {
        float& face = flow.flows[axis * flow.row + cell];
        face = static_cast<float>(face + imbalance * (values[cell] - values[flow.neighbour(cell, 2 * axis)]));
      }
    });
    flow.refresh();
    // Only after the round, since a still pocket's imbalance hides below the rounding of the fast flows.
    if (imbalance <= kRounding * flows) return;
  }
}

}  // namespace pumice
