// The permeability study: creeping flow through a sample, and the rest of a core laboratory's sheet.
// Lengths here are in voxels. The caller scales them by the voxel size.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "backends/device.hpp"
#include "geometry/pore_space.hpp"
#include "platform/si.hpp"
#include "solver/checkpoint/checkpoints.hpp"
#include "solver/steady/diffusion.hpp"
#include "solver/steady/flow_field.hpp"
#include "solver/steady/options.hpp"
#include "solver/steady/resolution.hpp"

namespace pumice {

struct PermeabilityOptions {
  std::vector<Axis> axes{kX, kY, kZ};
  double tolerance = 1e-3;  // on the relative iteration error
  bool formation_factor = false;
  SolverOptions solver{};
  CutLinkFinder true_walls{};  // without it the walls are the voxels' faces
  bool describe_pores = true;  // by their surface and throats, which in a small box takes longer than the flow
  std::shared_ptr<const Mask> outside{};  // the voxels around a plug, which count in no area or volume
};

// With no path along the axis the permeability is 0, `cells` is 0, and everything optional is absent.
struct AxisResult {
  Axis axis = kX;
  double permeability_voxel2 = 0;
  bool converged = true;
  std::optional<double> iteration_error;  // relative; absent if the run stopped too early to tell
  std::int64_t steps = 0;
  std::size_t cells = 0;                       // the cells that were stepped
  Precision precision = Precision::float32;    // float64 where float32 could not reach the tolerance
  std::optional<double> relaxation_time;       // the last one used
  std::optional<double> hydraulic_tortuosity;  // mean speed / mean velocity along the axis
  std::optional<Resolution> resolution;
  std::optional<FieldErrors> field_errors;  // if fields were asked for
  std::optional<Diffusion> diffusion;       // if the formation factor was asked for
};

struct PermeabilityTensor {
  using Matrix = std::array<std::array<double, 3>, 3>;
  Matrix voxel2;                           // [i][j]: flow along i for a pressure gradient along j; symmetric
  std::array<double, 3> principal_voxel2;  // largest first
  Matrix principal_axes;                   // [n] is the unit vector of principal value n
};

struct PermeabilityResult {
  std::vector<AxisResult> axes;              // in the order asked for
  std::optional<PermeabilityTensor> tensor;  // for periodic boundaries with all three axes
  double specific_surface_per_voxel = 0;     // wall area / the sample's volume
  double setup_seconds = 0;
  double solve_seconds = 0;  // neither counts the time spent in `on_field`
  std::size_t peak_device_bytes = 0;

  void keep(auto& archive) { archive(axes, tensor, specific_surface_per_voxel, peak_device_bytes); }
};

struct Progress {
  Axis axis;
  std::int64_t steps;
  double permeability_voxel2;
  std::optional<double> error;  // what the stop rule holds against the tolerance; absent in the first 40 steps
};

struct PermeabilityObserver {
  // Called after every pair of steps. It may throw to stop the study.
  std::function<void(const Progress&)> on_progress{};
  // If set, the fields are converged to the tolerance too, and handed over once for each axis that has a path.
  std::function<void(Axis, const Cells&, const FlowField&)> on_field{};
  // Before on_field, the fields of the last so many pairs of steps, which are taken once the flow has converged and as
  // far as the step limit allows.
  int frames = 0;
  std::function<void(const FlowField&)> on_frame{};
  Checkpoints* checkpoints = nullptr;
};

// Throws InputError for a periodic box with no solid or for options that contradict each other, ResourceError before
// it allocates if the sample does not fit, and UnstableError.
PermeabilityResult measure_permeability(Backend& backend, const PoreSpace& pores, const PermeabilityOptions& options,
                                        const PermeabilityObserver& observer = {});

struct MemoryEstimate {
  std::size_t device_bytes;  // 0 where the device is the host
  std::size_t host_bytes;
};

// What measure_permeability will take in each process.
MemoryEstimate estimate_memory(const DeviceInfo& device, const PoreSpace& pores, const PermeabilityOptions& options,
                               bool with_fields);

}  // namespace pumice
