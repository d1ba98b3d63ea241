// A flow's samples over time, as CSV files.
#include "solver/output/flow/curves.hpp"

#include <algorithm>
#include <limits>

namespace pumice {
namespace {

using Headings = std::vector<std::string>;

// "time_s", and then "QUANTITY:NAME" for each.
Headings for_each_name(const std::vector<std::string>& names, const Headings& quantities) {
  Headings headings{"time_s"};
  for (const std::string& name : names) {
    for (const std::string& quantity : quantities) headings.emplace_back(quantity).append(":").append(name);
  }
  return headings;
}

void widen(Range& range, double value) { range = {std::min(range.least, value), std::max(range.most, value)}; }

}  // namespace

std::vector<std::string> FlowCurves::file_names() {
  return {"openings.csv", "probes.csv", "forces.csv", "energy.csv", "convergence.csv"};
}

FlowCurves::FlowCurves(const OutputFolder& folder, const FlowFacts& flow) {
  std::vector<std::string> openings(flow.openings.size());
  std::ranges::transform(flow.openings, openings.begin(), &OpeningFacts::name);
  const std::vector<Headings> headings{
      for_each_name(openings, {"flow_m3_s", "pressure_Pa"}),
      for_each_name(flow.probes, {"velocity_x_m_s", "velocity_y_m_s", "velocity_z_m_s", "pressure_Pa"}),
      for_each_name(flow.walls, {"force_x_N", "force_y_N", "force_z_N"}),
      {"time_s", "kinetic_energy_J", "dissipation_W", "peak_speed_m_s"},
      {"time_s", "steps", "time_step_s", "cycles", "change"}};
  files_.resize(headings.size());
  for (std::size_t i = 0; i < headings.size(); ++i) {
    if (headings[i].size() > 1) files_[i].emplace(folder.staged(file_names()[i]), headings[i]);
  }
}

void FlowCurves::add(const FlowSample& sample, const FlowProgress& progress) {
  using Row = std::vector<double>;
  Row openings{sample.time_s};
  for (const auto& [flow, pressure] : sample.openings) openings.insert(openings.end(), {flow, pressure});
  Row probes{sample.time_s};
  for (const auto& [u, pressure] : sample.probes) probes.insert(probes.end(), {u[kX], u[kY], u[kZ], pressure});
  Row forces{sample.time_s};
  for (const Vector3& force : sample.wall_forces_n) forces.insert(forces.end(), force.begin(), force.end());
  const std::vector<Row> rows{
      openings,
      probes,
      forces,
      {sample.time_s, sample.kinetic_energy_j, sample.dissipation_w, sample.peak_speed_m_s},
      {sample.time_s, static_cast<double>(progress.steps), progress.time_step_s, static_cast<double>(progress.cycles),
       progress.change.value_or(std::numeric_limits<double>::quiet_NaN())}};
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (auto& file = files_[i]) file->add_row(rows[i]);
  }
  history_.push_back({sample, progress});
}

std::vector<FlowMoment> FlowCurves::close() {
  for (std::optional<CsvFile>& file : files_) {
    if (file) file->close();
  }
  return std::move(history_);
}

std::vector<OpeningRanges> FlowCurves::ranges(double from_s, double to_s) const {
  constexpr Range kEmpty{std::numeric_limits<double>::max(), std::numeric_limits<double>::lowest()};
  std::vector<OpeningRanges> ranges;
  for (const auto& [sample, progress] : history_) {
    if (sample.time_s < from_s || sample.time_s > to_s) continue;
    const auto& openings = sample.openings;
    ranges.resize(openings.size(), {kEmpty, kEmpty});
    for (std::size_t i = 0; i < openings.size(); ++i) {
      widen(ranges[i].flow_m3_s, openings[i].flow_m3_s);
      widen(ranges[i].pressure_pa, openings[i].pressure_pa);
    }
  }
  return ranges;
}

}  // namespace pumice
