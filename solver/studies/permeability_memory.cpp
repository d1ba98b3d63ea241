// What the permeability study takes, counted from the sizes of its arrays before any of them exists.
#include <algorithm>

#include "backends/lattice.hpp"
#include "solver/steady/grey_flow.hpp"
#include "solver/studies/permeability.hpp"

namespace pumice {
namespace {

// The cells on the faces of the box, if they are as porous as the rest. Each has an end of five irregular links.
double face_cells(const PoreSpace& pores, double cells) {
  const Int3& box = pores.mask().size();
  if (pores.boundaries() == Boundaries::sealed) return 2 * cells / std::ranges::min(box);
  return 2 * cells * (1.0 / box[kX] + 1.0 / box[kY] + 1.0 / box[kZ]);
}

// The share of the fluid that obeys Darcy's law, and is not on the lattice.
double darcy_fraction(const PoreSpace& pores) {
  double count = 0;
  for (const GreyPhase& phase : pores.grey())
    count += darcy_share(phase) * static_cast<double>(phase.voxels.fluid_count());
  return count / static_cast<double>(pores.fluid_count());
}

}  // namespace

MemoryEstimate estimate_memory(const DeviceInfo& device, const PoreSpace& pores, const PermeabilityOptions& options,
                               bool with_fields) {
  double cells = 0;
  for (const Axis axis : options.axes) cells = std::max(cells, static_cast<double>(pores.connected_count(axis)));
  if (cells == 0) return {0, 0};
  const double share = cells / static_cast<double>(pores.fluid_count());
  cells /= team::size();
  const double pieces = share * static_cast<double>(pores.cells().held_pieces().size());
  const double graph = (4 + 12 * sizeof(Edge)) * pieces;  // a piece has 9 neighbours in a rock, and 18 in the open
  const double links = 2.5 * face_cells(pores, cells);
  const bool on_cpu = device.backend == BackendKind::cpu;

  // Beside the populations, a CPU keeps link bits, pieces and positions, and a GPU links, pieces and the seams' lists.
  // True walls take about 50 bytes for each cut link, and a bed has two of those for each cell.
  const double tables = (options.true_walls ? 100 : 0) + (on_cpu                                ? 12.5
                                                          : device.backend == BackendKind::cuda ? 27
                                                                                                : 32);
  const Precision precision = grey_needs_float64(pores) ? Precision::float64 : options.solver.precision;
  const double darcy = darcy_fraction(pores) * cells;
  // At most every other lattice cell touches a Darcy voxel, and is a node with a group of its own.
  const double groups = pores.grey().empty() ? 0 : 2 * pieces + std::min(darcy, (cells - darcy) / 2);
  const double lattice = (static_cast<double>(kDirections * storage_bytes(precision)) + tables) * (cells - darcy) +
                         24 * links + 85 * darcy + 100 * groups;
  const double grey_mesh = pores.grey().empty() ? 0 : 12 * cells + 60 * darcy + 90 * groups + 2 * graph;
  const double diffusion = options.formation_factor ? 49 * cells : 0;
  const double multigrid = options.solver.accelerate || options.formation_factor ? 1.5 * (graph + 32 * pieces) : 0;
  const double solver = std::max(lattice, diffusion) + multigrid + 36 * pieces;

  const double domain = static_cast<double>(voxel_count(pores.mask().size())) / team::size() / 64 * sizeof(Brick) +
                        graph + (sizeof(Piece) + 4) * pieces + sizeof(IrregularLink) * links;
  const double cell_flow = precision == Precision::float64 ? sizeof(CellFlow<double>) : sizeof(CellFlow<float>);
  // The multigrid's graphs are gone before the field is read.
  const double host =
      domain + grey_mesh + std::max(multigrid, with_fields ? cell_flow * cells : 0) + (on_cpu ? 0 : 4 * cells);
  if (!device.is_gpu) return {0, static_cast<std::size_t>(host + solver)};
  return {static_cast<std::size_t>(solver), static_cast<std::size_t>(host)};
}

}  // namespace pumice
