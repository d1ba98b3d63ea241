// The graphs of the multigrid's levels.
#include "solver/steady/coarsening.hpp"

#include <algorithm>
#include <map>
#include <numeric>

#include "geometry/numbering.hpp"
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

// The groups that have more than one node, as far as this process sees.
Labels without_loners(Labels groups) {
  std::vector<std::uint32_t> size(groups.count);
  for (const std::uint32_t group : groups.of_node) ++size[group];
  groups.count = 0;
  for (std::uint32_t& each : size) each = each > 1 ? static_cast<std::uint32_t>(groups.count++) : kNoGroup;
  for (std::uint32_t& group : groups.of_node) group = size[group];
  return groups;
}

Labels join_strongest_neighbours(const Graph& graph, const Halo& halo, const Numbering& nodes, Contrast contrast) {
  HostArray<float> inverse_diagonal(halo.held());
  parallel_for(graph.node_count(), kNodesPerTask, [&](std::size_t node) {
    float diagonal = 0;
    for (const Edge& edge : graph.row(node)) diagonal += edge.weight;
    inverse_diagonal[node] = 1 / diagonal;
  });
  halo.refresh(inverse_diagonal);
  DisjointSets sets(halo.held());
  parallel_for(graph.node_count(), kNodesPerTask, [&](std::size_t index) {
    const auto node = static_cast<std::uint32_t>(index);
    const auto strength = [&](const Edge& edge) {
      return edge.weight * (inverse_diagonal[node] + inverse_diagonal[edge.to]) *
             (1 + 1e-3F * edge_hash(nodes.number_at(node), nodes.number_at(edge.to)));
    };
    // A pore that joined a weak neighbour could join another pore through it, and lose a pressure of its own.
    float least = 0;
    for (const Edge& edge : graph.row(node)) least = std::max(least, contrast == Contrast::high ? edge.weight / 8 : 0);
    Edge strongest{node, 0};
    for (const Edge& edge : graph.row(node)) {
      if (edge.weight < least) continue;
      if (const float value = strength(edge); value > strongest.weight) strongest = {edge.to, value};
    }
    sets.join(node, strongest.to);
  });
  return joined_across_parts(without_loners(std::move(sets).labels()), halo);
}

// Groups are numbered by their first nodes, so a process owns those that no earlier one has a node of.
std::size_t own_group_count(std::span<const std::uint32_t> of_own_nodes) {
  std::uint32_t end = 0;
  for (const std::uint32_t group : of_own_nodes) end = std::max(end, group == kNoGroup ? 0 : group + 1);
  std::uint32_t first = 0;
  for (const std::uint32_t earlier : team::from_each(end) | std::views::take(team::rank()))
    first = std::max(first, earlier);
  return std::max(end, first) - first;
}

// What the owner of a coarse node is told of a child in another part: each of its edges. All by their numbers.
struct ChildEdge {
  std::uint32_t parent;
  std::uint32_t child;
  Edge to_parent;
};

// Sorted by parent, and then as one process would meet them.
std::vector<ChildEdge> edges_of_foreign_children(const Graph& fine, const Numbering& nodes, const Numbering& groups,
                                                 std::span<const std::uint32_t> parent) {
  std::vector<std::vector<ChildEdge>> lists(team::size());
  for (std::size_t node = 0; node < fine.node_count(); ++node) {
    if (parent[node] == kNoGroup || groups.is_own(parent[node])) continue;
    for (const Edge& edge : fine.row(node))
      lists[groups.owner(parent[node])].push_back(
          {parent[node], nodes.number_at(node), {parent[edge.to], edge.weight}});
  }
  std::multimap<std::uint32_t, ChildEdge> by_parent;
  for (const std::vector<ChildEdge>& list : team::trade(std::move(lists))) {
    for (const ChildEdge& edge : list) by_parent.emplace(edge.parent, edge);
  }
  const auto edges = by_parent | std::views::values;
  return {edges.begin(), edges.end()};
}

