// A tracer's curve, as a table and a plot.
#include "solver/output/csv_file.hpp"
#include "solver/output/plot.hpp"
#include "solver/output/tracer/record.hpp"

namespace pumice {
namespace {

using Headings = std::vector<std::string>;

std::string write_rows(const std::filesystem::path& path, const TracerRecord& tracer, const Breakthrough& found) {
  CsvFile file(path, Headings{"time_s", "pore_volumes", "outlet_concentration", "cumulative", "distribution_per_s"});
  const std::vector<Passage>& curve = found.curve;
  PlotSeries cumulative;
  PlotSeries distribution;
  for (std::size_t i = 0; i < curve.size(); ++i) {
    const Passage& before = curve[i == 0 ? 0 : i - 1];
    const Passage& after = curve[std::min(i + 1, curve.size() - 1)];
    const double time_s = curve[i].time_s;
    const double density = i == 0 ? 0 : std::max(0.0, (after.left - before.left) / (after.time_s - before.time_s));
    const double outlet = found.pulse_duration_s > 0 ? density * found.pulse_duration_s : curve[i].left;
    file.add_row(std::array{time_s, time_s / tracer.passage_s(), outlet, curve[i].left, density});
    // The far tail would squeeze the rest of the plot.
    if (curve[i].pending < 0.005 && time_s > 3 * tracer.passage_s() + found.pulse_duration_s) continue;
    cumulative.x.push_back(time_s);
    cumulative.y.push_back(curve[i].left);
    distribution.y.push_back(density);
  }
  file.close();
  distribution.x = cumulative.x;
  return plots_svg({{"Breakthrough", {"Time, s"}, {"Share that has left, F"}, {cumulative}},
                    {"Residence times", {"Time, s"}, {"Distribution E, 1/s"}, {distribution}}});
}

std::string write_rows(const std::filesystem::path& path, const TracerRecord& /*tracer*/, const Dispersion& found) {
  CsvFile file(path, Headings{"time_s", "dispersion_m2_s"});
  PlotSeries series;
  for (const auto& [time_s, coefficient_m2_s] : found.curve) {
    file.add_row(std::array{time_s, coefficient_m2_s});
    series.x.push_back(time_s);
    series.y.push_back(coefficient_m2_s);
  }
  file.close();
  return plot_svg({"Dispersion of a cloud", {"Time since its release, s", true}, {"Coefficient, m²/s"}, {series}});
}

}  // namespace

void write_curve(const OutputFolder& folder, const TracerRecord& tracer) {
  const auto write = [&](const auto& found) {
    return write_rows(folder.staged(tracer.stem() + ".csv"), tracer, found);
  };
  folder.write(tracer.stem() + ".svg", std::visit(write, tracer.found));
}

}  // namespace pumice
