// A scalar on a device, and the steps that carry it along a flow.
#pragma once

#include "backends/device_halo.hpp"
#include "solver/tracer/face_flow.hpp"
#include "solver/tracer/setup.hpp"

namespace pumice {

namespace kernels {
struct TracerPort;
}

// Throws InputError if that time takes more steps than the setup allows. The flag picks the cure that it names.
void require_steps(double time_s, double step_s, bool diffusion_sets_step, const TracerSetup& setup);

// Amounts are concentrations times cells. The scalar starts at 0.
class Transport {
 public:
  // What a step reads and writes for each cell, with each array counted once.
  static constexpr std::size_t kBytesPerStep = FaceFlow::kFaces * sizeof(u32) + (3 + 2 + 2) * sizeof(float);
  static constexpr std::size_t kBytesPerReactingStep = kBytesPerStep + 3 * sizeof(float);

  Transport(Backend& backend, const FaceFlow& flow, const TracerSetup& setup);
  Transport(const Transport&) = delete;
  Transport& operator=(const Transport&) = delete;
  ~Transport();

  // The longest that keeps every concentration between its neighbours', less a margin.
  [[nodiscard]] double time_step_s() const { return time_step_s_; }
  [[nodiscard]] double inflow_per_step() const { return inflow_per_step_; }

  void require_steps_for(double time_s, const TracerSetup& setup) const {
    require_steps(time_s, time_step_s_, diffusivity_ > 0.05, setup);
  }

  // `feed` is the concentration of what flows in.
  void step(float feed);

  struct Amounts {
    double held;
    double left;  // these two since the last call
    double reacted;
  };
  Amounts take_amounts();

  // The closure problem of kernels/tracer/transport.h. `drift` is in cells a step.
  void step_closure(Axis axis, const Buffer<float>& drift);
  ArraySums closure_sums(Axis axis, const Buffer<float>& drift);

  [[nodiscard]] HostArray<float> values() const;

  // Between calls of take_amounts and step.
  void keep(auto& archive) {
    archive.in_runs(now_, {cells_});
    archive.in_parts(carry_);
  }

 private:
  Backend& backend_;
  std::size_t cells_;
  DeviceHalo halo_;
  bool reacts_;
  double time_step_s_ = 0;
  double inflow_per_step_ = 0;
  float diffusivity_ = 0;
  Buffer<u32> neighbours_;
  Buffer<float> flows_, now_, next_, carry_, decay_, reacted_;
  Buffer<kernels::TracerPort> ports_;
  Buffer<double> left_;
};

}  // namespace pumice
