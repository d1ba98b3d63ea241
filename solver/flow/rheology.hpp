// How a fluid's viscosity depends on the shear rate, sqrt(2 S:S). All in SI units.
#pragma once

#include <variant>

namespace pumice {

struct Newtonian {
  double viscosity;
};

// mu = mu_inf + (mu_0 - mu_inf) (1 + (time rate)^a)^((n - 1) / a)
struct CarreauYasuda {
  double zero_shear_viscosity;
  double infinite_shear_viscosity;
  double time;
  double a;
  double n;
};

// sqrt(mu) = sqrt(viscosity) + sqrt(yield_stress / rate), up to max_viscosity
struct Casson {
  double viscosity;
  double yield_stress;
  double max_viscosity;
};

// mu = consistency rate^(n - 1), between the two limits
struct PowerLaw {
  double consistency;
  double n;
  double min_viscosity;
  double max_viscosity;
};

using Rheology = std::variant<Newtonian, CarreauYasuda, Casson, PowerLaw>;

double viscosity_pa_s(const Rheology& fluid, double shear_rate_per_s);

}  // namespace pumice
