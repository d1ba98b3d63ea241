// The change is the gradient of a potential. Conjugate gradients find it in float32, and a few rounds refine it.
#include "solver/tracer/projection.hpp"

#include <numeric>

#include "platform/threads.hpp"
#include "solver/steady/multigrid.hpp"

namespace pumice {
namespace {

constexpr std::size_t kCellsPerTask = 16384;
constexpr int kRounds = 6;
constexpr int kMaxIterations = 300;
constexpr double kFallInARound = 1e-3;
constexpr double kRounding = 6e-8;  // of the imbalance, relative to the flows
constexpr float kCoarseFactor = 0.3F;

// The Laplacian of kernels/diffusion.h with no end faces.
class PotentialSolver {
 public:
  PotentialSolver(Backend& backend, const FlowDomain& domain, const Periodic& periodic, const FaceFlow& flow)
      : backend_(backend),
        multigrid_(backend, finest_graph(domain, periodic_links(domain.cells, periodic)), flow.cells, Contrast::low),
        cells_(flow.cells) {
    const std::span pieces = domain.cells.pieces();
    multigrid_.anchor(anchors_of(pieces.size(), {}));
    HostArray<kernels::Stencil> stencils(cells_);
    HostArray<u8> sides(cells_);
    HostArray<u32> piece(cells_);
    std::vector<u32> first_cell(pieces.size() + 1, static_cast<u32>(cells_));
    parallel_for(pieces.size(), 512, [&](std::size_t p) {
      first_cell[p] = pieces[p].first_cell;
      for_each_cell(pieces[p], [&](CellIndex cell, const Int3&) {
        int faces = 0;
        for (int k = 0; k < FaceFlow::kFaces; ++k) {
          stencils[cell].neighbour[k] = flow.neighbour(cell, k);
          faces += static_cast<int>(flow.neighbour(cell, k) != cell);
        }
        sides[cell] = static_cast<u8>(std::max(faces, 1) << kernels::kConductanceShift);
        piece[cell] = static_cast<u32>(p);
      });
    });
    stencils_ = Buffer<kernels::Stencil>(backend, stencils);
    sides_ = Buffer<u8>(backend, sides);
    piece_ = Buffer<u32>(backend, piece);
    first_cell_ = Buffer<u32>(backend, first_cell);
    for (Buffer<float>* vector : {&potential_, &residual_, &direction_, &scratch_, &correction_}) {
      *vector = Buffer<float>(backend, cells_);
    }
  }

  // Replaces each cell's gain by a potential whose gradient carries it off.
  void solve(std::span<float> gains) {
    for (Buffer<float>* vector : {&potential_, &direction_, &scratch_}) vector->clear();
    residual_.write(gains);
    double first = 0;
    double previous = 0;
    double length = 0;
    for (int iteration = 0; iteration < kMaxIterations; ++iteration) {
      backend_.run(kernels::diffusion_advance, cells_, sides_, length, direction_, scratch_, potential_, residual_,
                   correction_);
      const double product = precondition();
      if (iteration == 0) first = product;
      if (!(product > kFallInARound * kFallInARound * first)) break;
      backend_.run(kernels::next_direction, cells_, correction_, iteration > 0 ? product / previous : 0, direction_);
      previous = product;
      const double curvature =
          backend_.sum(kernels::diffusion_outflow, cells_, stencils_, sides_, direction_, scratch_)()[0];
      if (!(curvature > 0)) break;
      length = product / curvature;
    }
    potential_.read(gains);
  }

 private:
  double precondition() {
    backend_.run(kernels::diffusion_defect, cells_, stencils_, sides_, residual_, correction_, scratch_);
    backend_.run(kernels::sum_by_piece, first_cell_.size() - 1, first_cell_, scratch_, multigrid_.source());
    backend_.run(kernels::prolong, cells_, piece_, multigrid_.cycle(), kCoarseFactor, correction_, scratch_);
    return backend_.sum(kernels::diffusion_smooth, cells_, stencils_, sides_, residual_, scratch_, correction_)()[0];
  }

  Backend& backend_;
  Multigrid multigrid_;
  std::size_t cells_;
  Buffer<kernels::Stencil> stencils_;
  Buffer<u8> sides_;
  Buffer<u32> piece_, first_cell_;
  Buffer<float> potential_, residual_, direction_, scratch_, correction_;
};

double norm_of(std::span<const float> values) {
  return std::sqrt(std::transform_reduce(values.begin(), values.end(), 0.0, std::plus(),
                                         [](double value) { return value * value; }));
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
  PotentialSolver solver(backend, domain, periodic, flow);
  HostArray<float> values(flow.cells);
  const double flows = norm_of(flow.flows);
  for (int round = 0; round < kRounds; ++round) {
    find_gains(flow, values);
    const double imbalance = norm_of(values);
    if (imbalance <= kRounding * flows) return;
    for (float& value : values) value = static_cast<float>(value / imbalance);
    solver.solve(values);
    parallel_for(flow.cells, kCellsPerTask, [&](std::size_t cell) {
      for (const Axis axis : kAxes) {
        float& face = flow.flows[axis * flow.cells + cell];
        face = static_cast<float>(face + imbalance * (values[cell] - values[flow.neighbour(cell, 2 * axis)]));
      }
    });
  }
}

}  // namespace pumice
