// The flow study: runs a flow until it is steady, periodic or at its end, and takes its frames and means.
#include "solver/studies/flow.hpp"

#include <fmt/core.h>

#include <limits>

#include "platform/stopwatch.hpp"
#include "solver/checkpoint/archive.hpp"
#include "solver/flow/convergence.hpp"
#include "solver/flow/running_means.hpp"

namespace pumice {
namespace {

constexpr double kNever = std::numeric_limits<double>::infinity();

class FlowStudy {
 public:
  FlowStudy(Backend& backend, const FlowRegion& region, const FlowSetup& setup, const FlowScales& scales,
            const FlowObserver& observer)
      : cells_(region.cells().total_count()),
        setup_(setup),
        scales_(scales),
        observer_(observer),
        flow_(backend, region, setup, scales),
        now_(flow_.make_sums(observer.wants_cells)) {
    if (setup.stop.until != Until::steady) means_.emplace(flow_, observer.wants_cells);
    if (setup.stop.until != Until::time) return;
    end_s_ = setup.stop.time_s;
    const double cycles = scales.period_s ? std::floor(end_s_ / *scales.period_s + 1e-6) : 0;
    means_from_s_ = cycles > 0 ? (cycles - 1) * scales.period_s.value_or(0)
                               : std::min(setup.means_from_s, end_s_ - 2 * flow_.sample_interval_s());
    means_to_s_ = cycles > 0 ? cycles * scales.period_s.value_or(0) : end_s_;
  }

  FlowResult run() {
    const Kept kept(observer_.checkpoints, "flow", [&](Archive& archive) {
      archive(flow_, means_, has_begun_, is_averaging_, frames_, cycles_, window_start_s_, convergence_, error_,
              error_before_);
    });
    const std::int64_t first_step = flow_.steps();
    while (!flow_.has_reached(0) && !is_out_of_steps()) {
      kept.safe_point();
      flow_.advance(0);
      observer_.on_lead_in(progress());
    }
    bool is_over = false;
    if (!std::exchange(has_begun_, true)) {
      flow_.change_m_s();
      is_over = take_stock(true);
    }
    while (!is_over) {
      kept.safe_point();
      is_over = take_stock(flow_.advance(std::min(next_frame_s(), end_s_)));
    }
    FlowResult result;
    result.converged = setup_.stop.until == Until::time ? flow_.has_reached(end_s_) : has_converged();
    result.progress = progress();
    result.cell_updates = static_cast<double>(flow_.steps() - first_step) * static_cast<double>(cells_);
    if (!flow_.has_reached(0))
      result.notes.emplace_back(
          "The run met its limit of steps before time 0, while the flow was still being set in motion.");
    result.shortenings = flow_.shortenings();
    result.relaxation_time = flow_.relaxation_time();
    result.peak_lattice_speed = flow_.worst().peak_speed;
    result.density_variation = flow_.worst().density_variation;
    result.last = flow_.sample();
    result.last_frame = frame(result.last.time_s);
    if (means_ && !means_->empty()) result.means = means_->fetch();
    return result;
  }

 private:
  [[nodiscard]] FlowProgress progress() const {
    return {flow_.sample().time_s, flow_.steps(), flow_.units().time_s, cycles_, error_};
  }
  [[nodiscard]] bool is_out_of_steps() const {
    return setup_.stop.max_steps && flow_.steps() >= *setup_.stop.max_steps;
  }
  [[nodiscard]] bool has_converged() const { return error_.value_or(kNever) <= setup_.stop.tolerance; }
  [[nodiscard]] double next_frame_s() const {
    return setup_.frame_interval_s ? *setup_.frame_interval_s * frames_ : kNever;
  }

  FlowFrame frame(double time_s) {
    flow_.blend(now_, 1);
    return fetch_frame(now_, time_s);
  }

