// A domain on a device, with what the solves along its axes share.
#include "solver/steady/flow_problem.hpp"

#include "geometry/adjacency.hpp"
#include "platform/stopwatch.hpp"
#include "platform/threads.hpp"

namespace pumice {
namespace {

// Central linear interpolation: Ginzburg, Verhaeghe and d'Humieres (2008), Commun. Comput. Phys. 3, 427. Like
// bounce-back, it leaves a steady flow independent of the relaxation time.
Boundary interpolated_walls(const Cells& cells, std::span<const CutLink> cuts, Boundaries boundaries) {
  Boundary boundary{HostArray<BoundaryLink>(cuts.size())};
  parallel_for(cuts.size(), 8192, [&](std::size_t i) {
    const CutLink& cut = cuts[i];
    const Int3 voxel = cells.voxel_at(cut.cell);
    const auto leaves_box = [&](int distance) {
      const Int3 there = neighbour_of(voxel, cut.direction, distance);
      return wrapped(there, cells.box()) != there;
    };
    // The faces of a sealed box lie half-way, and may hold pressure links.
    const bool is_plain = cut.behind == kNoCell || (boundaries == Boundaries::sealed && leaves_box(1));
    const auto share = static_cast<short>(
        is_plain ? 0 : std::lround((1 - 2 * cut.distance) / (1 + 2 * cut.distance) * int{kWholeShare}));
    boundary.links[i] = {cut.cell, cut.behind, {share, static_cast<short>(-share)}, cut.direction, leaves_box(-1)};
  });
  std::erase_if(boundary.links, [](const BoundaryLink& link) { return link.shares.behind == 0; });
  boundary.runs.resting = {boundary.links.size()};
  return boundary;
}

}  // namespace

FlowProblem::FlowProblem(Backend& backend, const PoreSpace& pores, Axis axis, CutLinkFinder true_walls)
    : backend_(backend),
      pores_(pores),
      boundaries_(pores.boundaries()),
      axis_(axis),
      true_walls_(std::move(true_walls)),
      domain_(pores.domain(axis)),
      links_(boundaries_ == Boundaries::periodic ? periodic_links(cells()) : pressure_links(cells(), axis)) {}

void FlowProblem::turn_to(Axis axis) {
  if (std::exchange(axis_, axis) == axis || boundaries_ == Boundaries::periodic) return;
  links_ = pressure_links(cells(), axis);
  lattice_connected_ = multigrid_anchored_ = false;
}

Lattice& FlowProblem::lattice(Precision precision) {
  const Stopwatch watch;
  if (!lattice_ || precision != precision_) {
    release_lattice();
    const Boundary walls = true_walls_ ? interpolated_walls(cells(), true_walls_(cells()), boundaries_) : Boundary{};
    lattice_ = backend_.make_lattice(
        domain_,
        {.precision = precision, .collision = Collision::stokes_trt, .boundary = true_walls_ ? &walls : nullptr});
    precision_ = precision;
    lattice_connected_ = false;
  }
  if (!std::exchange(lattice_connected_, true)) lattice_->connect(links_);
  setup_seconds_ += watch.seconds();
  return *lattice_;
}

Multigrid& FlowProblem::multigrid() {
  const Stopwatch watch;
  if (!multigrid_)
    multigrid_.emplace(backend_, finest_graph(domain_, links_), cells().piece_halo(), cells().total_count(),
                       Contrast::low);
  if (!std::exchange(multigrid_anchored_, true)) multigrid_->anchor(anchors_of(cells(), links_));
  setup_seconds_ += watch.seconds();
  return *multigrid_;
}

}  // namespace pumice
