// The permeability study.
#include "solver/studies/permeability.hpp"

#include <Eigen/Eigenvalues>

#include "geometry/plug.hpp"
#include "geometry/surface.hpp"
#include "platform/errors.hpp"
#include "platform/stopwatch.hpp"
#include "solver/steady/field_sampling.hpp"
#include "solver/steady/steady_flow.hpp"
#include "solver/steady/stokes_flow.hpp"

namespace pumice {
namespace {

using Matrix = PermeabilityTensor::Matrix;

void check_options(const PoreSpace& pores, const PermeabilityOptions& options) {
  if (!pores.grey().empty() &&
      (options.formation_factor || !options.solver.accelerate || options.solver.collision != RelaxationModel::trt)) {
    throw InputError("Grey voxels need the accelerated method with TRT, and have no formation factor.");
  }
  if (pores.boundaries() == Boundaries::periodic && pores.grey().empty() &&
      pores.fluid_count() == voxel_count(pores.mask().size())) {
    throw InputError(
        "The box is periodic and holds no solid, so its permeability is unbounded. Check geometry.fluid_value, or set "
        "permeability.boundaries to sealed.");
  }
  if (options.solver.precision == Precision::float16 && options.solver.accelerate) {
    throw InputError("float16 is too coarse for the accelerated method. Set solver.accelerate to false.");
  }
  if (!(options.solver.relaxation_time.value_or(1) > 0.5)) throw InputError("The relaxation time must be above 0.5.");
}

// `columns[j]` is the flow for a gradient along j.
PermeabilityTensor tensor_of(const Matrix& columns) {
  const Eigen::Matrix3d measured = Eigen::Matrix3d::NullaryExpr([&](Eigen::Index i, Eigen::Index j) {
    // The two entries are equal in theory. Each is known to a share of its column's diagonal, so the column with the
    // smaller diagonal counts for more. A blocked axis has an exact column of zeros.
    const double own = columns[j][j] * columns[j][j];
    const double other = columns[i][i] * columns[i][i];
    return own + other > 0 ? (columns[j][i] * other + columns[i][j] * own) / (own + other) : 0;
  });
  const Eigen::SelfAdjointEigenSolver<Eigen::Matrix3d> solver(measured);
  PermeabilityTensor tensor{};
  for (int n = 0; n < 3; ++n) {
    Eigen::Vector3d direction = solver.eigenvectors().col(2 - n);
    if (-direction.minCoeff() > direction.maxCoeff()) direction = -direction;
    tensor.principal_voxel2[n] = std::max(solver.eigenvalues()[2 - n], 0.0);
    for (int i = 0; i < 3; ++i) {
      tensor.voxel2[n][i] = measured(n, i);
      tensor.principal_axes[n][i] = direction[i] + 0.0;  // never -0
    }
  }
  return tensor;
}

class Study {
 public:
  Study(Backend& backend, const PoreSpace& pores, const PermeabilityOptions& options,
        const PermeabilityObserver& observer)
      : backend_(backend),
        pores_(pores),
        options_(options),
        observer_(observer),
        voxels_(static_cast<double>(voxel_count(pores.mask().size()))),
        share_of_box_(options.outside ? 1 - static_cast<double>(options.outside->fluid_count()) / voxels_ : 1),
        goal_{options.tolerance, pores.boundaries() == Boundaries::periodic && options.axes.size() == kAxes.size(),
              static_cast<bool>(observer.on_field)},
        free_bytes_{backend.free_bytes(), team::own_share_of_host_bytes()} {}

  PermeabilityResult run() {
    const MemoryEstimate needed = estimate_memory(backend_.device(), pores_, options_, goal_.field);
    require_memory("The sample", needed.device_bytes, backend_.device().name, free_bytes_.device_bytes);
    require_memory("The sample", needed.host_bytes,
                   team::size() > 1 ? "a process's share of this machine" : "this machine", free_bytes_.host_bytes);
    backend_.reset_peak();

    const Stopwatch watch;
    for (const Axis axis : options_.axes) result_.axes.emplace_back().axis = axis;
    const Kept kept(observer_.checkpoints, "permeability",
                    [&](Archive& archive) { archive(result_.axes, columns_, has_flow_); });
    for (const AxisResult& first : result_.axes) {
      const bool is_solved = has_flow_[first.axis] && (first.diffusion || !options_.formation_factor);
      if (!is_solved && pores_.connected_count(first.axis) > 0) solve_domain(first.axis, kept);
    }
    if (goal_.cross_flow) result_.tensor = tensor_of(columns_);
    if (options_.describe_pores) {
      const auto area = [&](const Mask& open) {
        return options_.outside ? wall_area_within(open, *options_.outside) : wall_area(open, pores_.boundaries());
      };
      result_.specific_surface_per_voxel =
          (pores_.grey().empty() ? area(pores_.mask()) : area(pores_.open_mask())) / (voxels_ * share_of_box_);
    }
    result_.setup_seconds = watch.seconds() - result_.solve_seconds - observer_seconds_;
    result_.peak_device_bytes = backend_.peak_bytes();
    return std::move(result_);
  }

