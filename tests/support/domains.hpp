// Domains and lattice states for tests.
#pragma once

#include <numeric>
#include <vector>

#include "backends/lattice.hpp"
#include "geometry/adjacency.hpp"

namespace pumice::test {

// Every fluid voxel, whether it carries flow or not.
inline FlowDomain whole_domain(const Mask& mask, Ordering ordering = Ordering::morton) {
  Cells cells(mask, ordering);
  Graph graph = piece_graph(cells);
  Labels paths = connected_components(graph);
  return {std::move(cells), std::move(graph), std::move(paths)};
}

inline std::vector<CellIndex> all_cells(const Cells& cells) {
  std::vector<CellIndex> all(cells.count());
  std::iota(all.begin(), all.end(), 0);
  return all;
}

inline std::vector<Populations> state_of(Lattice& lattice, const Cells& cells) {
  std::vector<Populations> state(cells.count());
  lattice.read_populations(all_cells(cells), state);
  return state;
}

}  // namespace pumice::test
