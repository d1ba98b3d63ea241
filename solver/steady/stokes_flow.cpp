// Creeping flow through open pores, and the choice of its relaxation time.
#include "solver/steady/stokes_flow.hpp"

#include <bit>
#include <cmath>

#include "platform/threads.hpp"

namespace pumice {

StokesFlow::StokesFlow(FlowProblem& problem, const SolverOptions& options, double gain)
    : CreepingFlow(problem, options, gain),
      lattice_(problem.lattice(options.precision)),
      correction_(problem.backend(), problem.domain(), is_corrected() ? &problem.multigrid() : nullptr, mass_unit(),
                  problem.has_true_walls() && problem.boundaries() == Boundaries::periodic) {
  lattice_.fill(at_rest(0));
}

std::optional<PairEstimate> StokesFlow::advance_two_steps() {
  adapt_relaxation_time();
  const Pending<PairSums> pending =
      lattice_.advance_and_measure(dynamics_, correction_.added_density(), correction_.mass());
  const Balance balance = correction_.update(dynamics_.relaxation_time, gain_);
  return record_pair(problem_.cells().total_count(), pending(), balance);
}

void StokesFlow::read_mean_moments(std::span<const CellIndex> cells, std::span<CellMoments> moments) const {
  if (!problem_.has_true_walls()) {
    lattice_.read_mean_moments(cells, moments);
    return;
  }
  // A lattice cannot take back its interpolation to find the step before.
  constexpr std::size_t kAtOnce = std::size_t{1} << 18;
  HostArray<Populations> arrived;
  for (std::size_t first = 0; first < cells.size(); first += kAtOnce) {
    arrived.resize(std::min(kAtOnce, cells.size() - first));
    lattice_.read_populations(cells.subspan(first, arrived.size()), arrived);
    parallel_for(arrived.size(), 4096, [&](std::size_t i) {
      const auto found = Physics<double>::moments_of(arrived[i].data());
      moments[first + i].density = found.density;
      Physics<double>::velocity_of(found, dynamics_.rates<double>(), moments[first + i].momentum.data());
    });
  }
}

void StokesFlow::keep(Archive& archive) {
  CreepingFlow::keep(archive);
  archive(correction_);
  archive.lattice(lattice_, problem_.cells().count(), kD3Q19, precision());
}

void StokesFlow::adapt_relaxation_time() {
  if (options_.relaxation_time || options_.collision == RelaxationModel::bgk) return;
  if (steps_ < 16 || !std::has_single_bit(static_cast<std::uint64_t>(steps_))) return;
  const Cells& cells = problem_.cells();
  const double porosity = static_cast<double>(cells.total_count()) / static_cast<double>(voxel_count(cells.box()));
  const double pore_area = std::max(estimate_.permeability, 0.0) / porosity;
  // Without the correction the pressure must also cross the box, which it does faster in a thinner fluid.
  double lambda = suited_lambda(pore_area);
  if (!options_.accelerate) lambda = std::clamp(36 * pore_area / cells.box()[problem_.axis()], 0.03, lambda);
  const double ratio = (dynamics_.relaxation_time - 0.5) / lambda;
  if (ratio > 0.8 && ratio < 1.25) return;
  lattice_.change_viscosity(dynamics_, ratio);
  dynamics_.relaxation_time = lambda + 0.5;
  before_.reset();
}

}  // namespace pumice
