// The keys of a cylindrical plug, and the keys that it rules out.
#include <fmt/core.h>

#include "solver/case/key_list.hpp"

namespace pumice {
namespace {

// The size of a voxel may still be in the file.
value::Type<Plug::Diameter> plug_diameter() {
  static constexpr std::optional<double> kOneMetre = 1;
  const value::Type<double> length = value::length_in_voxels(kOneMetre);
  return {length.takes, [length](Node& node) {
            const double number = length.parse(node);
            return Plug::Diameter{number, parse_quantity(node.text).unit.starts_with("voxel")};
          }};
}

value::Type<std::array<double, 2>> plug_centre() {
  return {"two numbers in voxels, such as `[x, y]` for a plug along z", [](Node& node) {
            if (node.kind != Node::Kind::list || node.items.size() != 2)
              throw InputError("is not a list of two numbers");
            const value::Type<double> place = value::number(0, kMaxBoxEdge);
            return std::array{place.parse(node.items[0]), place.parse(node.items[1])};
          }};
}

}  // namespace

void add_plug_keys(KeyList& keys, Plug& plug) {
  const Condition image{"geometry.image"};
  keys.add("geometry.plug.axis", plug.axis, value::choice<Axis>(value::axis_names()),
           "The sample is a cylinder along it. All outside is sealed off, and porosity and area are the plug's own.")
      .only(image)
      .required({"geometry.plug"});
  keys.add("geometry.plug.diameter", plug.diameter, plug_diameter(), "Without it, the largest that the crop holds.")
      .only(image);
  keys.add("geometry.plug.centre", plug.centre, plug_centre(),
           "From the corner of the whole image. Without it, the middle of the crop.")
      .only(image);
}

void complete_plug(Case& read) {
  if (!read.geometry.plug.axis) return;
  const Axis axis = *read.geometry.plug.axis;
  const auto refuse = [&](bool wanted, const char* path, const std::string& cure) {
    if (wanted) throw InputError(fmt::format("{} does not go with geometry.plug. {}", read.where(path), cure));
  };
  refuse(!read.geometry.padding.adds_nothing(), "geometry.pad", "Remove one of the two.");
  refuse(read.sub_volumes.wanted, "permeability.sub_volumes", "Crop to a box within the plug in its place.");
  refuse(read.boundaries == Boundaries::periodic, "permeability.boundaries", "A plug is `sealed`.");
  Node& axes = read.resolved.make("permeability.axes");
  refuse(!axes.origin.empty() && read.permeability.axes != std::vector{axis}, "permeability.axes",
         fmt::format("A plug has end faces only along its own axis: write [{}].", axis_name(axis)));
  read.permeability.axes = {axis};
  axes.items = {{Node::Kind::scalar, axis_name(axis)}};
}

}  // namespace pumice
