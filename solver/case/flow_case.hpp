// What a flow case asks for, in SI units, before its geometry has been read.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "geometry/regions/flow_geometry.hpp"
#include "solver/case/units.hpp"
#include "solver/studies/flow.hpp"

namespace pumice {

// In metres, or in voxels of the whole image.
struct Point {
  Vector3 coordinates{};
  bool in_voxels = false;
};

struct ExtensionLength {
  double length = 0;  // in metres, or in diameters of the opening
  bool in_diameters = false;
};

struct CaseWaveform {
  std::filesystem::path path;  // empty if there is none
  WaveformOptions options;
};

enum class OpeningKind : std::uint8_t { flow, velocity, pressure, split, windkessel, closed };

struct CaseOpening {
  std::string name;
  std::optional<Point> near;
  std::optional<BoxFace> face;
  OpeningKind kind{};
  double value = 0;  // the mean flow, velocity or pressure, or the share of a split
  Windkessel windkessel{};
  bool closed = false;
  CaseWaveform waveform;
  std::optional<TableUnit> waveform_unit;
  ProfileKind profile{};
  std::optional<ExtensionLength> extension;

  [[nodiscard]] bool is_inflow() const { return kind == OpeningKind::flow || kind == OpeningKind::velocity; }
};

struct CaseWall {
  std::string name;
  Vector3 velocity{};
  Vector3 angular_velocity{};
  Point centre;
};

struct CaseProbe {
  std::string name;
  Point point;
};

enum class FlowShape : std::uint8_t { pipe, box };
enum class ViscosityModel : std::uint8_t { carreau_yasuda, casson, power_law };

// Each model uses some of the members.
struct CaseViscosity {
  std::optional<ViscosityModel> model;
  double constant = 0;  // with no model, or Casson's at high shear
  CarreauYasuda carreau_yasuda{};
  double yield_stress = 0;
  double consistency = 0;
  std::optional<double> n;
  std::optional<double> min;
  std::optional<double> max;
};

struct FlowCase {
  std::filesystem::path surface;
  std::optional<double> unit_m;
  double spacing_m = 0;
  std::optional<FlowShape> shape;
  PipeShape pipe{};
  Vector3 box_m{};
  RoundBody cylinder{};  // these two are there if their diameter is above 0
  RoundBody sphere{};
  std::vector<Axis> periodic;

  CaseViscosity viscosity;
  std::vector<CaseOpening> openings;
  std::vector<CaseWall> walls;
  std::vector<CaseProbe> probes;
  CaseWaveform body_force_waveform;
  std::optional<double> taylor_green_m_s;
  std::optional<std::pair<Until, double>> until;
  std::optional<double> means_from_s;
  bool cumulant = false;
  bool has_subgrid = false;

  FlowSetup setup;  // but for what needs the geometry or a table
};

}  // namespace pumice
