// Weighted graphs and their connected components, built in parallel.
#include "geometry/graph.hpp"

#include <algorithm>
#include <atomic>
#include <limits>
#include <numeric>

#include "platform/errors.hpp"
#include "platform/threads.hpp"

namespace pumice {
namespace {

constexpr std::size_t kNodesPerTask = 1024;

}  // namespace

Graph build_graph(std::size_t node_count, const std::function<void(std::uint32_t, RowBuilder&)>& fill_row) {
  // A wave of tasks at a time, so that their lists are reused and the edges are never held twice.
  constexpr std::size_t kTasksPerWave = 256;
  std::vector<std::vector<Edge>> lists(kTasksPerWave);
  std::vector<std::size_t> list_start(kTasksPerWave + 1);
  Graph graph;
  graph.first_edge.resize(node_count + 1);
  for (std::size_t wave = 0; wave < node_count; wave += kTasksPerWave * kNodesPerTask) {
    const std::size_t nodes = std::min(kTasksPerWave * kNodesPerTask, node_count - wave);
    const std::span row_end = std::span(graph.first_edge).subspan(wave + 1);
    parallel_ranges(nodes, kNodesPerTask, [&](std::size_t first, std::size_t last) {
      std::vector<Edge> list = std::move(lists[first / kNodesPerTask]);  // local, so that threads share no cache line
      list.clear();
      for (std::size_t i = first; i < last; ++i) {
        RowBuilder row(list);
        fill_row(static_cast<std::uint32_t>(wave + i), row);
        row_end[i] = static_cast<std::uint32_t>(list.size());
      }
      lists[first / kNodesPerTask] = std::move(list);
    });

    const std::size_t tasks = (nodes + kNodesPerTask - 1) / kNodesPerTask;
    list_start[0] = graph.edges.size();
    for (std::size_t t = 0; t < tasks; ++t) list_start[t + 1] = list_start[t] + lists[t].size();
    const std::size_t total = list_start[tasks];
    if (total > std::numeric_limits<std::uint32_t>::max()) {
      throw ResourceError("The sample's pores are too many and too small for one process. Crop it.");
    }
    // Room that is never touched costs no memory.
    if (total > graph.edges.capacity()) graph.edges.reserve((total / (wave + nodes) + 1) * node_count * 5 / 4);
    graph.edges.resize(total);
    parallel_ranges(nodes, kNodesPerTask, [&](std::size_t first, std::size_t last) {
      const std::size_t start = list_start[first / kNodesPerTask];
      std::ranges::copy(lists[first / kNodesPerTask], graph.edges.data() + start);
      for (std::size_t i = first; i < last; ++i) row_end[i] += static_cast<std::uint32_t>(start);
    });
  }
  return graph;
}

DisjointSets::DisjointSets(std::size_t node_count) : parent_(node_count) {
  std::iota(parent_.begin(), parent_.end(), 0);
}

std::uint32_t DisjointSets::root(std::uint32_t node) {
  const auto parent = [&](std::uint32_t of) { return std::atomic_ref(parent_[of]); };
  for (;;) {
    const std::uint32_t above = parent(node).load(std::memory_order_relaxed);
    const std::uint32_t two_above = parent(above).load(std::memory_order_relaxed);
    if (above == two_above) return above;
    parent(node).store(two_above, std::memory_order_relaxed);
    node = two_above;
  }
}

void DisjointSets::join(std::uint32_t a, std::uint32_t b) {
  for (;;) {
    a = root(a);
    b = root(b);
    if (a == b) return;
    std::uint32_t later = std::max(a, b);
    if (std::atomic_ref(parent_[later]).compare_exchange_weak(later, std::min(a, b), std::memory_order_relaxed)) return;
  }
}

Labels DisjointSets::labels() && {
  Labels labels{std::move(parent_)};
  // A parent comes before its children, so its entry is a label by the time that they look it up.
  for (std::size_t node = 0; node < labels.of_node.size(); ++node) {
    std::uint32_t& entry = labels.of_node[node];
    entry = entry == node ? static_cast<std::uint32_t>(labels.count++) : labels.of_node[entry];
  }
  return labels;
}

Labels connected_components(const Graph& graph) {
  DisjointSets sets(graph.node_count());
  parallel_for(graph.node_count(), 8 * kNodesPerTask, [&](std::size_t node) {
    for (const Edge& edge : graph.row(node)) {
      if (edge.to < node) sets.join(static_cast<std::uint32_t>(node), edge.to);
    }
  });
  return std::move(sets).labels();
}

}  // namespace pumice
