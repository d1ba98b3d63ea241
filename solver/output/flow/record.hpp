// What a flow run found out: all that result.json, the summary and the report tell.
#pragma once

#include <map>

#include "solver/output/report/picture.hpp"
#include "solver/output/run_facts.hpp"
#include "solver/output/tracer/record.hpp"
#include "solver/studies/flow.hpp"

namespace pumice {

// The unit in which the user reads and types positions.
struct PositionUnit {
  double metres = 1;
  std::string name = "m";
};

struct OpeningFacts {
  std::string name;
  Opening section;
  std::string condition{};  // "Windkessel"
  double extension_m = 0;
};

// The scales of the Reynolds and Womersley numbers.
struct SimilarityScales {
  double length_m = 0;
  double viscosity_m2_s = 0;
  std::optional<double> mean_speed_m_s{};  // of the main inflow
  double peak_speed_m_s = 0;               // its largest in a cycle, or with no inflow the expected peak anywhere

  [[nodiscard]] double reynolds(double speed_m_s) const { return speed_m_s * length_m / viscosity_m2_s; }
  [[nodiscard]] double womersley(double period_s) const {
    return length_m / 2 * std::sqrt(2 * std::numbers::pi / period_s / viscosity_m2_s);
  }
};

// What is known of a flow before it is solved.
struct FlowFacts {
  std::string name;
  PositionUnit unit;
  Int3 size{};
  double spacing_m = 0;
  std::size_t cells = 0;
  std::vector<OpeningFacts> openings;  // these three are in the order of a FlowSample's
  std::vector<std::string> walls;
  std::vector<std::string> probes;
  SimilarityScales scales;
  FlowPlan plan{};
  std::vector<std::string> notes;
};

struct Range {
  double least;
  double most;
};

struct OpeningRanges {
  Range flow_m3_s;
  Range pressure_pa;
};

// Of the magnitude. The mean is weighted by area.
struct ShearStress {
  double mean_pa;
  double max_pa;
  double area_m2;
};

struct FlowMoment {
  FlowSample sample;
  FlowProgress progress;

  void keep(auto& archive) { archive(sample, progress); }
};

struct FlowRecord : RunFacts {
  FlowFacts flow;
  Status status{};
  std::string failure;  // if it is unstable, when the result holds only its progress
  FlowResult result;
  bool reports_means = false;         // or else the last values
  std::vector<OpeningRanges> ranges;  // over the time of the means, if those are reported
  std::optional<ShearStress> shear_stress;
  std::vector<TracerRecord> tracers;
  std::vector<FlowMoment> history;
  RunPictures pictures;
  std::map<std::string, std::string> files;  // by their role
  std::vector<std::string> notes;

  [[nodiscard]] const FlowSample& reported() const { return reports_means ? result.means.value().sample : result.last; }
  [[nodiscard]] double mflups() const {
    return result.solve_seconds > 0 ? result.cell_updates / result.solve_seconds / 1e6 : 0;
  }
};

}  // namespace pumice
