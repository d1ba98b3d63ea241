// What a permeability run found out: all that result.json, the summary and the report tell.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "solver/output/report/picture.hpp"
#include "solver/output/run_facts.hpp"
#include "solver/output/tracer/record.hpp"
#include "solver/studies/sub_volumes.hpp"

namespace pumice {

// What is known of a sample before any flow is solved.
struct SampleFacts {
  struct Along {
    Axis axis;
    double connected_porosity;
    std::size_t paths;
    std::optional<double> face_mismatch;  // for periodic boundaries
  };

  struct Grey {
    std::int64_t label;
    double volume_share;
    double porosity;
    double permeability_m2;
  };

  std::string name;
  Int3 size;
  double voxel_size_m;
  Boundaries boundaries;
  double porosity;
  std::vector<Along> axes;               // those asked for, in that order
  std::vector<std::string> notes;        // whole sentences, such as why an axis has no flow
  std::vector<Grey> grey{};              // the porosities include their pores
  std::optional<double> plug_area_m2{};  // of its section

  [[nodiscard]] double m2(double voxel2) const { return voxel2 * voxel_size_m * voxel_size_m; }
  [[nodiscard]] double millidarcy(double voxel2) const { return m2(voxel2) / kMillidarcyM2; }
};

struct FieldFile {
  Axis axis;
  std::string name;

  void keep(auto& archive) { archive(axis, name); }
};

struct PermeabilityRecord : RunFacts {
  SampleFacts sample;
  PermeabilityOptions options;
  PermeabilityResult result;
  SubVolumeSeries series;  // it has no sizes if none was asked for
  SubVolume whole;         // the last row of a series
  std::vector<FieldFile> field_files;
  std::vector<TracerRecord> tracers;
  std::vector<Progress> history;
  RunPictures pictures;
  double viscosity_pa_s;  // the fields are scaled to these two
  double pressure_gradient_pa_m;

  [[nodiscard]] bool converged() const;
  [[nodiscard]] Status status() const {
    return converged() && series.not_converged == 0 && std::ranges::all_of(tracers, &TracerRecord::converged)
               ? Status::converged
               : Status::not_converged;
  }
  [[nodiscard]] bool has_moved_walls() const {
    return options.solver.collision == RelaxationModel::bgk && options.solver.relaxation_time;
  }
  [[nodiscard]] bool approximate() const { return options.solver.precision == Precision::float16 || has_moved_walls(); }
  [[nodiscard]] double specific_surface_per_m() const {
    return result.specific_surface_per_voxel / sample.voxel_size_m;
  }

  // The sample's notes, and what a reader must know about the result.
  [[nodiscard]] std::vector<std::string> notes() const;
};

}  // namespace pumice
