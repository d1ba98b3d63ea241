// A tracer's curve, as a table and a plot.
#include "solver/output/csv_file.hpp"
#include "solver/output/tracer/record.hpp"

namespace pumice {
namespace {

using Headings = std::vector<std::string>;

double distribution_per_s(const std::vector<Passage>& curve, std::size_t i) {
  if (i == 0) return 0;
  const Passage& before = curve[i - 1];
  const Passage& after = curve[std::min(i + 1, curve.size() - 1)];
  return std::max(0.0, (after.left - before.left) / (after.time_s - before.time_s));
}

void write_rows(const std::filesystem::path& path, const TracerRecord& tracer, const Breakthrough& found) {
  CsvFile file(path, Headings{"time_s", "pore_volumes", "outlet_concentration", "cumulative", "distribution_per_s"});
  for (std::size_t i = 0; i < found.curve.size(); ++i) {
    const Passage& now = found.curve[i];
    const double density = distribution_per_s(found.curve, i);
    const double outlet = found.pulse_duration_s > 0 ? density * found.pulse_duration_s : now.left;
    file.add_row(std::array{now.time_s, now.time_s / tracer.passage_s(), outlet, now.left, density});
  }
  file.close();
}

void write_rows(const std::filesystem::path& path, const TracerRecord& /*tracer*/, const Dispersion& found) {
  CsvFile file(path, Headings{"time_s", "dispersion_m2_s"});
  for (const auto& [time_s, coefficient_m2_s] : found.curve) file.add_row(std::array{time_s, coefficient_m2_s});
  file.close();
}

std::vector<Plot> plots_for(const TracerRecord& tracer, const Breakthrough& found) {
  PlotSeries cumulative;
  PlotSeries distribution;
  for (std::size_t i = 0; i < found.curve.size(); ++i) {
    const Passage& now = found.curve[i];
    // The far tail would squeeze the rest of the plot.
    if (now.pending < 0.005 && now.time_s > 3 * tracer.passage_s() + found.pulse_duration_s) continue;
    cumulative.x.push_back(now.time_s);
    cumulative.y.push_back(now.left);
    distribution.y.push_back(distribution_per_s(found.curve, i));
  }
  distribution.x = cumulative.x;
  return {{"Breakthrough", {"Time, s"}, {"Share that has left, F"}, {cumulative}},
          {"Residence times", {"Time, s"}, {"Distribution E, 1/s"}, {distribution}}};
}

std::vector<Plot> plots_for(const TracerRecord& /*tracer*/, const Dispersion& found) {
  PlotSeries series;
  for (const auto& [time_s, coefficient_m2_s] : found.curve) {
    series.x.push_back(time_s);
    series.y.push_back(coefficient_m2_s);
  }
  return {{"Dispersion of a cloud", {"Time since its release, s", true}, {"Coefficient, m²/s"}, {series}}};
}

}  // namespace

std::vector<Plot> plots_of(const TracerRecord& tracer) {
  return std::visit([&](const auto& found) { return plots_for(tracer, found); }, tracer.found);
}

void write_curve(const OutputFolder& folder, const TracerRecord& tracer) {
  std::visit([&](const auto& found) { write_rows(folder.staged(tracer.stem() + ".csv"), tracer, found); },
             tracer.found);
  folder.write(tracer.stem() + ".svg", plots_svg(plots_of(tracer)));
}

}  // namespace pumice
