// A case: what the user asks for, read strictly.
#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "geometry/padding.hpp"
#include "geometry/plug.hpp"
#include "geometry/readers/image.hpp"
#include "geometry/shapes.hpp"
#include "platform/errors.hpp"
#include "solver/case/bed_case.hpp"
#include "solver/case/flow_case.hpp"
#include "solver/case/particle_case.hpp"
#include "solver/case/tracer_case.hpp"
#include "solver/case/tree.hpp"
#include "solver/output/vtk/fields.hpp"
#include "solver/post/options.hpp"
#include "solver/studies/sub_volumes.hpp"

namespace pumice {

enum class Study : std::uint8_t { permeability, flow, bed };
std::vector<std::string> study_names();
Study study_named(const std::string& name);

enum class WallModel : std::uint8_t { automatic, exact, voxels };
enum class Shape : std::uint8_t { sphere_array, random_pack, pipe, slit };
enum class Field : std::uint8_t { velocity, pressure, vorticity, q_criterion, shear_rate, wall_shear_stress };

// Lengths are in voxels. Each shape uses some of the members.
struct GeneratedShape {
  Shape shape{};
  Int3 size{};
  SphereLattice lattice{};
  double solid_fraction = 0;
  double porosity = 0;
  std::uint64_t seed = 0;
  double diameter = 0;
  double width = 0;
  Axis axis{};  // along a pipe, or across a slit
};

// A label of an image whose pores are not resolved.
struct GreyLabel {
  std::string name;  // as it was typed
  std::int64_t value = 0;
  double porosity = 0;
  double permeability_m2 = 0;
};

// Either an image or a generated shape.
struct Geometry {
  ImageFile image;
  std::optional<FluidValue> fluid_value;
  std::vector<GreyLabel> grey;
  Crop crop;
  Plug plug;
  bool median = false;
  Padding padding;
  GeneratedShape generated;
  std::optional<double> voxel_size_m;                  // the shortest edge
  std::optional<std::array<double, 3>> voxel_edges_m;  // if all three are given

  [[nodiscard]] bool is_image() const { return !image.path.empty(); }
};

// The members take their defaults from the keys.
struct Case {
  std::filesystem::path file;
  Study study{};
  Geometry geometry;
  ParticleCase particles;
  double viscosity_pa_s = 0;
  Boundaries boundaries{};
  WallModel walls{};  // not `automatic` once the case is read
  Ordering ordering{};
  PermeabilityOptions permeability;
  SubVolumeOptions sub_volumes;
  double pressure_gradient_pa_m = 0;
  std::vector<Field> fields;
  FieldTarget field_target;
  FieldSteps field_steps;
  double checkpoint_interval_s = 0;
  FlowCase flow;
  TracerCase tracer;
  BedCase bed;

  Node resolved;  // every key that applies, with its default filled in

  // The start of a message about a key or section: "rock.yaml, line 4: geometry.crop". With no path, the file.
  [[nodiscard]] std::string where(std::string_view path) const;

  // Readers and generators know no case, so their messages get the place from here.
  template <class Step>
  auto at_key(std::string_view path, const Step& step) const {
    try {
      return step();
    } catch (const InputError& error) {
      throw InputError(where(path) + ": " + error.what());
    }
  }

  // A case that repeats this one from any folder.
  [[nodiscard]] std::string resolved_yaml() const;
};

// Each setting reads "key.path=value", and replaces what the file says. Throws InputError.
Case read_case(const std::filesystem::path& file, std::span<const std::string> settings = {});

// A new value for a key or section. One of the kind `nothing` takes it away.
struct Setting {
  std::string path;
  Node value;
};

// A case that a program has read or put together. Paths are relative to `file`, which need not exist.
struct CaseSource {
  std::filesystem::path file;
  Node written{};
  std::vector<Setting> settings{};
  const ArrayView* image = nullptr;  // if given, `geometry.image` only names it. It must outlive the case.
};

Case read_case(const CaseSource& source);

}  // namespace pumice
