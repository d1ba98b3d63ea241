// Aggregation multigrid for the Laplacian of the graph of pieces, on the device.
#include "solver/steady/multigrid.hpp"

#include "solver/steady/dense_inverse.hpp"

namespace pumice {
namespace {

constexpr float kOverCorrection = 1.5;

// A W-cycle doubles its visits with each level, so a large dense level saves many small launches. It may cost about a
// twentieth of a pair of steps. The rule is the same for all devices, so that they give the same result.
bool is_solved_densely(std::size_t nodes, std::size_t depth, std::size_t cells) {
  return nodes <= 300 || (nodes <= 2000 && (nodes * nodes << depth) <= 6 * cells);
}

u32 slices_of(std::size_t nodes) { return static_cast<u32>((nodes + kernels::kDenseSlice - 1) / kernels::kDenseSlice); }

}  // namespace

Multigrid::Level::Level(Backend& backend, const Graph& graph)
    : nodes(graph.node_count()),
      first_edge(backend, graph.first_edge),
      edges(backend, std::span(reinterpret_cast<const kernels::WeightedEdge*>(graph.edges.data()), graph.edges.size())),
      anchor(backend, nodes),
      step(backend, nodes),
      source(backend, std::size_t{slices_of(nodes)} * kernels::kDenseSlice),
      x(backend, nodes),
      scratch(backend, nodes) {
  static_assert(sizeof(Edge) == sizeof(kernels::WeightedEdge));
  source.clear();
  step.clear();
}

Multigrid::Multigrid(Backend& backend, Graph graph, std::size_t cells, Contrast contrast)
    : backend_(backend), coarsest_(std::move(graph)) {
  levels_.emplace_back(backend, coarsest_);
  while (!is_solved_densely(coarsest_.node_count(), levels_.size() - 1, cells)) {
    Coarsening coarse = coarsen(coarsest_, contrast);
    coarsest_ = std::move(coarse.graph);
    levels_.back().parent = Buffer<u32>(backend, coarse.parent);
    Level& level = levels_.emplace_back(backend, coarsest_);
    level.first_child = Buffer<u32>(backend, coarse.first_child);
    level.children = Buffer<u32>(backend, coarse.children);
  }
  const std::size_t parts = coarsest_.node_count() * slices_of(coarsest_.node_count());
  if (contrast == Contrast::high) {
    precise_inverse_ = {{backend, parts * kernels::kDenseSlice}, {backend, parts}};
  } else {
    inverse_ = {{backend, parts * kernels::kDenseSlice}, {backend, parts}};
  }
}

void Multigrid::anchor(std::span<const float> finest_anchors) {
  levels_.front().anchor.write(finest_anchors);
  for (std::size_t depth = 0; depth < levels_.size(); ++depth) {
    Level& level = levels_[depth];
    if (depth > 0) {
      backend_.run(kernels::restrict_and_smooth, level.nodes, level.first_child, level.children,
                   levels_[depth - 1].anchor, level.anchor, level.step, level.x);
    }
    backend_.run(kernels::jacobi_steps, level.nodes, level.first_edge, level.edges, level.anchor, level.step);
  }
  const Level& last = levels_.back();
  if (last.nodes == 0) return;
  std::vector<float> anchors(last.nodes);
  last.anchor.read(anchors);
  if (precise_inverse_.matrix.size() > 0) {
    precise_inverse_.matrix.write(dense_inverse<double>(coarsest_, anchors, last.source.size()));
  } else {
    inverse_.matrix.write(dense_inverse<float>(coarsest_, anchors, last.source.size()));
  }
}

const Buffer<float>& Multigrid::cycle() {
  Level& finest = levels_.front();
  backend_.run(kernels::smooth_from_zero, finest.nodes, finest.step, finest.source, finest.x);
  finish_cycle(0);
  return finest.x;
}

void Multigrid::smooth(Level& level, const Buffer<float>& x, Buffer<float>& smoothed) {
  backend_.run(kernels::smooth, level.nodes, level.first_edge, level.edges, level.anchor, level.step, level.source, x,
               smoothed);
}

void Multigrid::finish_cycle(std::size_t depth) {
  Level& level = levels_[depth];
  if (depth + 1 == levels_.size()) {
    const auto solve = [&](auto& inverse, const auto& multiply, const auto& add) {
      const u32 slices = slices_of(level.nodes);
      backend_.run(multiply, inverse.parts.size(), inverse.matrix, slices, level.source, inverse.parts);
      backend_.run(add, level.nodes, inverse.parts, slices, level.x);
    };
    if (precise_inverse_.matrix.size() > 0) {
      solve(precise_inverse_, kernels::multiply_precise_slices, kernels::add_precise_slices);
    } else {
      solve(inverse_, kernels::multiply_slices, kernels::add_slices);
    }
    return;
  }
  Level& coarse = levels_[depth + 1];
  backend_.run(kernels::find_residual, level.nodes, level.first_edge, level.edges, level.anchor, level.source, level.x,
               level.scratch);
  backend_.run(kernels::restrict_and_smooth, coarse.nodes, coarse.first_child, coarse.children, level.scratch,
               coarse.source, coarse.step, coarse.x);
  finish_cycle(depth + 1);
  if (depth + 2 < levels_.size()) {
    smooth(coarse, coarse.x, coarse.scratch);
    std::swap(coarse.x, coarse.scratch);
    finish_cycle(depth + 1);
  }
  backend_.run(kernels::prolong, level.nodes, level.parent, coarse.x, kOverCorrection, level.x, level.scratch);
  smooth(level, level.scratch, level.x);
}

}  // namespace pumice
