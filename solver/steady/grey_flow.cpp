// The lattice, the finite volumes and their common pressure correction, a pair of steps at a time.
#include "solver/steady/grey_flow.hpp"

#include <bit>
#include <cmath>

#include "platform/threads.hpp"
#include "solver/steady/pressure_correction.hpp"
#include "solver/steady/still_pores.hpp"

namespace pumice {
namespace {

constexpr std::size_t kCellsPerTask = 65536;

// A face's weight in the multigrid, over its true conductance. A pair then takes away half of a pore's imbalance.
constexpr double kFaceWeight = 0.2;

// In voxels squared. Below it, the rounding of a pore's mass in float32 is like the flow that should fill it.
constexpr double kLeastInFloat32 = 1e-5;

// Resistances and drags are floats, whatever the lattice stores.
constexpr double kCoefficientRounding = 0x1p-23;

bool has_phase_below(const PoreSpace& pores, double permeability_voxel2) {
  return std::ranges::any_of(pores.grey(),
                             [&](const GreyPhase& phase) { return phase.permeability_voxel2 < permeability_voxel2; });
}

}  // namespace

bool grey_needs_float64(const PoreSpace& pores) { return has_phase_below(pores, kLeastInFloat32); }

// Where tight voxels carry the flow, the flux scatters by about float32's rounding over their permeability.
bool grey_field_needs_float64(const FlowProblem& problem, double tolerance) {
  return has_phase_below(problem.pores(), 0x1p-23 / tolerance) && !StillPores(problem.pores(), problem.axis()).empty();
}

GreyFlow::GreyFlow(FlowProblem& problem, const SolverOptions& options, double gain)
    : CreepingFlow(problem, options, gain), backend_(problem.backend()) {
  start(options.relaxation_time);
}

// The first choice misses a wide channel beside loose grey voxels, in which momentum would spread slowly.
void GreyFlow::adapt_relaxation_time() {
  if (options_.relaxation_time || !lattice_ || steps_ < 32 || steps_ > 128) return;
  if (!std::has_single_bit(static_cast<std::uint64_t>(steps_))) return;
  const double permeability = std::max(0.0, std::min(estimate_.permeability, estimate_.flow[problem_.axis()]));
  const double porosity =
      static_cast<double>(problem_.cells().total_count()) / static_cast<double>(voxel_count(problem_.cells().box()));
  const double lambda = suited_lambda(permeability / porosity);
  if (lambda > 1.5 * (dynamics_.relaxation_time - 0.5)) start(0.5 + lambda);
}

void GreyFlow::start(std::optional<double> relaxation_time) {
  lattice_.reset();
  before_.reset();
  GreyMesh mesh(problem_);
  dynamics_.relaxation_time = relaxation_time.value_or(0.5 + suited_lambda(mesh.pore_area));
  seepage_ = {kForce, 1 / dynamics_.viscosity(), problem_.axis(), static_cast<u32>(mesh.groups.size())};

  // The finite volumes answer at once at any relaxation time, so their weights undo the correction's strength.
  const double face_weight = kFaceWeight * correction_strength(dynamics_.relaxation_time) * seepage_.fluidity / 3;
  const HostArray<float> mobilities = mesh.mobilities(dynamics_.viscosity());
  multigrid_.emplace(backend_, mesh.graph(mobilities, face_weight), mesh.aggregate_halo, problem_.cells().total_count(),
                     Contrast::high);
  multigrid_->anchor(mesh.anchors(mobilities, face_weight));
  if (mesh.lattice.cells.total_count() > 0) make_lattice(mesh);
  halo_.emplace(backend_, mesh.node_halo, sizeof(double));
  lattice_pieces_ = mesh.lattice.cells.pieces().size();
  has_darcy_voxels_ = mesh.lattice.cells.total_count() < problem_.cells().total_count();
  const HostArray<double> density = bring_to_rest(mesh);
  describe_groups(mesh, density);

  stencils_ = Buffer<kernels::Stencil>(backend_, mesh.stencils);
  resistance_ = Buffer<float>(backend_, mesh.resistance);
  aggregate_ = Buffer<u32>(backend_, mesh.aggregate);
  first_node_ = Buffer<u32>(backend_, mesh.first_node);
  mobility_ = Buffer<float>(backend_, mobilities);
  node_gain_ = Buffer<float>(backend_, stencils_.size());
  density_ = Buffer<double>(backend_, density);
  corrected_ = Buffer<double>(backend_, density.size());
  for (Buffer<float>* by_aggregate : {&correction_, &solution_before_, &delayed_gain_}) {
    *by_aggregate = Buffer<float>(backend_, first_node_.size() - 1);
    by_aggregate->clear();
  }

  node_of_cell_ = std::move(mesh.node_of_cell);
  lattice_cell_.resize(problem_.cells().count());
  parallel_for(problem_.cells().pieces().size(), 1024, [&](std::size_t p) {
    for_each_cell(problem_.cells().pieces()[p],
                  [&](CellIndex cell, const Int3& voxel) { lattice_cell_[cell] = mesh.lattice.cells.cell_at(voxel); });
  });
}

void GreyFlow::make_lattice(const GreyMesh& mesh) {
  lattice_ = backend_.make_lattice(
      mesh.lattice,
      {.precision = options_.precision, .collision = Collision::brinkman_trt, .groups = mesh.group_of_cell});
  lattice_cell_count_ = mesh.lattice.cells.count();
  lattice_total_count_ = mesh.lattice.cells.total_count();
  lattice_->connect(mesh.links);
}

void GreyFlow::describe_groups(const GreyMesh& mesh, std::span<const double> masses) {
  HostArray<GroupMedium> media(mesh.groups.size());
  HostArray<kernels::GroupState> groups(media.size());
  const double tau = dynamics_.relaxation_time;
  parallel_for(media.size(), kCellsPerTask, [&](std::size_t g) {
    const auto [cells, inverse_permeability, stretch] = mesh.groups[g];
    const double friction = dynamics_.viscosity() * inverse_permeability;
    const double stretched = 0.5 + (tau - 0.5) * stretch;
    media[g] = {{}, static_cast<float>(friction / (1 + friction / 2)), static_cast<float>(1 / tau - 1 / stretched)};
    groups[g] = {masses[g], 0, cells, 0, 0};
  });
  media_ = Buffer<float>(backend_, std::span(reinterpret_cast<const float*>(media.data()),
                                             media.size() * sizeof(GroupMedium) / sizeof(float)));
  groups_ = Buffer<kernels::GroupState>(backend_, groups);
  mass_ = {Buffer<i64>(backend_, groups.size()), static_cast<float>(1 / mass_unit())};
  mass_.values.clear();
}

// Returns the density of each node, which for a group is the sum over its cells.
HostArray<double> GreyFlow::bring_to_rest(const GreyMesh& mesh) {
  constexpr std::size_t kPiecesAtOnce = 8192;
  HostArray<double> density(mesh.resistance.size(), 0);
  if (lattice_) lattice_->fill(at_rest(0));
  const StillPores still(problem_.pores(), problem_.axis());
  if (still.empty()) return density;
  parallel_for(problem_.cells().pieces().size(), 1024, [&](std::size_t p) {
    for_each_cell(problem_.cells().pieces()[p], [&](CellIndex cell, const Int3& voxel) {
      density[mesh.node_of_cell[cell]] += 3 * kForce * still.height(voxel);
    });
  });

  const std::span pieces = mesh.lattice.cells.pieces();
  HostArray<CellIndex> cells;
  HostArray<Populations> populations;
  for (std::size_t first = 0; first < pieces.size(); first += kPiecesAtOnce) {
    const std::span some = pieces.subspan(first, std::min(kPiecesAtOnce, pieces.size() - first));
    cells.resize(some.back().first_cell + some.back().cell_count() - some.front().first_cell);
    populations.resize(cells.size());
    parallel_for(some.size(), 256, [&](std::size_t p) {
      for_each_cell(some[p], [&](CellIndex cell, const Int3& voxel) {
        cells[cell - some.front().first_cell] = cell;
        populations[cell - some.front().first_cell] = at_rest(3 * kForce * still.height(voxel));
      });
    });
    lattice_->write_populations(cells, populations);
  }
  return density;
}

std::optional<PairEstimate> GreyFlow::advance_two_steps() {
  adapt_relaxation_time();
  const std::size_t nodes = stencils_.size();
  const Pending<PairSums> pair =
      lattice_ ? lattice_->advance_and_measure(dynamics_, media_, mass_) : [] { return PairSums{}; };
  const auto exchange =
      backend_.sum(kernels::read_groups, groups_.size(), mass_.values, mass_unit(), media_, groups_, density_);
  const DeviceHalo& halo = halo_.value();
  halo.refresh(density_);
  const auto darcy =
      backend_.sum(kernels::darcy_gain, nodes, stencils_, resistance_, seepage_, density_, node_gain_, corrected_);

  backend_.run(kernels::sum_gains, correction_.size(), first_node_, node_gain_, groups_, seepage_.groups, mobility_,
               delayed_gain_, multigrid_->source());
  const Buffer<float>& solution = multigrid_->cycle();
  const double strength = gain_ * correction_strength(dynamics_.relaxation_time);
  const auto size = backend_.sum(kernels::update_added_density, correction_.size(), multigrid_->source(), solution,
                                 solution_before_, strength, correction_);
  backend_.run(kernels::darcy_correct, nodes, aggregate_, correction_, corrected_);
  halo.refresh(corrected_);
  backend_.run(kernels::darcy_relax, nodes, stencils_, resistance_, seepage_, corrected_, aggregate_, correction_,
               groups_, 2 + 2 * dynamics_.relaxation_time, media_, density_);
  halo.refresh(density_);

  const Axis axis = problem_.axis();
  const auto [power, along] = darcy();
  const PairSums sums = pair();
  const Balance balance{exchange()[0] + 12 * power, size()[0], strength};
  const std::size_t crossing = problem_.boundaries() == Boundaries::periodic && has_darcy_voxels_ ? nodes : 0;
  const auto [next, last] =
      backend_.sum(kernels::darcy_cross_flow, crossing, stencils_, resistance_, seepage_, density_)();
  std::array<double, 3> flow{};
  flow[axis] = along, flow[(axis + 1) % 3] = next, flow[(axis + 2) % 3] = last;
  std::optional<PairEstimate> estimate = record_pair(lattice_total_count_, sums, balance, flow);
  if (estimate) estimate->rounding += kCoefficientRounding;
  return estimate;
}

void GreyFlow::keep(Archive& archive) {
  double relaxation_time = dynamics_.relaxation_time;
  archive(relaxation_time);
  if (relaxation_time != dynamics_.relaxation_time) start(relaxation_time);
  CreepingFlow::keep(archive);
  archive.in_parts(media_, mass_.values, groups_);
  archive.in_runs(density_, {groups_.size(), stencils_.size() - groups_.size()});
  for (Buffer<float>* by_aggregate : {&correction_, &solution_before_, &delayed_gain_})
    archive.in_runs(*by_aggregate, {lattice_pieces_, by_aggregate->size() - lattice_pieces_});
  if (lattice_) archive.lattice(*lattice_, lattice_cell_count_, kD3Q19, precision());
}

void GreyFlow::read_mean_moments(std::span<const CellIndex> cells, std::span<CellMoments> moments) const {
  HostArray<u32> nodes(cells.size());
  parallel_for(cells.size(), kCellsPerTask, [&](std::size_t i) { nodes[i] = node_of_cell_[cells[i]]; });
  Buffer<double> values(backend_, 4 * cells.size());
  const Buffer<u32> wanted(backend_, nodes);
  backend_.run(kernels::darcy_moments, cells.size(), stencils_, resistance_, seepage_, density_, wanted, values);
  values.read(std::span(reinterpret_cast<double*>(moments.data()), values.size()));
  if (!lattice_) return;

  // A lattice cell's own velocity leaves out what crosses its faces with Darcy voxels.
  HostArray<CellIndex> on_lattice;
  for (const CellIndex cell : cells) {
    if (lattice_cell_[cell] != kNoCell) on_lattice.push_back(lattice_cell_[cell]);
  }
  HostArray<CellMoments> own(on_lattice.size());
  lattice_->read_mean_moments(on_lattice, own);
  for (std::size_t i = 0, next = 0; i < cells.size(); ++i) {
    if (lattice_cell_[cells[i]] == kNoCell) continue;
    moments[i].density = own[next].density;
    for (const Axis a : kAxes) moments[i].momentum[a] += own[next].momentum[a];
    ++next;
  }
}

}  // namespace pumice
