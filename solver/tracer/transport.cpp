// A scalar on a device, and the steps that carry it along a flow.
#include "solver/tracer/transport.hpp"

#include <fmt/core.h>

#include "kernels/tracer/arrays.hpp"
#include "platform/errors.hpp"
#include "platform/threads.hpp"

namespace pumice {
namespace {

constexpr std::size_t kCellsPerTask = 16384;
constexpr double kMargin = 0.9;
constexpr float kLeastWallDistance = 0.1F;  // a wall through a cell's centre would leave no time step

// Per second. The tracer must diffuse to a wall before it reacts there, so the two resistances are in series.
std::vector<float> decay_rates(const FaceFlow& flow, const TracerSetup& setup, double diffusivity) {
  std::vector<float> rates(flow.cells, static_cast<float>(setup.fluid_rate_per_s));
  if (setup.wall_rate_m_s == 0) return rates;
  for (const auto& [cell, area, distance] : flow.walls) {
    const double resistance =
        flow.spacing_m / (setup.wall_rate_m_s * area) + std::max(distance, kLeastWallDistance) / diffusivity;
    rates[cell] += static_cast<float>(1 / resistance);
  }
  return rates;
}

// The largest share of its tracer that any cell can lose in a second. The limiter may double a face's value.
double fastest_loss(const FaceFlow& flow, double diffusivity, std::vector<float> rates) {
  parallel_for(flow.cells, kCellsPerTask, [&](std::size_t cell) {
    for (int face = 0; face < FaceFlow::kFaces; ++face) {
      if (flow.neighbour(cell, face) == cell) continue;
      rates[cell] += static_cast<float>(diffusivity) + 2 * std::max(flow.outflow(cell, face), 0.0F);
    }
  });
  for (const FaceFlow::Port& port : flow.ports) rates[port.cell] += static_cast<float>(port.outflow);
  return team::most(std::max<double>(rates.empty() ? 0 : std::ranges::max(rates), diffusivity));
}

Buffer<float> scaled(Backend& backend, std::span<const float> values, double factor) {
  HostArray<float> products(values.size());
  parallel_for(values.size(), kCellsPerTask,
               [&](std::size_t i) { products[i] = static_cast<float>(values[i] * factor); });
  return {backend, products};
}

template <class T>
Buffer<T> zeros(Backend& backend, std::size_t size) {
  Buffer<T> buffer(backend, size);
  buffer.clear();
  return buffer;
}

}  // namespace

void require_steps(double time_s, double step_s, bool diffusion_sets_step, const TracerSetup& setup) {
  if (time_s / step_s <= static_cast<double>(setup.max_steps)) return;
  throw InputError(fmt::format(
      "The tracer would take at least {:.2g} steps of {:.3g} s, and `tracer.max_steps` is {}. {}, use fewer cells, or "
      "raise the limit.",
      time_s / step_s, step_s, setup.max_steps,
      diffusion_sets_step ? "Diffusion sets the step: make the flow faster"
                          : "The fastest flow or reaction sets the step: check the rates and the diffusivity"));
}

Transport::Transport(Backend& backend, const FaceFlow& flow, const TracerSetup& setup)
    : backend_(backend),
      cells_(flow.cells),
      halo_(backend, flow.halo, sizeof(float)),
      reacts_(setup.reacts()),
      neighbours_(backend, flow.neighbours),
      now_(zeros<float>(backend, flow.row)),
      next_(backend, flow.row),
      carry_(zeros<float>(backend, cells_)),
      left_(zeros<double>(backend, flow.ports.size())) {
  const double diffusivity = setup.diffusivity_m2_s / (flow.spacing_m * flow.spacing_m);
  const std::vector<float> rates = decay_rates(flow, setup, diffusivity);
  time_step_s_ = kMargin / fastest_loss(flow, diffusivity, rates);
  diffusivity_ = static_cast<float>(diffusivity * time_step_s_);
  flows_ = scaled(backend, flow.flows, time_step_s_);
  if (reacts_) {
    decay_ = scaled(backend, rates, time_step_s_);
    reacted_ = zeros<float>(backend, cells_);
  }
  std::vector<kernels::TracerPort> ports;
  ports.reserve(flow.ports.size());
  for (const auto& [cell, inflow, outflow] : flow.ports) {
    ports.push_back({cell, static_cast<float>(inflow * time_step_s_), static_cast<float>(outflow * time_step_s_)});
    inflow_per_step_ += ports.back().inflow;
  }
  inflow_per_step_ = team::sum(inflow_per_step_);
  ports_ = Buffer<kernels::TracerPort>(backend, ports);
}

Transport::~Transport() = default;

void Transport::step(float feed) {
  halo_.refresh(now_);
  if (!reacts_) {
    backend_.run(kernels::tracer_step, cells_, neighbours_, flows_, now_.size(), diffusivity_, now_, next_, carry_);
  } else {
    backend_.run(kernels::reacting_tracer_step, cells_, neighbours_, flows_, now_.size(), diffusivity_, now_, next_,
                 carry_, decay_, reacted_);
  }
  backend_.run(kernels::tracer_ports, ports_.size(), ports_, feed, now_, next_, carry_, left_);
  std::swap(now_, next_);
}

Transport::Amounts Transport::take_amounts() {
  const Amounts amounts{backend_.sum(kernels::sum_of_floats, cells_, now_)()[0],
                        backend_.sum(kernels::sum_of_doubles, left_.size(), left_)()[0],
                        reacts_ ? backend_.sum(kernels::sum_of_floats, cells_, reacted_)()[0] : 0};
  left_.clear();
  reacted_.clear();
  return amounts;
}

void Transport::step_closure(Axis axis, const Buffer<float>& drift) {
  halo_.refresh(now_);
  backend_.run(kernels::closure_step, cells_, neighbours_, flows_, now_.size(), diffusivity_, axis, drift, now_, next_,
               carry_);
  std::swap(now_, next_);
}

ArraySums Transport::closure_sums(Axis axis, const Buffer<float>& drift) {
  halo_.refresh(now_);
  return backend_.sum(kernels::closure_sums, cells_, neighbours_, flows_, now_.size(), diffusivity_, axis, drift,
                      now_)();
}

HostArray<float> Transport::values() const {
  HostArray<float> values(cells_);
  now_.read(values);
  return values;
}

}  // namespace pumice
