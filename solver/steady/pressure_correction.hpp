// Adds a density to each piece so that none gains or loses mass, which spares the pressure its slow diffusion through
// the pores. At the steady state it adds nothing, so the result is that of plain stepping.
#pragma once

#include "solver/steady/leak_return.hpp"
#include "solver/steady/multigrid.hpp"

namespace pumice {

// What a correction says about the pair of steps before it.
struct Balance {
  double work;      // what the last added density put into the quadratic form
  double size;      // a squared norm of the mass that still moves between pieces
  double strength;  // the share of that which the next correction takes on
};

// The lattice answers more slowly at both very small and very large relaxation times.
inline double correction_strength(double relaxation_time) {
  return std::min({1.0, 2.4 * (relaxation_time - 0.5), 1.2 / relaxation_time});
}

class PressureCorrection {
 public:
  // For a lattice whose density is 0. Masses count in units of `mass_unit`. Without a multigrid only leaks are made up.
  PressureCorrection(Backend& backend, const FlowDomain& domain, Multigrid* multigrid, double mass_unit, bool leaks);

  [[nodiscard]] const Buffer<float>& added_density() { return leaks_ ? leaks_->with(added_density_) : added_density_; }
  [[nodiscard]] PieceSums& mass() { return mass_; }

  // After a pair of steps. `gain` is 1 unless that proved unstable.
  Balance update(double relaxation_time, double gain);

  void keep(auto& archive) {
    archive.in_parts(mass_.values, mass_before_, added_density_, density_before_);
    archive(leaks_);
  }

 private:
  Backend& backend_;
  Multigrid* multigrid_;
  PieceSums mass_;
  Buffer<i64> mass_before_;
  Buffer<float> volume_;
  Buffer<float> added_density_;
  Buffer<float> density_before_;
  std::optional<LeakReturn> leaks_;
};

}  // namespace pumice
