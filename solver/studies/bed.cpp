// The bed study. docs/beds.md describes the method.
#include "solver/studies/bed.hpp"

#include <fmt/core.h>

#include <numeric>

#include "geometry/regions/lattice_box.hpp"
#include "platform/errors.hpp"
#include "solver/checkpoint/archive.hpp"
#include "solver/studies/bed_flow.hpp"
#include "solver/studies/flow.hpp"

namespace pumice {
namespace {

// Up to this, random packings come within 5% of what a finer lattice gives.
constexpr double kMostCellReynolds = 20;

// As the relaxation time falls, curved walls act as if they had grown into the pores, which would pass for inertia.
// That raises the viscous and the inertial drag by about one factor. Creeping flow has no inertia, so its drag at the
// point's time step, over that at the true one, is this factor.
void take_off_lattice_drag(BedPoint& point, const BedPoint& creeping, const BedPoint& truth) {
  const double factor = creeping.gradient_pa_m / creeping.velocity_m_s / (truth.gradient_pa_m / truth.velocity_m_s);
  point.lattice_drag_pa_m = point.gradient_pa_m * (1 - 1 / factor);
  point.gradient_pa_m /= factor;
  if (point.half_width_pa_m) *point.half_width_pa_m /= factor;
  if (point.drop_pa) {
    // Only the bed's part of the drop is raised.
    const double excess_pa =
        creeping.drop_pa.value_or(0) * truth.velocity_m_s / creeping.velocity_m_s - truth.drop_pa.value_or(0);
    *point.drop_pa -= excess_pa * point.gradient_pa_m / truth.gradient_pa_m;
  }
  // Once it is the larger part, one factor no longer serves.
  if (std::max(creeping.state, truth.state) == BedState::not_converged || factor > 2) {
    point.state = BedState::not_converged;
  }
}

class BedStudy {
 public:
  BedStudy(Backend& backend, const PackedSpan& span, const BedOptions& options, const BedObserver& observer)
      : span_(span),
        options_(options),
        observer_(observer),
        true_step_s_(true_time_step_s(span, options.fluid)),
        weights_(backend, span.is_in_tube() ? span.gradient_weights() : HostArray<float>(1)),
        flows_(backend, span, options, weights_, observer.checkpoints),
        creeping_flows_(backend, span, options, weights_, observer.checkpoints) {}

  std::vector<BedPoint> run() {
    const Kept kept(observer_.checkpoints, "bed", [&](Archive& archive) {
      archive.set_cells(span_.region().cells().count());
      archive(points_, solved_, creeping_, truth_, flows_, creeping_flows_);
    });
    while (points_.size() < options_.velocities_m_s.size()) {
      if (!solved_) {
        const BedTask task{.velocity_m_s = options_.velocities_m_s[points_.size()],
                           .tolerance = options_.tolerance,
                           .wants_cells = observer_.wants_cells || span_.is_in_tube()};
        solved_ = flows_.solve(task, observer_.on_progress);
      }
      BedPoint point = corrected(*solved_);
      if (span_.is_in_tube()) point.ring_velocities_m_s = span_.ring_velocities_m_s(solved_->cells);
      observer_.on_point(point, solved_->cells);
      points_.push_back(std::move(point));
      solved_.reset();
      creeping_.reset();
    }
    return std::move(points_);
  }

 private:
  BedPoint corrected(BedSolution& solved) {
    BedPoint& raw = solved.point;
    if (solved.time_step_s > 0.999 * true_step_s_) return raw;
    const double tolerance = std::max(options_.tolerance, raw.half_width_pa_m.value_or(0) / raw.gradient_pa_m);
    if (!truth_) truth_ = creep(true_step_s_, options_.tolerance, raw);
    if (!creeping_) creeping_ = creep(solved.time_step_s, tolerance, raw);
    BedPoint point = raw;
    take_off_lattice_drag(point, creeping_.value(), truth_.value());
    return point;
  }

  // The velocity keeps the lattice's pressures small, yet well above rounding. The steps are added to the point's.
  BedPoint creep(double time_step_s, double tolerance, BedPoint& point) {
    const double reynolds = std::min(0.1, 1e-3 * std::pow(true_step_s_ / time_step_s, 2));
    const BedTask task{reynolds / options_.fluid.reynolds(1, span_.diameter_m()), tolerance, time_step_s};
    BedPoint shown = point;
    const auto report = [&](const BedPoint& so_far) {
      shown.steps = point.steps + so_far.steps;
      observer_.on_progress(shown);
    };
    BedPoint creeping = creeping_flows_.solve(task, report).point;
    point.steps += creeping.steps;
    return creeping;
  }

  const PackedSpan& span_;
  const BedOptions& options_;
  const BedObserver& observer_;
  double true_step_s_;
  Buffer<float> weights_;
  BedFlows flows_;
  BedFlows creeping_flows_;
  std::vector<BedPoint> points_;
  std::optional<BedSolution> solved_;  // these two for the point that is under way
  std::optional<BedPoint> creeping_;
  std::optional<BedPoint> truth_;
};

}  // namespace

double cell_reynolds(const PackedSpan& span, const BedFluid& fluid, double velocity_m_s) {
  return fluid.reynolds(velocity_m_s / span.porosity(), span.region().placement.voxel_size_m);
}

void check_bed_resolution(const PackedSpan& span, const BedOptions& options) {
  const double fastest_m_s = options.velocities_m_s.back();
  const double excess = cell_reynolds(span, options.fluid, fastest_m_s) / kMostCellReynolds;
  if (excess <= 1) return;
  const double spacing_m = span.region().placement.voxel_size_m;
  // The box must still be a whole number of cells.
  const Int3& box = span.region().mask.size();
  const int common = span.is_in_tube() ? 1000 : std::gcd(box[kX], std::gcd(box[kY], box[kZ]));
  throw InputError(fmt::format(
      "A spacing of {} cannot carry {:.4g} m/s, at a Reynolds number of {:.4g}. A spacing of {} would do, or else stay "
      "below {:.3g} m/s.",
      format_length(spacing_m, 6), fastest_m_s, options.fluid.reynolds(fastest_m_s, span.diameter_m()),
      format_length(spacing_m * common / std::ceil(1.02 * excess * common), 10), 0.995 * fastest_m_s / excess));
}

std::vector<BedPoint> measure_bed(Backend& backend, const PackedSpan& span, const BedOptions& options,
                                  const BedObserver& observer) {
  require_flow_memory(backend, span.region(), options.precision);
  return BedStudy(backend, span, options, observer).run();
}

}  // namespace pumice
