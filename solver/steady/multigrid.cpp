// Aggregation multigrid for the Laplacian of the graph of pieces, on the device.
#include "solver/steady/multigrid.hpp"

#include <numeric>

namespace pumice {
namespace {

constexpr float kOverCorrection = 1.5;

// A W-cycle doubles its visits with each level, so a large dense level saves many small launches. It may cost about a
// twentieth of a pair of steps. The rule is the same for all devices, so that they give the same result.
bool is_solved_densely(std::size_t nodes, std::size_t depth, std::size_t cells) {
  return nodes <= 300 || (nodes <= 2000 && (nodes * nodes << depth) <= 6 * cells);
}

// A GPU takes less time over a level of so many nodes than over its messages.
constexpr std::size_t kSmallOnGpu = 100'000;

u32 slices_of(std::size_t nodes) { return static_cast<u32>((nodes + kernels::kDenseSlice - 1) / kernels::kDenseSlice); }

}  // namespace

Multigrid::Level::Level(Backend& backend, const Graph& graph, const Halo& ghosts)
    : nodes(graph.node_count()),
      halo(backend, ghosts, sizeof(float)),
      first_edge(backend, graph.first_edge),
      edges(backend, std::span(reinterpret_cast<const kernels::WeightedEdge*>(graph.edges.data()), graph.edges.size())),
      anchor(backend, halo.held()),
      step(backend, nodes),
      source(backend, std::size_t{slices_of(nodes)} * kernels::kDenseSlice),
      x(backend, halo.held()),
      scratch(backend, halo.held()) {
  static_assert(sizeof(Edge) == sizeof(kernels::WeightedEdge));
  source.clear();
  step.clear();
}

Multigrid::Multigrid(Backend& backend, Graph graph, Halo halo, std::size_t cells, Contrast contrast)
    : backend_(backend), coarsest_(std::move(graph)) {
  levels_.emplace_back(backend, coarsest_, halo);
  std::optional<team::Alone> alone;  // once a level has been gathered
  for (std::size_t depth = 0;; ++depth) {
    const std::size_t nodes = team::sum(halo.own);
    const bool is_last = is_solved_densely(nodes, depth, cells);
    rows_ = {0, nodes};
    if (team::size() > 1 && (is_last || (backend.device().is_gpu && nodes <= kSmallOnGpu))) {
      rows_ = {team::share_of(halo.own).first, halo.own};
      std::vector<u32> in_whole(rows_.count);
      std::iota(in_whole.begin(), in_whole.end(), static_cast<u32>(rows_.first));
      levels_.back().parent = Buffer<u32>(backend, in_whole);
      levels_.back().bytes_of_each = team::from_each(halo.own * sizeof(float));
      coarsest_ = whole_graph(coarsest_, std::exchange(halo, {nodes}));
      levels_.emplace_back(backend, coarsest_, halo);
      alone.emplace();
    }
    if (is_last) break;
    Coarsening coarse = coarsen(coarsest_, halo, contrast);
    coarsest_ = std::move(coarse.graph);
    halo = std::move(coarse.halo);
    levels_.back().parent = Buffer<u32>(backend, coarse.parent);
    if (const std::size_t room = coarse.children_halo.held(); room > levels_.back().x.size()) {
      for (Buffer<float>* values : {&levels_.back().x, &levels_.back().scratch, &levels_.back().anchor})
        *values = Buffer<float>(backend, room);
    }
    Level& level = levels_.emplace_back(backend, coarsest_, halo);
    level.children_halo.emplace(backend, coarse.children_halo, sizeof(float));
    level.first_child = Buffer<u32>(backend, coarse.first_child);
    level.children = Buffer<u32>(backend, coarse.children);
  }
  const std::size_t parts = rows_.count * slices_of(coarsest_.node_count());
  if (contrast == Contrast::high) {
    precise_inverse_ = {{backend, parts * kernels::kDenseSlice}, {backend, parts}};
  } else {
    inverse_ = {{backend, parts * kernels::kDenseSlice}, {backend, parts}};
  }
}

void Multigrid::gather(const Level& level, const Buffer<float>& part, Buffer<float>& whole) {
  const auto& bytes = level.bytes_of_each;
  gathered_.resize(std::reduce(bytes.begin(), bytes.end()) / sizeof(float));
  part.read(std::span(gathered_).subspan(std::reduce(bytes.begin(), bytes.begin() + team::rank()) / sizeof(float),
                                         level.nodes));
  team::gather(gathered_.data(), bytes);
  whole.write(gathered_);
}

void Multigrid::anchor(std::span<const float> finest_anchors) {
  levels_.front().anchor.write(finest_anchors);
  for (std::size_t depth = 0; depth < levels_.size(); ++depth) {
    Level& level = levels_[depth];
    if (depth > 0 && levels_[depth - 1].is_gathered()) {
      gather(levels_[depth - 1], levels_[depth - 1].anchor, level.anchor);
    } else if (depth > 0) {
      restrict_to(level, levels_[depth - 1].anchor, level.anchor);
    }
    backend_.run(kernels::jacobi_steps, level.nodes, level.first_edge, level.edges, level.anchor, level.step);
  }
  const Level& last = levels_.back();
  if (rows_.count == 0) return;
  std::vector<float> anchors(last.nodes);
  last.anchor.read(anchors);
  if (precise_inverse_.matrix.size() > 0) {
    precise_inverse_.matrix.write(dense_inverse<double>(coarsest_, anchors, rows_, last.source.size()));
  } else {
    inverse_.matrix.write(dense_inverse<float>(coarsest_, anchors, rows_, last.source.size()));
  }
}

const Buffer<float>& Multigrid::cycle() {
  Level& finest = levels_.front();
  backend_.run(kernels::smooth_from_zero, finest.nodes, finest.step, finest.source, finest.x);
  solve(0, 1);
  return finest.x;
}

void Multigrid::restrict_to(Level& coarse, Buffer<float>& fine, Buffer<float>& sums) {
  coarse.children_halo.value().refresh(fine);
  backend_.run(kernels::restrict_and_smooth, coarse.nodes, coarse.first_child, coarse.children, fine, sums, coarse.step,
               coarse.x);
}

void Multigrid::smooth(Level& level, const Buffer<float>& x, Buffer<float>& smoothed) {
  backend_.run(kernels::smooth, level.nodes, level.first_edge, level.edges, level.anchor, level.step, level.source, x,
               smoothed);
}

void Multigrid::solve_densely(Buffer<float>& x) {
  const Level& last = levels_.back();
  const auto multiply = [&](auto& inverse, const auto& by_slices, const auto& add) {
    const u32 slices = slices_of(last.nodes);
    backend_.run(by_slices, inverse.parts.size(), inverse.matrix, slices, last.source, inverse.parts);
    backend_.run(add, rows_.count, inverse.parts, slices, x);
  };
  if (precise_inverse_.matrix.size() > 0) {
    multiply(precise_inverse_, kernels::multiply_precise_slices, kernels::add_precise_slices);
  } else {
    multiply(inverse_, kernels::multiply_slices, kernels::add_slices);
  }
}

void Multigrid::solve(std::size_t depth, int cycles) {
  Level& level = levels_[depth];
  if (level.is_gathered()) gather(level, level.source, levels_[depth + 1].source);
  if (depth + (level.is_gathered() ? 2 : 1) == levels_.size()) {
    solve_densely(level.x);
    return;
  }
  Level& next = levels_[depth + 1];
  if (level.is_gathered()) {
    backend_.run(kernels::smooth_from_zero, next.nodes, next.step, next.source, next.x);
    solve(depth + 1, cycles);
    backend_.run(kernels::gather_words, level.nodes, level.parent, 1, next.x.words(), level.x.words());
    return;
  }
  for (int cycle = 0; cycle < cycles; ++cycle) {
    if (cycle > 0) {
      level.halo.refresh(level.x);
      smooth(level, level.x, level.scratch);
      std::swap(level.x, level.scratch);
    }
    level.halo.refresh(level.x);
    backend_.run(kernels::find_residual, level.nodes, level.first_edge, level.edges, level.anchor, level.source,
                 level.x, level.scratch);
    restrict_to(next, level.scratch, next.source);
    solve(depth + 1, 2);
    next.halo.refresh(next.x);
    backend_.run(kernels::prolong, level.halo.held(), level.parent, next.x, kOverCorrection, level.x, level.scratch);
    smooth(level, level.scratch, level.x);
  }
}

}  // namespace pumice
