// A domain on a device, with what the solves along its axes share.
#include "solver/steady/flow_problem.hpp"

#include "platform/stopwatch.hpp"

namespace pumice {

FlowProblem::FlowProblem(Backend& backend, const PoreSpace& pores, Axis axis)
    : backend_(backend),
      pores_(pores),
      boundaries_(pores.boundaries()),
      axis_(axis),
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
    lattice_ = backend_.make_lattice(domain_, {precision, Collision::stokes_trt});
    precision_ = precision;
    lattice_connected_ = false;
  }
  if (!std::exchange(lattice_connected_, true)) lattice_->connect(links_);
  setup_seconds_ += watch.seconds();
  return *lattice_;
}

Multigrid& FlowProblem::multigrid() {
  const Stopwatch watch;
  if (!multigrid_) multigrid_.emplace(backend_, finest_graph(domain_, links_), cells().count(), Contrast::low);
  if (!std::exchange(multigrid_anchored_, true)) multigrid_->anchor(anchors_of(cells().pieces().size(), links_));
  setup_seconds_ += watch.seconds();
  return *multigrid_;
}

}  // namespace pumice
