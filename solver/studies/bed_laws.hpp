// The pressure gradient through a packed bed, by correlations and by a fit. Velocities are superficial.
#pragma once

#include <optional>
#include <span>

namespace pumice {

// gradient = viscosity U / permeability + inertial_coefficient density U^2
struct DarcyForchheimer {
  double permeability_m2;
  double inertial_per_m;
};

struct BedFluid {
  double density_kg_m3 = 0;
  double viscosity_pa_s = 0;

  [[nodiscard]] double reynolds(double velocity_m_s, double length_m) const {
    return density_kg_m3 * velocity_m_s * length_m / viscosity_pa_s;
  }
  [[nodiscard]] double gradient_pa_m(const DarcyForchheimer& law, double velocity_m_s) const {
    return (viscosity_pa_s / law.permeability_m2 + law.inertial_per_m * density_kg_m3 * velocity_m_s) * velocity_m_s;
  }
};

// Ergun (1952), Chem. Eng. Prog. 48, 89.
DarcyForchheimer ergun(double porosity, double diameter_m);

// With Carman's constant of 180, and no inertia.
DarcyForchheimer kozeny_carman(double porosity, double diameter_m);

// It has the least squares of the relative errors. There is none for one velocity, or if its permeability is not above
// 0.
std::optional<DarcyForchheimer> fit_darcy_forchheimer(const BedFluid& fluid, std::span<const double> velocities_m_s,
                                                      std::span<const double> gradients_pa_m);

}  // namespace pumice
