// What a tracer found out, and the text and files that tell it.
#pragma once

#include <variant>

#include "solver/output/folder.hpp"
#include "solver/output/report/report.hpp"
#include "solver/tracer/tracer.hpp"

namespace pumice {

struct TracerRecord {
  std::string label;  // tells a run's tracers apart, such as "x"; empty if it can have only one
  TracerSetup setup;
  std::variant<Breakthrough, Dispersion> found{};
  double volume_m3 = 0;
  double flow_m3_s = 0;
  std::optional<double> length_m{};  // from the inlet to the outlet
  std::optional<double> superficial_velocity_m_s{};
  std::optional<double> pressure_gradient_pa_m{};
  bool has_separate_paths = false;
  double seconds = 0;

  [[nodiscard]] std::string stem() const { return label.empty() ? "tracer" : "tracer_" + label; }
  [[nodiscard]] double passage_s() const { return volume_m3 / flow_m3_s; }
  [[nodiscard]] bool converged() const {
    return std::visit([](const auto& result) { return result.converged; }, found);
  }
  [[nodiscard]] const TracerProgress& progress() const {
    return std::visit([](const auto& result) -> const TracerProgress& { return result.progress; }, found);
  }

  void keep(auto& archive) {
    archive(label, setup, found, volume_m3, flow_m3_s, length_m, superficial_velocity_m_s, pressure_gradient_pa_m,
            has_separate_paths);
  }
};

// A number of the result. result.json and the summary list the same ones.
struct TracerFigure {
  const char* key;    // a path, such as "/residence_time/mean"
  const char* label;  // null if the summary leaves it out
  double value;
  const char* unit = "";  // "%" is a share
};

std::vector<TracerFigure> figures_of(const TracerRecord& tracer);
std::vector<std::string> notes_of(const TracerRecord& tracer);

// With the notes.
Sheet tracer_tables(std::span<const TracerRecord> tracers);

std::vector<Plot> plots_of(const TracerRecord& tracer);

// Their main figures, and a section for each.
void add_to_report(Report& report, std::span<const TracerRecord> tracers);

// The stem with .csv and .svg.
void write_curve(const OutputFolder& folder, const TracerRecord& tracer);

}  // namespace pumice
