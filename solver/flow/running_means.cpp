// Means over time of all that is measured of a flow.
#include "solver/flow/running_means.hpp"

namespace pumice {

void RunningMeans::add() {
  const FlowSample& now = flow_.sample();
  if (empty()) sample_ = now;
  const double share = (now.time_s - std::exchange(to_s_, now.time_s)) / (now.time_s - from_s_);
  flow_.blend(sums_, share);
  const auto blend = [&](auto& mean, const auto& value) { mean += share * (value - mean); };
  for (std::size_t k = 0; k < now.openings.size(); ++k) {
    blend(sample_.openings[k].flow_m3_s, now.openings[k].flow_m3_s);
    blend(sample_.openings[k].pressure_pa, now.openings[k].pressure_pa);
  }
  for (std::size_t k = 0; k < now.probes.size(); ++k) {
    blend(sample_.probes[k].velocity_m_s, now.probes[k].velocity_m_s);
    blend(sample_.probes[k].pressure_pa, now.probes[k].pressure_pa);
  }
  for (std::size_t k = 0; k < now.wall_forces_n.size(); ++k) blend(sample_.wall_forces_n[k], now.wall_forces_n[k]);
  blend(sample_.kinetic_energy_j, now.kinetic_energy_j);
  blend(sample_.dissipation_w, now.dissipation_w);
  sample_.peak_speed_m_s = std::max(sample_.peak_speed_m_s, now.peak_speed_m_s);
  sample_.time_s = now.time_s;
}

FlowMeans RunningMeans::fetch() {
  FlowMeans means{from_s_, to_s_, sample_, fetch_frame(sums_, to_s_), HostArray<float>(sums_.wall_magnitude.size())};
  sums_.wall_magnitude.read(means.tawss_pa);
  return means;
}

}  // namespace pumice
