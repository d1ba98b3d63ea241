// What a bed run has found, and the forms in which it is told.
#pragma once

#include <span>
#include <string>

#include "solver/output/report/report.hpp"
#include "solver/output/tracer/record.hpp"
#include "solver/studies/bed.hpp"

namespace pumice {

struct BedFacts {
  std::string name;
  std::size_t particles;
  double diameter_m;
  double porosity;
  Int3 size;
  double spacing_m;
  std::size_t cells;
  Axis axis;
  std::optional<Tube> tube;
  std::array<double, 2> span_m;  // that the porosity and the gradient refer to
  std::vector<std::string> notes;

  [[nodiscard]] DarcyForchheimer ergun_law() const { return ergun(porosity, diameter_m); }
  [[nodiscard]] DarcyForchheimer kozeny_carman_law() const { return kozeny_carman(porosity, diameter_m); }
};

// The gradient on the way to a point.
struct BedMoment {
  double velocity_m_s;
  std::int64_t steps;
  double gradient_pa_m;
};

struct BedRecord : RunFacts {
  BedFacts bed;
  BedFluid fluid;
  Status status = Status::converged;
  std::string failure;
  std::vector<BedPoint> points;
  std::vector<std::string> field_files;  // one for each point, or none
  std::optional<DarcyForchheimer> fit;
  std::vector<double> ring_radii_m;  // these two in a tube
  std::vector<double> ring_porosities;
  std::vector<TracerRecord> tracers;  // each has its point's number as its label
  std::vector<BedMoment> history;
  RunPictures pictures;

  [[nodiscard]] double reynolds(const BedPoint& point) const {
    return fluid.reynolds(point.velocity_m_s, bed.diameter_m);
  }
  [[nodiscard]] double apparent_permeability_m2(const BedPoint& point) const {
    return fluid.viscosity_pa_s * point.velocity_m_s / point.gradient_pa_m;
  }
  // The largest relative difference between a point and the fit.
  [[nodiscard]] double misfit(const DarcyForchheimer& law) const;
};

constexpr const char* state_name(BedState state) {
  return std::array{"steady", "averaged", "not_converged"}[static_cast<std::size_t>(state)];
}

// For example "averaged, ± 0.4 %".
std::string state_text(const BedPoint& point);

Sheet bed_lines(const BedFacts& bed);
Sheet result_tables(const BedRecord& run);  // empty if it has no point
std::string summary(const BedRecord& run);
std::string result_json(const BedRecord& run);
Report report_of(const BedRecord& run);

// For the report: of the bed, and of the flow at the newest point, whose cells may be empty.
void add_pictures(BedRecord& run, const FlowRegion& region);
void add_pictures(BedRecord& run, const FlowRegion& region, std::span<const FlowCell> cells);

void write_curve(const std::filesystem::path& file, const BedRecord& run);
void write_radial_profiles(const std::filesystem::path& file, const BedRecord& run);
std::vector<Plot> curve_plots(const BedRecord& run);  // none if it has no point
std::string curve_svg(const BedRecord& run);

}  // namespace pumice
