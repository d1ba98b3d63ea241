// The keys of grey voxels, and the keys that they rule out.
#include <fmt/core.h>

#include <charconv>

#include "solver/case/key_list.hpp"

namespace pumice {
namespace {

// In square metres it can lie far below the range of other quantities.
value::Type<double> permeability() {
  const value::Type<double> any = value::signed_quantity(Dimension::permeability);
  return {any.takes, [any](Node& node) {
            const double area_m2 = any.parse(node);
            if (area_m2 <= 0) throw InputError("is not above 0");
            return area_m2;
          }};
}

}  // namespace

void add_grey_keys(KeyList& keys, Geometry& geometry) {
  keys.add_named("geometry.grey", geometry.grey, [&](const std::string& path, GreyLabel& label) {
    keys.add(path + ".porosity", label.porosity, value::fraction(),
             "NAME is a label of the image whose pores are not resolved, even if `fluid_value` has it too. This is "
             "their share of its volume. See [grey voxels](grey-voxels.md).")
        .only({"geometry.image"})
        .required();
    keys.add(path + ".permeability", label.permeability_m2, permeability(), "That of a body made of the label alone.")
        .only({"geometry.image"})
        .required();
  });
}

void complete_grey_labels(Case& read) {
  std::vector<GreyLabel>& labels = read.geometry.grey;
  if (labels.empty()) return;
  const std::string section = read.where("geometry.grey");
  if (!read.geometry.is_image()) throw InputError(section + " only applies with `image`. Remove it.");
  if (labels.size() > kMaxGreyPhases) throw InputError(fmt::format("{} may hold {} labels.", section, kMaxGreyPhases));
  for (GreyLabel& label : labels) {
    const char* const end = std::to_address(label.name.end());
    const std::string place = read.where("geometry.grey." + label.name);
    if (std::from_chars(label.name.data(), end, label.value) != std::from_chars_result{end, {}}) {
      throw InputError(place + " is not a label. Name it by the whole number that the image stores, such as `2`.");
    }
    if (&*std::ranges::find(labels, label.value, &GreyLabel::value) != &label) {
      throw InputError(fmt::format("{} gives label {} a second time. Remove one.", place, label.value));
    }
  }

  const auto refuse = [&](bool wanted, const char* path, const char* cure) {
    if (wanted) throw InputError(fmt::format("{} does not go with geometry.grey. {}", read.where(path), cure));
  };
  const SolverOptions& solver = read.permeability.solver;
  refuse(read.permeability.formation_factor, "permeability.formation_factor",
         "A porosity and a permeability do not say how well a grey voxel conducts. Remove one of the two.");
  refuse(read.tracer.is_wanted(), "tracer",
         "A porosity and a permeability do not say how a solute diffuses in a grey voxel. Remove one of the two.");
  refuse(read.geometry.median, "geometry.median", "A median of labels depends on their order. Remove it.");
  refuse(solver.collision == RelaxationModel::bgk, "solver.collision", "Leave it at trt.");
  refuse(solver.precision == Precision::float16, "solver.precision", "Use float32 or float64.");
  refuse(!solver.accelerate, "solver.accelerate", "Plain steps would take too long. Leave it true.");
}

}  // namespace pumice
