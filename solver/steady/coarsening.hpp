// The graphs of the multigrid's levels.
#pragma once

#include <span>

#include "geometry/face_links.hpp"
#include "geometry/pore_space.hpp"

namespace pumice {

// The finest level: the pieces, joined by their regular links and by those irregular ones that keep the sign.
Graph finest_graph(const FlowDomain& domain, std::span<const IrregularLink> links);

// For each piece, the weight of its links that reverse the sign, and so hold the density at 0.
HostArray<float> anchors_of(const Cells& cells, std::span<const IrregularLink> links);

// A coarse node belongs to the process of its first child, and its other children may be ghosts there.
struct Coarsening {
  HostArray<std::uint32_t> parent;  // of each held node; NO_PARENT for one with no neighbours, which smoothing solves
  HostArray<std::uint32_t> first_child;
  HostArray<std::uint32_t> children;
  Halo children_halo;
  Graph graph;
  Halo halo;
};

// Whether the weights of a graph span many orders of magnitude.
enum class Contrast : std::uint8_t { low, high };

// Each node joins its strongest neighbour, in whatever part, which leaves about 3.3 times fewer. The weights of edges
// add up.
Coarsening coarsen(const Graph& fine, const Halo& halo, Contrast contrast);

// The rows of all processes.
Graph whole_graph(const Graph& part, const Halo& halo);

}  // namespace pumice
