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
  const std::size_t total = team::sum(cells);
  if (keep_count(total, directions) != total) refuse();
  if (precision == Precision::float64) {
    keep_part(cells, directions * sizeof(double), [&] { keep_populations<double>(lattice, cells, directions); });
  } else {
    keep_part(cells, directions * sizeof(float), [&] { keep_populations<float>(lattice, cells, directions); });
  }
  BoundaryBuffers& boundary = lattice.boundary();
  std::vector<std::size_t> runs;
  const auto add = [&](const std::vector<std::size_t>& more) { runs.insert(runs.end(), more.begin(), more.end()); };
  std::ranges::for_each(std::array{boundary.runs.outlets, boundary.runs.inlets, boundary.runs.moving}, add);
  in_runs(boundary.sources, runs);
  add(boundary.runs.resting);
  in_runs(boundary.corrections, runs);
  in_runs(boundary.even_parts, boundary.runs.inlets);
  if (is_loading()) lattice.take_corrections();
}

}  // namespace pumice
