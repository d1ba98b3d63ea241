// The viscosity of each model of a fluid.
#include "solver/flow/rheology.hpp"

#include <algorithm>
#include <cmath>

namespace pumice {
namespace {

double viscosity(const Newtonian& fluid, double /*rate*/) { return fluid.viscosity; }

double viscosity(const CarreauYasuda& fluid, double rate) {
  const double share = std::pow(1 + std::pow(fluid.time * rate, fluid.a), (fluid.n - 1) / fluid.a);
  return fluid.infinite_shear_viscosity + (fluid.zero_shear_viscosity - fluid.infinite_shear_viscosity) * share;
}

double viscosity(const Casson& fluid, double rate) {
  const double root = std::sqrt(fluid.viscosity) + (fluid.yield_stress > 0 ? std::sqrt(fluid.yield_stress / rate) : 0);
  return std::min(root * root, fluid.max_viscosity);
}

double viscosity(const PowerLaw& fluid, double rate) {
  return std::clamp(fluid.consistency * std::pow(rate, fluid.n - 1), fluid.min_viscosity, fluid.max_viscosity);
}

}  // namespace

double viscosity_pa_s(const Rheology& fluid, double shear_rate_per_s) {
  return std::visit([&](const auto& model) { return viscosity(model, std::abs(shear_rate_per_s)); }, fluid);
}

}  // namespace pumice
