// The graphs of the multigrid's levels.
#include "solver/steady/coarsening.hpp"

#include <algorithm>
#include <numeric>

#include "kernels/arrays.hpp"
#include "kernels/lattice.hpp"
#include "platform/threads.hpp"

namespace pumice {
namespace {

constexpr std::size_t kNodesPerTask = 4096;

// A number in [0, 1) for an edge, the same from both ends. It breaks ties, which in open fluid would form long chains.
float edge_hash(std::uint32_t a, std::uint32_t b) {
  std::uint64_t bits = (std::uint64_t{std::min(a, b)} << 32 | std::max(a, b)) * 0x9e3779b97f4a7c15;
  bits = (bits ^ bits >> 32) * 0xd6e8feb86659fd93;
  return static_cast<float>(bits >> 40) * 0x1p-24F;
}

Labels join_strongest_neighbours(const Graph& graph, Contrast contrast) {
  HostArray<float> inverse_diagonal(graph.node_count());
  parallel_for(graph.node_count(), kNodesPerTask, [&](std::size_t node) {
    float diagonal = 0;
    for (const Edge& edge : graph.row(node)) diagonal += edge.weight;
    inverse_diagonal[node] = 1 / diagonal;
  });
  DisjointSets sets(graph.node_count());
  parallel_for(graph.node_count(), kNodesPerTask, [&](std::size_t index) {
    const auto node = static_cast<std::uint32_t>(index);
    const auto strength = [&](const Edge& edge) {
      return edge.weight * (inverse_diagonal[node] + inverse_diagonal[edge.to]) *
             (1 + 1e-3F * edge_hash(node, edge.to));
    };
    // A pore that joined a weak neighbour could join another pore through it, and lose a pressure of its own.
    float least = 0;
    for (const Edge& edge : graph.row(node)) least = std::max(least, contrast == Contrast::high ? edge.weight / 8 : 0);
    Edge strongest{node, 0};
    for (const Edge& edge : graph.row(node)) {
      if (edge.weight < least || edge.to >= graph.node_count()) continue;
      if (const float value = strength(edge); value > strongest.weight) strongest = {edge.to, value};
    }
    sets.join(node, strongest.to);
  });
  return std::move(sets).labels();
}

}  // namespace

Graph finest_graph(const FlowDomain& domain, std::span<const IrregularLink> links) {
  struct Contact {
    PieceIndex from;
    Edge edge;
  };
  std::vector<Contact> contacts;
  for (const auto& [ends, negate] : links) {
    if (negate || ends[0].piece == ends[1].piece) continue;
    const auto link_weight = static_cast<float>(weight(ends[0].direction));
    contacts.push_back({ends[0].piece, {ends[1].piece, link_weight}});
    if (!domain.cells.is_ghost(ends[1].piece)) contacts.push_back({ends[1].piece, {ends[0].piece, link_weight}});
  }
  std::ranges::sort(contacts, {}, &Contact::from);

  const std::span pieces = domain.cells.held_pieces();
  Graph graph = build_graph(domain.cells.pieces().size(), [&](PieceIndex p, RowBuilder& row) {
    for (const Edge& edge : domain.graph.row(p)) row.add_new(edge.to, edge.weight);
    if (face_voxels(domain.cells.box(), pieces[p]) == 0) return;
    for (const Contact& contact : std::ranges::equal_range(contacts, p, {}, &Contact::from)) {
      row.add(contact.edge.to, contact.edge.weight);
    }
  });
  // Thin pieces empty into each other within a step, so they need less gain than their links suggest.
  parallel_for(graph.node_count(), kNodesPerTask, [&](std::size_t p) {
    const auto inverse_volume = [&](std::size_t piece) { return 1 / static_cast<float>(pieces[piece].cell_count()); };
    for (std::uint32_t e = graph.first_edge[p]; e < graph.first_edge[p + 1]; ++e) {
      Edge& edge = graph.edges[e];
      edge.weight *= std::max(1.0F, 10 * edge.weight * (inverse_volume(p) + inverse_volume(edge.to)));
    }
  });
  return graph;
}

HostArray<float> anchors_of(const Cells& cells, std::span<const IrregularLink> links) {
  HostArray<float> anchors(cells.pieces().size());
  std::ranges::fill(anchors, 0);
  for (const auto& [ends, negate] : links) {
    if (!negate) continue;
    const auto anchor = static_cast<float>(2 * weight(ends[0].direction));
    anchors[ends[0].piece] += anchor;
    if (ends[0].cell != ends[1].cell && !cells.is_ghost(ends[1].piece)) anchors[ends[1].piece] += anchor;
  }
  return anchors;
}

Coarsening coarsen(const Graph& fine, const Halo& halo, Contrast contrast) {
  Labels groups = join_strongest_neighbours(fine, contrast);
  std::vector<std::uint32_t> size(groups.count);
  for (const std::uint32_t group : groups.of_node) ++size[group];
  std::vector<bool> has_ghosts(groups.count);
  for (const std::uint32_t node : halo.sent) {
    const auto is_ghost = [&](const Edge& edge) { return edge.to >= halo.own; };
    if (std::ranges::any_of(fine.row(node), is_ghost)) has_ghosts[groups.of_node[node]] = true;
  }

  Coarsening coarse{std::move(groups.of_node), {0}, {}, {}, {}};
  std::vector<std::uint32_t> index(groups.count, NO_PARENT);
  for (std::size_t group = 0; group < groups.count; ++group) {
    if (size[group] == 1 && !has_ghosts[group]) continue;
    index[group] = static_cast<std::uint32_t>(coarse.first_child.size() - 1);
    coarse.first_child.push_back(coarse.first_child.back() + size[group]);
  }
  coarse.children.resize(coarse.first_child.back());
  std::vector<std::uint32_t> next(coarse.first_child.begin(), coarse.first_child.end());
  for (std::uint32_t node = 0; node < fine.node_count(); ++node) {
    const std::uint32_t parent = coarse.parent[node] = index[coarse.parent[node]];
    if (parent != NO_PARENT) coarse.children[next[parent]++] = node;
  }
  static_assert(NO_PARENT == kNoGroup);
  coarse.parent.resize(halo.held());
  coarse.halo = grouped(halo, coarse.first_child.size() - 1, coarse.parent);

  coarse.graph = build_graph(coarse.first_child.size() - 1, [&](std::uint32_t node, RowBuilder& row) {
    for (std::uint32_t c = coarse.first_child[node]; c < coarse.first_child[node + 1]; ++c) {
      for (const Edge& edge : fine.row(coarse.children[c])) {
        if (coarse.parent[edge.to] != node) row.add(coarse.parent[edge.to], edge.weight);
      }
    }
  });
  return coarse;
}

Graph whole_graph(const Graph& part, const Halo& halo) {
  std::vector<std::uint32_t> in_whole(halo.held());
  std::iota(in_whole.begin(), in_whole.end(), static_cast<std::uint32_t>(team::share_of(halo.own).first));
  halo.refresh(in_whole);
  std::vector<Edge> edges(part.edges.begin(), part.edges.end());
  for (Edge& edge : edges) edge.to = in_whole[edge.to];
  std::vector<std::uint32_t> lengths(halo.own);
  for (std::size_t node = 0; node < halo.own; ++node) lengths[node] = static_cast<std::uint32_t>(part.row(node).size());
  Graph whole;
  for (const std::uint32_t length : team::joined(lengths)) whole.first_edge.push_back(whole.first_edge.back() + length);
  edges = team::joined(edges);
  whole.edges.assign(edges.begin(), edges.end());
  return whole;
}

}  // namespace pumice
