// A step or a pulse through a vessel, until the tail of its curve no longer matters.
#include "platform/errors.hpp"
#include "solver/checkpoint/archive.hpp"
#include "solver/tracer/tracer.hpp"
#include "solver/tracer/transport.hpp"

namespace pumice {
namespace {

constexpr double kSamplesPerPassage = 400;
constexpr double kMostStepsPerSample = 256;  // which float32 can add up
// The least pending share that can be told. For a step it is the difference of two flows.
constexpr double kStepNoise = 2e-7;
constexpr double kPulseNoise = 1e-9;

class Experiment {
 public:
  Experiment(Backend& backend, const FaceFlow& flow, const TracerSetup& setup, const TracerObserver& observer)
      : setup_(setup),
        observer_(observer),
        transport_(backend, flow, setup),
        cell_m3_(std::pow(flow.spacing_m, 3)),
        passage_s_(flow.volume / flow.throughflow),
        step_s_(transport_.time_step_s()),
        is_pulse_(setup.injection == Injection::pulse) {
    const double pulse_s = is_pulse_ ? setup.pulse_duration_s.value_or(passage_s_ / 50) : 0;
    transport_.require_steps_for(least_duration_s(setup, passage_s_), setup);
    pulse_steps_ = is_pulse_ ? steps_for(pulse_s) : 0;
    result_.pulse_duration_s = static_cast<double>(pulse_steps_) * step_s_;
    result_.progress.time_step_s = step_s_;
    result_.curve.push_back({0, 0, 1});
  }

  Breakthrough run() {
    const std::int64_t last_step = setup_.until_s ? steps_for(*setup_.until_s) : setup_.max_steps;
    const std::int64_t frame_steps = steps_for(setup_.frame_interval_s.value_or(passage_s_ / 4));
    TracerProgress& progress = result_.progress;
    int frames = 0;
    const Kept kept(observer_.checkpoints, "breakthrough",
                    [&](Archive& archive) { archive(result_, frames, transport_); });
    while (progress.steps < last_step && (setup_.until_s || !result_.residence)) {
      kept.safe_point();
      const std::int64_t interval = steps_for(std::max(passage_s_, progress.time_s() / 2) / kSamplesPerPassage);
      const std::int64_t next_frame = frames < setup_.frames ? (frames + 1) * frame_steps : last_step;
      sample_until(std::min({progress.steps + interval, next_frame, last_step}));
      result_.residence = settled_residence();
      if (progress.steps == next_frame && progress.steps < last_step && (setup_.until_s || !result_.residence)) {
        observer_.on_frame(progress.time_s(), transport_.values());
        ++frames;
      }
    }
    if (setup_.frames > 0) observer_.on_frame(progress.time_s(), transport_.values());
    result_.converged = setup_.until_s || result_.residence;
    return std::move(result_);
  }

 private:
  [[nodiscard]] std::int64_t steps_for(double time_s) const {
    return std::llround(std::clamp(time_s / step_s_, 1.0, 1e15));
  }

  // Steps on, and adds a point to the curve.
  void sample_until(std::int64_t last_step) {
    TracerProgress& progress = result_.progress;
    Breakthrough::Balance& balance = result_.balance;
    const Breakthrough::Balance before = balance;
    const double start_s = progress.time_s();
    const double inflow = transport_.inflow_per_step() * cell_m3_;
    while (progress.steps < last_step) {
      for (int k = 0; k < kMostStepsPerSample && progress.steps < last_step; ++k, ++progress.steps) {
        const bool feeds = !is_pulse_ || progress.steps < pulse_steps_;
        transport_.step(feeds ? 1 : 0);
        balance.entered += feeds ? inflow : 0;
      }
      const Transport::Amounts amounts = transport_.take_amounts();
      balance.left += amounts.left * cell_m3_;
      balance.reacted += amounts.reacted * cell_m3_;
      balance.held = amounts.held * cell_m3_;
      progress.share_done = share_done();
      observer_.on_progress(progress);
    }
    if (is_pulse_) {
      const double pulse = inflow * static_cast<double>(pulse_steps_);
      const double unfed = inflow * static_cast<double>(std::max<std::int64_t>(pulse_steps_ - progress.steps, 0));
      result_.curve.push_back({progress.time_s(), balance.left / pulse, (balance.held + unfed) / pulse});
    } else {
      // A step is the integral of an instant's pulse, so its rates are that pulse's amounts.
      const double entered = balance.entered - before.entered;
      const double left = (balance.left - before.left) / entered;
      result_.curve.push_back(
          {(start_s + progress.time_s()) / 2, left, 1 - left - (balance.reacted - before.reacted) / entered});
    }
  }

  // The pending share falls about exponentially, after the first passage.
  [[nodiscard]] double share_done() const {
    const double time_s = result_.progress.time_s();
    if (setup_.until_s) return std::min(time_s / *setup_.until_s, 1.0);
    const double by_tail = std::log(std::max(result_.curve.back().pending, 1e-30)) / std::log(setup_.tolerance / 30);
    return std::min(std::max(by_tail, std::min(time_s / passage_s_, 1.0) / 8), 0.99);
  }

  [[nodiscard]] std::optional<Residence> settled_residence() const {
    const double tolerance = setup_.tolerance;
    const double pending = result_.curve.back().pending;
    if (pending > tolerance) return {};
    const double noise = is_pulse_ ? kPulseNoise : kStepNoise;
    const std::optional<Residence> found = residence_of(result_.curve, result_.pulse_duration_s, noise);
    if (!found || found->tail_in_mean > tolerance || found->tail_in_variance > 10 * tolerance) return {};
    // A pocket that trades slowly hides behind the quicker part of the tail. Without a reaction it shows in the mean,
    // which must come to volume / flow.
    const bool hides_volume = !setup_.reacts() && found->mean_s < (1 - 3 * tolerance) * passage_s_;
    if (hides_volume && (!is_pulse_ || pending > noise)) return {};
    return found;
  }

  const TracerSetup& setup_;
  const TracerObserver& observer_;
  Transport transport_;
  double cell_m3_;
  double passage_s_;  // volume / flow
  double step_s_;
  bool is_pulse_;
  std::int64_t pulse_steps_ = 0;
  Breakthrough result_;
};

}  // namespace

Breakthrough measure_breakthrough(Backend& backend, const FaceFlow& flow, const TracerSetup& setup,
                                  const TracerObserver& observer) {
  if (!(flow.throughflow > 0)) throw InputError("No fluid passes through, so no tracer can. Give an opening a flow.");
  return Experiment(backend, flow, setup, observer).run();
}

}  // namespace pumice