 private:
  // Solves every axis whose flow takes the same cells as that along `first`.
  void solve_domain(Axis first, const Kept& kept) {
    FlowProblem problem(backend_, pores_, first, options_.true_walls);
    const auto for_each_axis = [&](const auto& solve) {
      for (AxisResult& axis : result_.axes) {
        if (!pores_.same_domain(first, axis.axis)) continue;
        problem.turn_to(axis.axis);
        const Stopwatch watch;
        const double other_seconds = problem.setup_seconds() + observer_seconds_;
        solve(axis);
        result_.solve_seconds += watch.seconds() - (problem.setup_seconds() + observer_seconds_ - other_seconds);
      }
    };
    for_each_axis([&](AxisResult& axis) {
      if (!has_flow_[axis.axis]) solve_flow(problem, axis);
      has_flow_[axis.axis] = true;
    });
    if (!options_.formation_factor) return;
    problem.release_lattice();
    for_each_axis([&](AxisResult& axis) {
      if (axis.diffusion) return;
      kept.safe_point();
      axis.diffusion =
          measure_diffusion(problem, static_cast<double>(pores_.fluid_count()) / voxels_, options_.tolerance);
      axis.diffusion->formation_factor *= share_of_box_;
      axis.diffusion->relative_diffusivity /= share_of_box_;
      axis.converged = axis.converged && axis.diffusion->converged;
    });
  }

  void solve_flow(FlowProblem& problem, AxisResult& result) {
    const Axis axis = result.axis;
    const auto report = [&](std::int64_t steps, double permeability, std::optional<double> error) {
      if (observer_.on_progress) observer_.on_progress({axis, steps, permeability / share_of_box_, error});
    };
    const SteadyFlow steady = solve_steady_flow(
        problem, options_.solver, goal_,
        {.on_progress = report, .float64_fits = [&] { return float64_fits(); }, .checkpoints = observer_.checkpoints});
    columns_[axis] = steady.permeability;
    result.permeability_voxel2 = steady.permeability[axis] / share_of_box_;
    result.converged = steady.converged;
    result.iteration_error = steady.error;
    result.steps = steady.steps;
    result.cells = problem.cells().total_count();
    result.precision = steady.flow->precision();
    result.relaxation_time = steady.flow->dynamics().relaxation_time;
    // Neither has a meaning where the pores that carry the flow are not resolved.
    const auto* const resolved = dynamic_cast<const StokesFlow*>(steady.flow.get());
    if (options_.describe_pores && resolved != nullptr && steady.error.value_or(1) < 1) {
      result.hydraulic_tortuosity = steady.tortuosity;
      result.resolution = measure_resolution(*resolved, pores_.mask(), steady.permeability[axis]);
    }
    result.field_errors = steady.field_errors;
    if (steady.field) {
      const Stopwatch watch;
      if (observer_.frames > 0) result.steps += take_frames(steady);
      observer_.on_field(axis, problem.cells(), *steady.field);
      observer_seconds_ += watch.seconds();
    }
  }

  // Returns the steps that it adds.
  [[nodiscard]] std::int64_t take_frames(const SteadyFlow& steady) const {
    observer_.on_frame(*steady.field);
    const auto pairs =
        std::clamp<std::int64_t>((options_.solver.max_steps - steady.steps) / 2, 0, observer_.frames - 1);
    for (std::int64_t pair = 0; pair < pairs; ++pair) {
      if (!steady.flow->advance_two_steps()) {
        throw UnstableError("The flow grew again after it had converged. Leave out output.time_median.");
      }
      observer_.on_frame(read_field(*steady.flow));
    }
    return 2 * pairs;
  }

  [[nodiscard]] bool float64_fits() const {
    PermeabilityOptions doubled = options_;
    doubled.solver.precision = Precision::float64;
    const MemoryEstimate needed = estimate_memory(backend_.device(), pores_, doubled, goal_.field);
    return team::all(needed.device_bytes <= free_bytes_.device_bytes && needed.host_bytes <= free_bytes_.host_bytes);
  }

  Backend& backend_;
  const PoreSpace& pores_;
  const PermeabilityOptions& options_;
  const PermeabilityObserver& observer_;
  double voxels_;
  double share_of_box_;  // that is sample
  SteadyGoal goal_;
  MemoryEstimate free_bytes_;  // before the study took any
  PermeabilityResult result_;
  Matrix columns_{};
  std::array<bool, 3> has_flow_{};
  double observer_seconds_ = 0;
};

}  // namespace

PermeabilityResult measure_permeability(Backend& backend, const PoreSpace& pores, const PermeabilityOptions& options,
                                        const PermeabilityObserver& observer) {
  check_options(pores, options);
  return Study(backend, pores, options, observer).run();
}

}  // namespace pumice
