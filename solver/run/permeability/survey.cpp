// What can be told of a sample before any flow is solved.
#include "solver/run/permeability/survey.hpp"

#include <fmt/core.h>

#include "solver/output/sheet.hpp"

namespace pumice {
namespace {

std::string why_no_path(const PoreSpace& pores, Axis axis) {
  if (pores.fluid_count() == 0) return "the sample is all solid";
  for (const int layer : {0, pores.mask().size()[axis] - 1}) {
    if (!has_pores(pores.mask(), axis, layer)) {
      return fmt::format("the end face at {} = {} is all solid", axis_name(axis), layer);
    }
  }
  return pores.boundaries() == Boundaries::periodic ? "no pores connect once around the periodic box"
                                                    : "no pores connect the two end faces";
}

// The two faces of a periodic medium are neighbouring slices, and differ as any such pair does. Faces that do not
// match differ about as much as slices that have nothing in common, whose share is the solid fraction.
bool faces_differ(double mismatch, double porosity) { return mismatch > 0.5 * (1 - porosity); }

}  // namespace

SampleFacts survey(std::string name, const PoreSpace& pores, double voxel_size_m, const std::vector<Axis>& axes,
                   std::size_t sample_voxels) {
  const Int3& size = pores.mask().size();
  const auto share = [&](double volume) { return volume / static_cast<double>(sample_voxels); };
  SampleFacts facts{std::move(name), size, voxel_size_m, pores.boundaries(), share(pores.pore_volume()), {}, {}};
  std::array<std::optional<double>, 3> mismatch{};
  for (const Axis axis : kAxes) {
    if (facts.boundaries != Boundaries::periodic) break;
    mismatch[axis] = face_mismatch(pores.mask(), axis);
    if (!faces_differ(*mismatch[axis], share(static_cast<double>(pores.fluid_count())))) continue;
    // Slanted pores step aside from any slice to the next.
    if (*mismatch[axis] <= 1.5 * slice_mismatch(pores.mask(), axis, 0, std::min(1, size[axis] - 1))) continue;
    facts.notes.push_back(
        fmt::format("The two {} faces do not match: {} of their pores meet solid when the box is wrapped, which "
                    "lowers the permeability. `boundaries: sealed` suits a scan.",
                    axis_name(axis), percent(*mismatch[axis])));
  }
  for (const Axis axis : axes) {
    facts.axes.push_back({axis, share(pores.connected_volume(axis)), pores.path_count(axis), mismatch[axis]});
    if (pores.connected_count(axis) > 0) continue;
    facts.notes.push_back(
        fmt::format("No path along {}, so the permeability is 0: {}.", axis_name(axis), why_no_path(pores, axis)));
  }
  return facts;
}

}  // namespace pumice
