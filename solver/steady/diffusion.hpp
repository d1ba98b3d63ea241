// The formation factor: how much the solid hinders diffusion or electrical conduction through the pores.
#pragma once

namespace pumice {

class FlowProblem;

struct Diffusion {
  double formation_factor;      // F
  double relative_diffusivity;  // 1 / F
  double tortuosity_factor;     // F times the total porosity
  double iteration_error;
  int iterations;
  bool converged;
};

// Along the problem's axis. A sealed sample has its potential fixed on the end faces, and a periodic one its gradient.
Diffusion measure_diffusion(FlowProblem& problem, double total_porosity, double tolerance);

}  // namespace pumice
