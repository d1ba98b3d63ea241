// The report of a bed run.
#include <fmt/core.h>

#include "solver/output/bed/record.hpp"
#include "solver/output/report/slices.hpp"

namespace pumice {
namespace {

constexpr const char* kBedDefinition =
    "The pressure gradient is viscosity × U / k + β × density × U², for the superficial velocity U, which is the mean "
    "over the bed's whole section. A gradient that is not steady is a mean over time, and its ± is the 95 % confidence "
    "interval. The error that the spacing causes is not estimated: run again with a smaller one to see it.";

std::vector<Headline> bed_headlines(const BedRecord& run) {
  if (run.points.empty()) return {};
  const DarcyForchheimer by_ergun = run.bed.ergun_law();
  const auto ergun_has = [](double value) { return rounded(value, 4) + " by Ergun"; };
  const std::string source =
      run.fit ? "the fit is within " + percent(run.misfit(*run.fit), 2) : "at the slowest U, for β = 0";
  const double permeability_m2 = run.fit ? run.fit->permeability_m2 : run.apparent_permeability_m2(run.points.front());
  std::vector<Headline> headlines{
      {"Permeability k", rounded(permeability_m2, 4), "m²", {source, ergun_has(by_ergun.permeability_m2)}}};
  if (run.fit) {
    headlines.push_back({"Inertial coefficient β",
                         rounded(run.fit->inertial_per_m, 4),
                         "1/m",
                         {source, ergun_has(by_ergun.inertial_per_m)}});
  }
  const BedPoint& fastest = run.points.back();
  headlines.push_back({fmt::format("Gradient at {:.3g} m/s", fastest.velocity_m_s),
                       rounded(fastest.gradient_pa_m, 4),
                       "Pa/m",
                       {state_text(fastest), ergun_has(run.fluid.gradient_pa_m(by_ergun, fastest.velocity_m_s))}});
  headlines.push_back({"Porosity", rounded(100 * run.bed.porosity, 4), "%"});
  return headlines;
}

std::vector<Plot> gradient_plots(const BedRecord& run) {
  if (run.history.empty()) return {};
  Plot plot{"The gradient at each velocity", {"Steps"}, {"Gradient / Ergun's"}};
  double velocity_m_s = 0;
  for (const BedMoment& now : run.history) {
    if (now.velocity_m_s != velocity_m_s) {
      velocity_m_s = now.velocity_m_s;
      plot.series.push_back({fmt::format("Re {:.3g}", run.fluid.reynolds(velocity_m_s, run.bed.diameter_m))});
    }
    plot.series.back().x.push_back(static_cast<double>(now.steps));
    plot.series.back().y.push_back(now.gradient_pa_m / run.fluid.gradient_pa_m(run.bed.ergun_law(), velocity_m_s));
  }
  return {plot};
}

}  // namespace

void add_pictures(BedRecord& run, const FlowRegion& region) {
  run.pictures.geometry = geometry_pictures({&region.mask, run.bed.spacing_m});
}

// The slowest flow and the fastest are kept.
void add_pictures(BedRecord& run, const FlowRegion& region, std::span<const FlowCell> cells) {
  if (team::all(cells.empty())) return;
  std::vector<Picture>& pictures = run.pictures.flow;
  if (pictures.size() > 2) pictures.erase(pictures.begin() + 2, pictures.end());
  std::ranges::move(flow_pictures({&region.mask, run.bed.spacing_m}, region.cells(), flow_in(cells), run.bed.axis,
                                  fmt::format(" at Re {:.3g}", run.reynolds(run.points.back()))),
                    std::back_inserter(pictures));
}

Report report_of(const BedRecord& run) {
  Report report = report_of_run("Packed bed", run.bed.name, run, run.status, 0);
  report.failure = run.failure;
  report.headlines = bed_headlines(run);
  if (!run.points.empty()) report.definition = kBedDefinition;
  report.notes = run.bed.notes;
  report.sections = {{.title = "Results", .sheet = result_tables(run), .plots = curve_plots(run)},
                     {"Bed", bed_lines(run.bed), run.pictures.geometry},
                     {.title = "Flow", .pictures = run.pictures.flow},
                     {.title = "Convergence", .plots = gradient_plots(run)}};
  add_to_report(report, run.tracers);
  return report;
}

}  // namespace pumice
