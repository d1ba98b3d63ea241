// A tracer's numbers, and what a reader must know about them.
#include <fmt/core.h>

#include <algorithm>

#include "solver/output/sheet.hpp"
#include "solver/output/tracer/record.hpp"

namespace pumice {
namespace {

constexpr double kNotableNumericalShare = 0.1;
constexpr std::array<std::string_view, 3> kMainFigures{"/conversion", "/residence_time/mean",
                                                       "/dispersion/coefficient"};

std::string after_comma(const std::string& text) { return text.empty() ? "" : ", " + text; }

void add_coefficient(std::vector<TracerFigure>& figures, const TracerRecord& tracer, double coefficient_m2_s) {
  figures.insert(figures.end(), {{"/dispersion/coefficient", "Dispersion coefficient", coefficient_m2_s, "m2/s"},
                                 {"/dispersion/over_diffusivity", "  over the diffusivity",
                                  coefficient_m2_s / tracer.setup.diffusivity_m2_s}});
}

void add_residence(std::vector<TracerFigure>& figures, const TracerRecord& tracer, const Residence& residence) {
  if (tracer.setup.reacts()) {
    figures.push_back({"/conversion", "Conversion", 1 - residence.recovery, "%"});
  }
  if (residence.mean_s <= 0) return;
  figures.insert(figures.end(),
                 {{"/residence_time/mean", "Mean residence time", residence.mean_s, "s"},
                  {"/residence_time/variance", nullptr, residence.variance_s2},
                  {"/residence_time/deviation", "  standard deviation", std::sqrt(residence.variance_s2), "s"}});
  const auto peclet = closed_vessel_peclet(residence.variance_s2 / (residence.mean_s * residence.mean_s));
  if (!peclet || tracer.setup.reacts()) return;
  figures.push_back({"/dispersion/vessel_peclet", "Peclet number of the vessel", *peclet});
  if (const auto& length_m = tracer.length_m) {
    add_coefficient(figures, tracer, *length_m * *length_m / tracer.passage_s() / *peclet);
  }
}

void add_breakthrough(std::vector<TracerFigure>& figures, const TracerRecord& tracer, const Breakthrough& found) {
  figures.insert(figures.end(), {{"/volume", nullptr, tracer.volume_m3},
                                 {"/flow", nullptr, tracer.flow_m3_s},
                                 {"/volume_over_flow", "Volume / flow", tracer.passage_s(), "s"}});
  if (found.pulse_duration_s > 0) figures.push_back({"/pulse_duration", "Pulse", found.pulse_duration_s, "s"});
  if (found.residence) add_residence(figures, tracer, *found.residence);
  const Breakthrough::Balance& balance = found.balance;
  figures.insert(figures.end(), {{"/balance/entered", nullptr, balance.entered},
                                 {"/balance/left", nullptr, balance.left},
                                 {"/balance/reacted", nullptr, balance.reacted},
                                 {"/balance/held", nullptr, balance.held},
                                 {"/balance/error", "Error of the mass balance", std::abs(balance.error())}});
}

}  // namespace

std::vector<TracerFigure> figures_of(const TracerRecord& tracer) {
  std::vector<TracerFigure> figures{{"/time", nullptr, tracer.progress().time_s()},
                                    {"/time_step", nullptr, tracer.progress().time_step_s},
                                    {"/seconds", nullptr, tracer.seconds}};
  if (const auto& velocity = tracer.superficial_velocity_m_s) {
    figures.push_back({"/superficial_velocity", "Superficial velocity", *velocity, "m/s"});
  }
  if (const auto& gradient = tracer.pressure_gradient_pa_m) {
    figures.push_back({"/pressure_gradient", "Pressure gradient", *gradient, "Pa/m"});
  }
  if (const auto* found = std::get_if<Breakthrough>(&tracer.found)) add_breakthrough(figures, tracer, *found);
  if (const auto* found = std::get_if<Dispersion>(&tracer.found)) {
    figures.push_back({"/mean_velocity", "Mean velocity in the fluid", found->mean_velocity_m_s, "m/s"});
    add_coefficient(figures, tracer, found->curve.back().coefficient_m2_s);
    figures.push_back({"/dispersion/numerical_share", nullptr, found->numerical_share});
  }
  return figures;
}

std::vector<std::string> notes_of(const TracerRecord& tracer) {
  std::vector<std::string> notes;
  if (!tracer.converged()) {
    notes.push_back(
        fmt::format("The tracer had not settled after {} steps. Raise `tracer.max_steps`.", tracer.progress().steps));
  }
  if (const auto* found = std::get_if<Breakthrough>(&tracer.found);
      found != nullptr && tracer.converged() && !found->residence) {
    notes.emplace_back("The curve ends too early to give residence times or a conversion. Leave out `tracer.until`.");
  }
  if (const auto* found = std::get_if<Breakthrough>(&tracer.found); found != nullptr && !tracer.setup.reacts()) {
    if (const auto& times = found->residence; times && times->variance_s2 >= times->mean_s * times->mean_s) {
      notes.emplace_back(
          "The curve is wider than a stirred tank's, as with stagnant pockets or a bypass, so no dispersion "
          "coefficient describes it.");
    }
  }
  if (const auto* found = std::get_if<Dispersion>(&tracer.found)) {
    if (found->converged && found->numerical_share > kNotableNumericalShare) {
      notes.push_back(fmt::format(
          "The scheme, and not diffusion, does {} of the mixing, so the dispersion depends on the cell size. Use finer "
          "cells or a slower flow.",
          percent(found->numerical_share, 2)));
    }
    if (tracer.has_separate_paths) {
      notes.emplace_back("Some flow paths never meet. The coefficient leaves out how they drift apart.");
    }
  }
  return notes;
}

Sheet tracer_tables(std::span<const TracerRecord> tracers) {
  Sheet sheet;
  for (const TracerRecord& tracer : tracers) {
    sheet.table({fmt::format("Tracer{}: {} steps to {} s, in {}.csv", after_comma(tracer.label),
                             tracer.progress().steps, rounded(tracer.progress().time_s(), 4), tracer.stem())});
    for (const TracerFigure& figure : figures_of(tracer)) {
      if (figure.label == nullptr) continue;
      const std::string unit = figure.unit;
      sheet.row({figure.label + (unit == "%" ? "" : after_comma(unit)),
                 {unit == "%" ? percent(figure.value, 4) : rounded(figure.value, 4)}});
    }
    sheet.notes(notes_of(tracer));
  }
  return sheet;
}

void add_to_report(Report& report, std::span<const TracerRecord> tracers) {
  for (const TracerRecord& tracer : tracers) {
    for (const auto& [key, label, value, unit] : figures_of(tracer)) {
      if (std::ranges::count(kMainFigures, key) == 0) continue;
      report.headlines.push_back({label + after_comma(tracer.label),
                                  rounded(std::string_view(unit) == "%" ? 100 * value : value, 4),
                                  unit,
                                  {tracer.converged() ? "of the tracer" : status_text(Status::not_converged)}});
    }
    report.sections.push_back({.title = "Tracer" + after_comma(tracer.label),
                               .sheet = tracer_tables({&tracer, 1}),
                               .plots = plots_of(tracer)});
  }
}

}  // namespace pumice
