// What a tracer is, how it is fed, and when it is done. All in SI units.
#pragma once

#include <cstdint>
#include <optional>

namespace pumice {

enum class Injection : std::uint8_t { step, pulse };

struct TracerSetup {
  double diffusivity_m2_s = 0;
  Injection injection = Injection::step;
  std::optional<double> pulse_duration_s{};  // by default a fiftieth of volume / flow
  double fluid_rate_per_s = 0;               // first-order reactions
  double wall_rate_m_s = 0;
  double tolerance = 1e-3;
  std::optional<double> until_s{};  // in place of the tolerance
  std::int64_t max_steps = 10'000'000;
  int frames = 0;
  std::optional<double> frame_interval_s{};  // by default a quarter of volume / flow

  [[nodiscard]] bool reacts() const { return fluid_rate_per_s > 0 || wall_rate_m_s > 0; }
};

// Of a breakthrough, given volume / flow. A quick reaction ends it sooner.
inline double least_duration_s(const TracerSetup& setup, double passage_s) {
  return setup.until_s.value_or(setup.pulse_duration_s.value_or(0) + 2 / (1 / passage_s + setup.fluid_rate_per_s / 4));
}

}  // namespace pumice
