// A lattice in a checkpoint, free of any back end's layout.
#include "solver/checkpoint/archive.hpp"

#include <numeric>

#include "platform/threads.hpp"

namespace pumice {

template <class Real>
void Archive::keep_populations(Lattice& lattice, std::size_t cells, int directions) {
  constexpr std::size_t kCellsPerTask = 4096;
  // A call may cost a pass over the lattice, and a batch takes some 300 B a cell.
  const std::size_t at_once = std::max<std::size_t>(cells / 64, 65536);
  HostArray<CellIndex> some;
  HostArray<Populations> populations;
  HostArray<Real> packed;
  for (std::size_t first = 0; first < cells; first += at_once) {
    some.resize(std::min(at_once, cells - first));
    std::iota(some.begin(), some.end(), static_cast<CellIndex>(first));
    populations.resize(some.size());
    packed.resize(some.size() * directions);
    if (!is_loading()) {
      lattice.read_populations(some, populations);
      parallel_for(some.size(), kCellsPerTask, [&](std::size_t i) {
        for (int q = 0; q < directions; ++q) packed[i * directions + q] = static_cast<Real>(populations[i][q]);
      });
    }
    transfer(packed.data(), packed.size() * sizeof(Real));
    if (is_loading()) {
      parallel_for(some.size(), kCellsPerTask, [&](std::size_t i) {
        populations[i] = {};
        std::copy_n(&packed[i * directions], directions, populations[i].begin());
      });
      lattice.write_populations(some, populations);
    }
  }
}

void Archive::lattice(Lattice& lattice, std::size_t cells, int directions, Precision precision) {
  if (keep_count(cells, directions) != cells) refuse();
  if (precision == Precision::float64) {
    keep_populations<double>(lattice, cells, directions);
  } else {
    keep_populations<float>(lattice, cells, directions);
  }
  BoundaryBuffers& boundary = lattice.boundary();
  (*this)(boundary.sources, boundary.corrections, boundary.even_parts);
  if (is_loading()) lattice.take_corrections();
}

}  // namespace pumice