void list_children(const Numbering& groups, std::size_t own_groups, std::size_t own_nodes,
                   std::span<const ChildEdge> foreign, Coarsening& coarse) {
  Numbering nodes(own_nodes);
  std::vector<std::uint32_t> foreign_children(foreign.size());
  std::ranges::transform(foreign, foreign_children.begin(), &ChildEdge::child);
  coarse.children_halo = nodes.hold(std::move(foreign_children));
  const auto for_each_child = [&](const auto& body) {
    for (std::uint32_t node = 0; node < own_nodes; ++node) {
      if (groups.is_own(coarse.parent[node])) body(groups.place_of(coarse.parent[node]), node);
    }
    for (std::size_t i = 0; i < foreign.size(); ++i) {
      if (i == 0 || foreign[i].child != foreign[i - 1].child)
        body(groups.place_of(foreign[i].parent), nodes.place_of(foreign[i].child));
    }
  };
  coarse.first_child.assign(own_groups + 1, 0);
  for_each_child([&](std::uint32_t group, std::uint32_t) { ++coarse.first_child[group + 1]; });
  std::inclusive_scan(coarse.first_child.begin(), coarse.first_child.end(), coarse.first_child.begin());
  coarse.children.resize(coarse.first_child.back());
  std::vector<std::uint32_t> next(coarse.first_child.begin(), coarse.first_child.end());
  for_each_child([&](std::uint32_t group, std::uint32_t child) { coarse.children[next[group]++] = child; });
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
  static_assert(NO_PARENT == kNoGroup);
  const Numbering nodes(halo);
  Coarsening coarse{join_strongest_neighbours(fine, halo, nodes, contrast).of_node, {}, {}, {}, {}, {}};
  const std::size_t own_groups = own_group_count(std::span(coarse.parent).first(halo.own));
  Numbering groups(own_groups);
  const std::vector<ChildEdge> foreign = edges_of_foreign_children(fine, nodes, groups, coarse.parent);
  list_children(groups, own_groups, halo.own, foreign, coarse);

  coarse.graph = build_graph(own_groups, [&](std::uint32_t group, RowBuilder& row) {
    const std::uint32_t own = groups.number_at(group);
    for (std::uint32_t c = coarse.first_child[group];
         c < coarse.first_child[group + 1] && coarse.children[c] < halo.own; ++c) {
      for (const Edge& edge : fine.row(coarse.children[c])) {
        if (coarse.parent[edge.to] != own) row.add(coarse.parent[edge.to], edge.weight);
      }
    }
    for (const ChildEdge& edge : std::ranges::equal_range(foreign, own, {}, &ChildEdge::parent)) {
      if (edge.to_parent.to != own) row.add(edge.to_parent.to, edge.to_parent.weight);
    }
  });
  coarse.halo = {own_groups};
  if (team::size() == 1) return coarse;

  std::vector<std::uint32_t> needed;
  const auto for_each_number = [&](const auto& body) {
    std::ranges::for_each(coarse.parent, body);
    std::ranges::for_each(coarse.graph.edges, body, &Edge::to);
  };
  for_each_number([&](std::uint32_t number) {
    if (!groups.is_own(number)) needed.push_back(number);
  });
  coarse.halo = groups.hold(std::move(needed));
  for_each_number([&](std::uint32_t& number) { number = number == kNoGroup ? number : groups.place_of(number); });
  return coarse;
}

Graph whole_graph(const Graph& part, const Halo& halo) {
  const Numbering nodes(halo);
  std::vector<Edge> edges(part.edges.begin(), part.edges.end());
  for (Edge& edge : edges) edge.to = nodes.number_at(edge.to);
  std::vector<std::uint32_t> lengths(halo.own);
  for (std::size_t node = 0; node < halo.own; ++node) lengths[node] = static_cast<std::uint32_t>(part.row(node).size());
  Graph whole;
  for (const std::uint32_t length : team::joined(lengths)) whole.first_edge.push_back(whole.first_edge.back() + length);
  edges = team::joined(edges);
  whole.edges.assign(edges.begin(), edges.end());
  return whole;
}

}  // namespace pumice
