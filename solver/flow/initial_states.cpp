// The cells' states for a flow that does not start at rest.
#include "solver/flow/initial_states.hpp"

#include "platform/threads.hpp"

namespace pumice {

void write_initial_states(const FlowRegion& region, const FlowSetup& setup, const LatticeUnits& units, double viscosity,
                          Buffer<CellState>& states) {
  const auto state_at = [&](const Int3& voxel) {
    constexpr double kStep = 1e-4;  // in cells
    const auto [velocity, pressure] = setup.initial(region.placement.position_m(to_vector(voxel)));
    std::array<Vector3, 3> gradient{};
    CellState state{static_cast<float>(3 * pressure / units.stress()), {}, {}, static_cast<float>(viscosity), 0};
    for (const Axis axis : kAxes) {
      Vector3 beside = to_vector(voxel);
      beside[axis] += kStep;
      gradient[axis] =
          1 / (kStep * units.speed()) * (setup.initial(region.placement.position_m(beside)).first - velocity);
      state.velocity[axis] = static_cast<float>(velocity[axis] / units.speed());
    }
    for (int ab = 0; ab < 6; ++ab) {
      state.strain_rate[ab] = static_cast<float>(
          (gradient[first_axis(ab)][second_axis(ab)] + gradient[second_axis(ab)][first_axis(ab)]) / 2);
    }
    return state;
  };
  constexpr std::size_t kPiecesAtOnce = 65536;
  HostArray<CellState> staged;
  for (std::span left = region.cells().pieces(); !left.empty();) {
    const std::span pieces = left.first(std::min(kPiecesAtOnce, left.size()));
    const CellIndex first = pieces.front().first_cell;
    staged.resize(pieces.back().first_cell + pieces.back().cell_count() - first);
    parallel_for(pieces.size(), 64, [&](std::size_t p) {
      for_each_cell(pieces[p], [&](CellIndex cell, const Int3& voxel) { staged[cell - first] = state_at(voxel); });
    });
    states.write(staged, first);
    left = left.subspan(pieces.size());
  }
}

}  // namespace pumice
