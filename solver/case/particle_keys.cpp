// The keys for a list of spheres or a surface of bodies.
#include "solver/case/flow_values.hpp"
#include "solver/case/key_list.hpp"

namespace pumice {
namespace {

using namespace value;

double coordinate_m(const Node& node, double unit_m) {
  if (node.kind != Node::Kind::scalar) throw InputError("is not a length");
  const Quantity length = parse_quantity(node.text);
  return length.unit.empty() ? length.number * unit_m : to_si(length, Dimension::length);
}

Type<std::array<double, 2>> range(const double& unit_m) {
  return {"[from, to], as numbers in the `unit` or as lengths", [&unit_m](Node& node) {
            if (node.kind != Node::Kind::list || node.items.size() != 2) throw InputError("is not a list of two");
            const std::array ends{coordinate_m(node.items[0], unit_m), coordinate_m(node.items[1], unit_m)};
            if (!(ends[0] < ends[1])) throw InputError("does not rise");
            return ends;
          }};
}

Type<std::vector<std::string>> column_names() {
  return {"a list of `x`, `y`, `z`, `radius`, `diameter`, `index` and `skip`", [](Node& node) {
            if (node.kind != Node::Kind::list || node.items.empty()) throw InputError("is not a list");
            std::vector<std::string> names;
            names.reserve(node.items.size());
            for (Node& item : node.items) names.push_back(word().parse(item));
            return names;
          }};
}

}  // namespace

Type<double> value::coordinate(const double& unit_m) {
  return {"a number in the `unit`, or a length", [&unit_m](Node& node) { return coordinate_m(node, unit_m); }};
}

Type<double> value::particle_length(const double& unit_m) {
  return {coordinate(unit_m).takes, [&unit_m](Node& node) {
            const double length_m = coordinate_m(node, unit_m);
            if (!(length_m > 0)) throw InputError("is not above 0");
            return length_m;
          }};
}

void add_particle_keys(KeyList& keys, Case& target) {
  ParticleCase& particles = target.particles;
  const double& unit_m = particles.spheres.unit_m;
  const Condition spheres{"geometry.spheres"};
  const Condition either{.path = "geometry.spheres", .or_path = "geometry.surface"};
  keys.add("geometry.spheres", particles.spheres.path, input_file(target.file.parent_path()),
           "A table of centres and sizes, or a LAMMPS or LIGGGHTS dump. See [beds](beds.md).");
  keys.add("geometry.surface", particles.surface, input_file(target.file.parent_path()),
           "Solid bodies as STL, VTP or OBJ. They may overlap.");
  keys.add("geometry.unit", particles.spheres.unit_m, unit_of(Dimension::length), "Of the file's numbers.")
      .only(either)
      .required();
  keys.add("geometry.spacing", particles.spacing_m, quantity(Dimension::length), "The edge of a cell.")
      .only(either)
      .required();
  keys.add("geometry.columns", particles.spheres.columns, column_names(), "In place of the header's names.")
      .only(spheres);
  keys.add("geometry.radius", particles.spheres.radius_m, particle_length(unit_m),
           "Of all spheres, if the list gives no sizes.")
      .only(spheres);
  keys.add("geometry.box.x", particles.box_m[kX], range(unit_m), "A box is needed, unless a dump states it.")
      .only(either);
  keys.add("geometry.box.y", particles.box_m[kY], range(unit_m), "The same along y.").only(either);
  keys.add("geometry.box.z", particles.box_m[kZ], range(unit_m), "The same along z.").only(either);
  keys.add("geometry.wrap", particles.wrap, choices<Axis>(axis_names(), true),
           "Along these axes, a particle that leaves the box comes back in. By default they are the periodic ones, "
           "unless the particles go on outside the box.")
      .only(either);
}

}  // namespace pumice
