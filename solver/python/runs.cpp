// Runs, sweeps and checks a case without the GIL, and hands its fields to NumPy.
#include <nanobind/stl/array.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <sstream>

#include "solver/output/manifest.hpp"
#include "solver/output/vtk/field_store.hpp"
#include "solver/python/arrays.hpp"
#include "solver/python/watch.hpp"
#include "solver/sweep/sweep.hpp"

namespace pumice::python {
namespace {

using Texts = std::vector<std::string>;

// Each array owns its values, so one that is kept does not hold the rest.
nb::dict numpy_arrays(std::vector<StoredArray>& arrays) {
  nb::dict named;
  for (StoredArray& array : arrays) {
    const auto hand_over = [&]<class Real>(HostArray<Real>& values) {
      const std::size_t components = array.components;
      std::vector shape{values.size() / components};
      if (components > 1) shape.push_back(components);
      const auto owner = std::make_shared<HostArray<Real>>(std::move(values));
      return to_numpy(owner->data(), sizeof(Real) == sizeof(float) ? ElementType::float32 : ElementType::float64, shape,
                      owner);
    };
    named[array.name.c_str()] = std::visit(hand_over, array.values);
  }
  return named;
}

nb::dict volumes_of(FieldStore& store) {
  nb::dict volumes;
  for (StoredVolume& volume : store.volumes) {
    const std::array<double, 3>& origin_m = volume.placement.origin_m;
    volumes[volume.name.c_str()] =
        nb::make_tuple(numpy_arrays(volume.arrays),
                       to_numpy(volume.voxels->data(), ElementType::int64, {volume.voxels->size()}, volume.voxels),
                       volume.box, volume.placement.voxel_size_m, origin_m);
  }
  return volumes;
}

nb::dict surfaces_of(FieldStore& store) {
  nb::dict surfaces;
  for (StoredSurface& surface : store.surfaces) {
    const Mesh& mesh = *surface.mesh;
    surfaces[surface.name.c_str()] =
        nb::make_tuple(numpy_arrays(surface.arrays),
                       to_numpy(mesh.points.data(), ElementType::float64, {mesh.points.size(), 3}, surface.mesh),
                       to_numpy(mesh.triangles.data(), ElementType::uint32, {mesh.triangles.size(), 3}, surface.mesh));
  }
  return surfaces;
}

nb::tuple run_held(const HeldCase& held, const Device& device, const std::filesystem::path& folder, bool overwrite,
                   bool resume, bool is_kept, nb::handle progress) {
  Case input = read_case(held.source);
  FieldStore store(!is_kept);
  input.field_target.store = &store;
  Watch watch(progress);
  const RunOutcome outcome = [&] {
    const nb::gil_scoped_release released;
    if (!is_kept) return run_case(input, device.backend, {folder}, watch.observer());
    const OutputOptions output{folder, overwrite, resume ? Resuming::now : Resuming::later};
    return run_case(input, device.backend, output, watch.patient_observer());
  }();
  watch.throw_waiting();
  nb::list files;
  for (const WrittenFile& file : read_manifest(folder)) files.append(to_str(file.name));
  return nb::make_tuple(to_str(outcome.summary), files, volumes_of(store), surfaces_of(store),
                        input.geometry.image.order == IndexOrder::xyz);
}

// Returns the path of the table.
std::filesystem::path sweep_case(const std::filesystem::path& file, const Texts& settings, const Texts& variations,
                                 const Texts& pairs, const std::optional<std::filesystem::path>& folder, bool overwrite,
                                 std::optional<int> jobs, const Device& device, nb::handle progress) {
  const SweepOptions options{.case_file = file,
                             .settings = settings,
                             .variations = variations,
                             .pairs = pairs,
                             .output = {folder.value_or(""), overwrite},
                             .jobs = jobs};
  Watch watch(progress);
  const nb::gil_scoped_release released;
  return run_sweep(options, device.backend, watch.observer()).folder / kSweepTableName;
}

nb::str check_held(const HeldCase& held, const Device& device) {
  std::ostringstream sheet;
  try {
    const nb::gil_scoped_release released;
    check_case(read_case(held.source), device.backend, sheet);
  } catch (const InputError& error) {
    // What was found so far, such as a surface's openings, is what mends the case.
    throw InputError(error.what() + (sheet.view().empty() ? "" : "\n\n" + sheet.str()));
  }
  return to_str(sheet.str());
}

}  // namespace

void bind_runs(nb::module_& module) {
  const nb::arg any;
  const auto or_none = nb::arg().none();
  module.def("run", run_held, any, any, any, any, any, any, or_none);
  module.def("sweep", sweep_case, any, any, any, any, or_none, any, or_none, any, or_none);
  module.def("check", check_held);
}

}  // namespace pumice::python
