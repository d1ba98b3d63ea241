// Adds a density to each piece so that none gains or loses mass, which spares the pressure its slow diffusion through
// the pores. At the steady state it adds nothing, so the result is that of plain stepping.
#pragma once

#include "backends/lattice.hpp"
#include "solver/steady/multigrid.hpp"

namespace pumice {

class PressureCorrection {
 public:
  // For a lattice whose density is 0. Masses count in units of `mass_unit`. Without a multigrid nothing is ever added.
  PressureCorrection(Backend& backend, const Cells& cells, Multigrid* multigrid, double mass_unit);

  [[nodiscard]] const Buffer<float>& added_density() const { return added_density_; }
  [[nodiscard]] PieceSums& mass() { return mass_; }

  struct Update {
    double work;      // what the last added density put into the quadratic form
    double size;      // a squared norm of the mass that still moves between pieces
    double strength;  // the share of that which the next correction takes on
  };

  // After a pair of steps. `gain` is 1 unless that proved unstable.
  Update update(double relaxation_time, double gain);

 private:
  Backend& backend_;
  Multigrid* multigrid_;
  PieceSums mass_;
  Buffer<i64> mass_before_;
  Buffer<float> volume_;
  Buffer<float> added_density_;
  Buffer<float> density_before_;
};

}  // namespace pumice
