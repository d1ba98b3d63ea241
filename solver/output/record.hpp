// What a run found out: all that result.json and the summary tell.
#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "solver/studies/permeability.hpp"

namespace pumice {

inline constexpr double kMillidarcyM2 = 9.869233e-16;

// What is known of a sample before any flow is solved.
struct SampleFacts {
  struct Along {
    Axis axis;
    double connected_porosity;
    std::size_t paths;
    std::optional<double> face_mismatch;  // for periodic boundaries
  };

  std::string name;
  Int3 size;
  double voxel_size_m;
  Boundaries boundaries;
  double porosity;
  std::vector<Along> axes;         // those asked for, in that order
  std::vector<std::string> notes;  // whole sentences, such as why an axis has no flow

  [[nodiscard]] double m2(double voxel2) const { return voxel2 * voxel_size_m * voxel_size_m; }
  [[nodiscard]] double millidarcy(double voxel2) const { return m2(voxel2) / kMillidarcyM2; }
};

struct Seconds {
  double read = 0;
  double setup = 0;
  double solve = 0;
  double write = 0;
  double total = 0;
};

struct FieldFile {
  Axis axis;
  std::string name;
};

struct RunRecord {
  SampleFacts sample;
  DeviceInfo device;
  PermeabilityOptions options;
  PermeabilityResult result;
  std::vector<FieldFile> field_files;
  double viscosity_pa_s;  // the fields are scaled to these two
  double pressure_gradient_pa_m;
  Seconds seconds;
  std::size_t peak_host_bytes;
  std::filesystem::path folder;
  std::optional<std::filesystem::path> earlier_folder;  // where an earlier run's results went

  [[nodiscard]] bool converged() const;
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

// For example "19.6 %", for 0.196 and three significant digits.
std::string percent(double share, int digits = 3);

// In fixed notation with so many significant digits, unless it is very large or small.
std::string rounded(double value, int digits);

}  // namespace pumice
