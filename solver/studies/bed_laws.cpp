// The pressure gradient through a packed bed, by correlations and by a fit.
#include "solver/studies/bed_laws.hpp"

#include <cmath>

namespace pumice {

DarcyForchheimer ergun(double porosity, double diameter_m) {
  const double shape = (1 - porosity) / (std::pow(porosity, 3) * diameter_m);
  return {diameter_m / (150 * (1 - porosity) * shape), 1.75 * shape};
}

DarcyForchheimer kozeny_carman(double porosity, double diameter_m) {
  return {ergun(porosity, diameter_m).permeability_m2 * 150 / 180, 0};
}

std::optional<DarcyForchheimer> fit_darcy_forchheimer(const BedFluid& fluid, std::span<const double> velocities_m_s,
                                                      std::span<const double> gradients_pa_m) {
  if (velocities_m_s.size() < 2) return std::nullopt;
  // The resistance, gradient / velocity, is a straight line. Its weighted moments are updated as in West (1979).
  double weights = 0;
  double mean_velocity = 0;
  double mean_resistance = 0;
  double variance = 0;
  double covariance = 0;
  for (std::size_t i = 0; i < velocities_m_s.size(); ++i) {
    const double resistance = gradients_pa_m[i] / velocities_m_s[i];
    const double weight = 1 / (resistance * resistance);
    const double offset = velocities_m_s[i] - mean_velocity;
    weights += weight;
    mean_velocity += weight / weights * offset;
    mean_resistance += weight / weights * (resistance - mean_resistance);
    variance += weight * offset * (velocities_m_s[i] - mean_velocity);
    covariance += weight * offset * (resistance - mean_resistance);
  }
  const double slope = covariance / variance;
  const double at_rest = mean_resistance - slope * mean_velocity;
  if (!(at_rest > 0)) return std::nullopt;
  return {{fluid.viscosity_pa_s / at_rest, slope / fluid.density_kg_m3}};
}

}  // namespace pumice