  // Returns true if the run is over.
  bool take_stock(bool is_on_sample) {
    const double time_s = flow_.sample().time_s;
    const bool is_at_end = flow_.has_reached(end_s_);
    if (flow_.has_reached(next_frame_s()) && observer_.on_frame) observer_.on_frame(frame(next_frame_s()));
    while (flow_.has_reached(next_frame_s())) ++frames_;
    if (!is_on_sample && !is_at_end) return false;

    if (means_ && is_averaging_ && time_s < means_to_s_ + flow_.units().time_s) means_->add();
    const bool ends_cycle = scales_.period_s && flow_.has_reached((cycles_ + 1) * *scales_.period_s);
    if (ends_cycle) ++cycles_;
    if (ends_cycle && setup_.stop.until == Until::periodic) compare_cycles();
    if (setup_.stop.until == Until::steady) compare_windows();
    if (observer_.on_sample) observer_.on_sample(flow_.sample(), progress());

    const bool gives_up = setup_.stop.max_steps
                              ? is_out_of_steps()
                              : setup_.stop.until == Until::steady && time_s > scales_.settling_time_s;
    if (is_at_end || has_converged() || gives_up ||
        (setup_.stop.until == Until::periodic && cycles_ >= setup_.stop.max_cycles))
      return true;
    if (means_ &&
        (is_averaging_ ? ends_cycle && setup_.stop.until == Until::periodic : flow_.has_reached(means_from_s_))) {
      means_->restart();
      is_averaging_ = true;
    }
    return false;
  }

  void compare_cycles() {
    const FlowSample& mean = means_.value().sample();
    const double period_s = scales_.period_s.value();
    const double speed_m_s = std::sqrt(2 * mean.kinetic_energy_j / (setup_.density_kg_m3 * scales_.volume_m3));
    error_ = convergence_.add(flow_.change_m_s()[0] / speed_m_s, period_s);
    const double windkessels = flow_.outlets().hasten_windkessels(mean, period_s);
    if (error_) error_ = std::max(*error_, windkessels);
  }

  // Windows grow with the run, so that a slow drift shows, and are long enough for sound to go to and fro.
  void compare_windows() {
    const double time_s = flow_.sample().time_s;
    const double window_s = time_s - window_start_s_;
    if (window_s < std::max(5 * scales_.edge_cells * flow_.units().time_s, time_s / 12)) return;
    window_start_s_ = time_s;
    const auto [change, speed] = flow_.change_m_s();
    // A fluid that comes to rest is steady too.
    const std::optional<double> error =
        convergence_.add(change / std::max(speed, 1e-3 * scales_.peak_speed_m_s), window_s);
    // One window may happen to span a whole oscillation.
    error_ = error && error_before_ ? std::optional(std::max(*error, *error_before_ / 3)) : std::nullopt;
    error_before_ = error;
  }

  std::size_t cells_;
  const FlowSetup& setup_;
  const FlowScales& scales_;
  const FlowObserver& observer_;
  NavierStokes flow_;
  FrameSums now_;
  std::optional<RunningMeans> means_;
  bool has_begun_ = false;  // at time 0
  bool is_averaging_ = false;
  double end_s_ = kNever;
  double means_from_s_ = 0;
  double means_to_s_ = kNever;
  double frames_ = 0;
  int cycles_ = 0;
  double window_start_s_ = 0;
  Convergence convergence_;
  std::optional<double> error_;
  std::optional<double> error_before_;
};

}  // namespace

std::size_t flow_device_bytes(const FlowRegion& region, Precision precision) {
  const int directions = region.cells().linking().directions;
  const std::size_t per_cell =
      directions * (storage_bytes(precision) + 2) + sizeof(CellState) + 2 * sizeof(FlowCell) + 20;
  return per_cell * region.cells().count() + 40 * region.links.size() + 800 * region.surface.points.size();
}

void require_flow_memory(const Backend& backend, const FlowRegion& region, Precision precision) {
  require_memory("The flow", flow_device_bytes(region, precision), backend.device().name,
                 backend.device().is_gpu ? backend.free_bytes() : team::own_share_of_host_bytes());
}

FlowPlan plan_flow(const FlowRegion& region, const FlowSetup& setup) {
  const FlowScales scales(region, setup);
  const LatticeUnits units{region.placement.voxel_size_m, scales.time_step_s, setup.density_kg_m3};
  return {scales.time_step_s, 0.5 + 3 * scales.viscosity_pa_s / units.viscosity(), scales.peak_speed_m_s,
          scales.period_s, flow_device_bytes(region, setup.precision)};
}

FlowResult simulate_flow(Backend& backend, const FlowRegion& region, const FlowSetup& setup,
                         const FlowObserver& observer) {
  Stopwatch clock;
  const FlowScales scales(region, setup);
  require_flow_memory(backend, region, setup.precision);
  backend.reset_peak();
  FlowStudy study(backend, region, setup, scales, observer);
  const double setup_seconds = clock.lap();
  FlowResult result = study.run();
  result.peak_device_bytes = backend.peak_bytes();
  result.setup_seconds = setup_seconds;
  result.solve_seconds = clock.lap();
  return result;
}

}  // namespace pumice
