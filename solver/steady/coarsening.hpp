// The graphs of the multigrid's levels.
#pragma once

#include <span>

#include "geometry/face_links.hpp"
#include "geometry/pore_space.hpp"

namespace pumice {

// The finest level: the pieces, joined by their regular links and by those irregular ones that keep the sign.
Graph finest_graph(const FlowDomain& domain, std::span<const IrregularLink> links);

// For each piece, the weight of its links that reverse the sign, and so hold the density at 0.
HostArray<float> anchors_of(std::size_t piece_count, std::span<const IrregularLink> links);

struct Coarsening {
  HostArray<std::uint32_t> parent;  // NO_PARENT for a node with no neighbours, which smoothing solves
  HostArray<std::uint32_t> first_child;
  HostArray<std::uint32_t> children;
  Graph graph;
};

// Whether the weights of a graph span many orders of magnitude.
enum class Contrast : std::uint8_t { low, high };

// Each node joins its strongest neighbour, which leaves about 3.3 times fewer. The weights of edges add up.
Coarsening coarsen(const Graph& fine, Contrast contrast);

}  // namespace pumice
