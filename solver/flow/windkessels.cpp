// The Windkessels as a linear network, in which the vessel is one resistance from each outlet to a common node.
#include "solver/flow/windkessels.hpp"

#include <Eigen/Eigenvalues>

#include "solver/flow/opening_conditions.hpp"
#include "solver/flow/time_step.hpp"

namespace pumice {
namespace {

// The pressure drop to an outlet is partly shared with the others. Too low a share only makes the jump fall short.
constexpr double kOwnShareOfDrop = 0.3;

double vessel_resistance(const FlowSample& mean, std::size_t outlet, double peak_flow_m3_s) {
  const double highest = std::ranges::max(mean.openings, {}, &FlowSample::AtOpening::pressure_pa).pressure_pa;
  const auto [flow, pressure] = mean.openings[outlet];
  // The means of a flow that only goes to and fro say nothing.
  return -flow > 0.05 * peak_flow_m3_s ? kOwnShareOfDrop * (highest - pressure) / -flow : 0;
}

}  // namespace

double first_capacitor_pa(const Windkessel& windkessel, const FlowSetup& setup, double share,
                          std::optional<double> period_s) {
  if (const std::optional<Waveform> held = highest_pressure(setup)) {
    return std::lerp(windkessel.venous_pressure, held->mean(),
                     windkessel.distal / (windkessel.proximal + windkessel.distal));
  }
  // The periodic solution is a mean of the past flow, weighted by how little of it has drained.
  constexpr int kPhases = 4096;
  const double step = period_s.value_or(0) / kPhases;
  const double time_constant = windkessel.distal * windkessel.capacitance;
  const double decay = time_constant > 0 ? std::exp(-step / time_constant) : 0;
  double flow = 0;
  double weights = 0;
  for (int k = 0; k < kPhases; ++k) {
    flow = decay * flow + inflow_m3_s(setup, (k + 0.5) * step);
    weights = decay * weights + 1;
  }
  return windkessel.venous_pressure + windkessel.distal * share * flow / weights;
}

WindkesselJump jump_to_periodic(const FlowSetup& setup, const FlowSample& mean, std::span<const double> gains_pa,
                                double period_s, double peak_flow_m3_s) {
  std::vector<std::size_t> stores;
  std::vector<double> conductances;  // from each of those to the common node
  double total = 0;                  // of all that meet there
  for (std::size_t k = 0; k < setup.openings.size(); ++k) {
    const auto* windkessel = std::get_if<Windkessel>(&setup.openings[k]);
    if (windkessel == nullptr && !std::holds_alternative<PressureOutlet>(setup.openings[k])) continue;
    const bool stores_volume = windkessel != nullptr && windkessel->capacitance * windkessel->distal > 0;
    const double own = windkessel == nullptr ? 0 : windkessel->proximal + (stores_volume ? 0 : windkessel->distal);
    const double conductance = 1 / std::max(own + vessel_resistance(mean, k, peak_flow_m3_s), 1.0);
    total += conductance;
    if (!stores_volume) continue;
    stores.push_back(k);
    conductances.push_back(conductance);
  }
  WindkesselJump jump{std::vector<double>(setup.openings.size()), 0};
  const auto count = static_cast<Eigen::Index>(stores.size());
  if (count == 0) return jump;

  // A deviation p from the periodic state obeys C dp/dt = -K p. In sqrt(C) p the matrix is symmetric.
  const Eigen::VectorXd g = Eigen::VectorXd::Map(conductances.data(), count);
  Eigen::MatrixXd drain = -g * g.transpose() / total;
  Eigen::VectorXd root(count);
  Eigen::VectorXd gain(count);
  for (Eigen::Index i = 0; i < count; ++i) {
    const auto& windkessel = std::get<Windkessel>(setup.openings[stores[i]]);
    drain(i, i) += g[i] + 1 / windkessel.distal;
    root[i] = std::sqrt(windkessel.capacitance);
    gain[i] = root[i] * gains_pa[stores[i]];
  }
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> modes(drain.cwiseQuotient(root * root.transpose()));
  // A mode that keeps the share e in a cycle has e / (1 - e) times its last gain still to go.
  const Eigen::VectorXd to_go = (modes.eigenvalues() * period_s).unaryExpr([](double x) { return 1 / std::expm1(x); });
  const Eigen::VectorXd shift =
      (modes.eigenvectors() * to_go.cwiseProduct(modes.eigenvectors().transpose() * gain)).cwiseQuotient(root);
  for (Eigen::Index i = 0; i < count; ++i) jump.pressures_pa[stores[i]] = shift[i];
  jump.largest_flow_m3_s = (drain * (shift + gain.cwiseQuotient(root))).cwiseAbs().maxCoeff();
  return jump;
}

}  // namespace pumice
