// Weighted graphs and their connected components, built in parallel.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "platform/host_memory.hpp"

namespace pumice {

struct Edge {
  std::uint32_t to;
  float weight;
};

// Compressed rows. Each edge stands in the rows of both its ends, unless one is a ghost, which has no row.
struct Graph {
  HostArray<std::uint32_t> first_edge{0};  // one more than there are nodes
  HostArray<Edge> edges;

  [[nodiscard]] std::size_t node_count() const { return first_edge.size() - 1; }
  [[nodiscard]] std::span<const Edge> row(std::size_t node) const {
    return std::span(edges).subspan(first_edge[node], first_edge[node + 1] - first_edge[node]);
  }
};

// Collects the edges of one node.
class RowBuilder {
 public:
  explicit RowBuilder(std::vector<Edge>& edges) : edges_(edges), first_(edges.size()) {}

  // The weights of edges to the same node add up.
  void add(std::uint32_t to, float weight) {
    for (std::size_t e = edges_.size(); e-- > first_;) {
      if (edges_[e].to != to) continue;
      edges_[e].weight += weight;
      return;
    }
    add_new(to, weight);
  }

  // For a node that the row does not hold yet.
  void add_new(std::uint32_t to, float weight) { edges_.push_back({to, weight}); }

 private:
  std::vector<Edge>& edges_;
  std::size_t first_;
};

Graph build_graph(std::size_t node_count, const std::function<void(std::uint32_t node, RowBuilder&)>& fill_row);

// Groups of nodes, numbered in the order of their first nodes.
struct Labels {
  HostArray<std::uint32_t> of_node;
  std::size_t count = 0;
};

// Union-find. Threads may join at once, and the labels do not depend on their order.
class DisjointSets {
 public:
  explicit DisjointSets(std::size_t node_count);
  void join(std::uint32_t a, std::uint32_t b);
  Labels labels() &&;

 private:
  std::uint32_t root(std::uint32_t node);

  HostArray<std::uint32_t> parent_;  // never greater than the node
};

Labels connected_components(const Graph& graph);

}  // namespace pumice
