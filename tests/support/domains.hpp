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

// Of the populations that arrive for the next collision.
inline std::vector<CellMoments> arriving_moments(Lattice& lattice, const Cells& cells) {
  std::vector<CellMoments> moments;
  for (const Populations& f : state_of(lattice, cells)) {
    CellMoments& cell = moments.emplace_back();
    for (int q = 0; q < kDirections; ++q) {
      cell.density += f[q];
      for (const Axis a : kAxes) cell.momentum[a] += component(q, a) * f[q];
    }
  }
  return moments;
}

// Of those that the last collision sent.
inline std::vector<CellMoments> sent_moments(Lattice& lattice, const Cells& cells) {
  std::vector<CellMoments> moments(cells.count());
  lattice.read_mean_moments(all_cells(cells), moments);
  const std::vector<CellMoments> arriving = arriving_moments(lattice, cells);
  for (std::size_t i = 0; i < moments.size(); ++i) {
    moments[i].density = 2 * moments[i].density - arriving[i].density;
    for (const Axis a : kAxes) moments[i].momentum[a] = 2 * moments[i].momentum[a] - arriving[i].momentum[a];
  }
  return moments;
}

}  // namespace pumice::test
