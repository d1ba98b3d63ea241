// The keys of a bed case.
#include "solver/case/flow_values.hpp"
#include "solver/case/key_list.hpp"

namespace pumice {
namespace {

using namespace value;

constexpr std::size_t kMostVelocities = 200;

// In rising order.
Type<std::vector<double>> one_or_more(const Type<double>& each) {
  return {each.takes + ", or a list of such", [each](Node& node) {
            std::vector<double> values;
            if (node.kind != Node::Kind::list) values.push_back(each.parse(node));
            for (Node& item : node.items) values.push_back(each.parse(item));
            std::ranges::sort(values);
            if (values.empty()) throw InputError("is empty");
            if (values.size() > kMostVelocities)
              throw InputError("has more than " + std::to_string(kMostVelocities) + " values");
            if (std::ranges::adjacent_find(values) != values.end()) throw InputError("has a value twice");
            return values;
          }};
}

Type<Vector3> position(const double& unit_m) {
  return {"[x, y, z], as numbers in the `unit` or as lengths", [each = coordinate(unit_m)](Node& node) {
            if (node.kind != Node::Kind::list || node.items.size() != 3) throw InputError("is not a list of three");
            return Vector3{{each.parse(node.items[kX]), each.parse(node.items[kY]), each.parse(node.items[kZ])}};
          }};
}

void add_tube_keys(KeyList& keys, BedTube& tube, const double& unit_m) {
  const Type<double> length = particle_length(unit_m);
  keys.add("geometry.tube.diameter", tube.diameter_m, length,
           "With a tube, a `box` only picks the particles whose middles lie in it. Without one, the box is periodic.")
      .only({"geometry.tube"})
      .required();
  keys.add("geometry.tube.centre", tube.centre_m, position(unit_m),
           "A point on its axis. By default the middle of the particles.");
  keys.add("geometry.tube.entry", tube.entry_m, length, "Empty tube before the bed. By default 2 particle diameters.");
  keys.add("geometry.tube.exit", tube.exit_m, length, "Empty tube behind the bed. By default 5 particle diameters.");
}

}  // namespace

void add_bed_keys(KeyList& keys, Case& target) {
  BedCase& bed = target.bed;
  BedOptions& options = bed.options;
  add_particle_keys(keys, target);
  add_tube_keys(keys, bed.tube, target.particles.spheres.unit_m);
  keys.add("fluid.density", options.fluid.density_kg_m3, quantity(Dimension::density), "Water has about 998 kg/m3.")
      .required();
  keys.add("fluid.viscosity", options.fluid.viscosity_pa_s, quantity(Dimension::viscosity), "Dynamic.").required();
  keys.add("bed.velocities", options.velocities_m_s, one_or_more(quantity(Dimension::velocity)),
           "Superficial: the flow over the whole cross-section. They are solved from the slowest up.");
  keys.add("bed.reynolds", bed.reynolds, one_or_more(number(1e-9, 1e6)),
           "In place of `velocities`: density × superficial velocity × Sauter diameter / viscosity.");
  keys.add("bed.axis", bed.tube.axis, choice<Axis>(axis_names()), "The fluid flows along it, and so does a tube.")
      .otherwise("z");
  keys.add("bed.tolerance", options.tolerance, tolerance(),
           "A gradient that varies by less over the later half of its run is steady.")
      .otherwise("0.1 %");
  keys.add("bed.confidence", options.confidence, tolerance(),
           "Any other is averaged until its 95% confidence interval is within this much either way.")
      .otherwise("0.5 %");
  add_flow_precision_key(keys, options.precision);
  add_lattice_speed_key(keys, options.peak_lattice_speed);
  keys.add("solver.max_steps", options.max_steps, integer(2, 1'000'000'000'000'000),
           "For each velocity. One that reaches it is marked as not converged.")
      .otherwise("2000000");
  add_ordering_key(keys, target);
  keys.add("output.fields", target.fields, choices<Field>({"velocity", "pressure"}, true),
           "Written for each velocity, for ParaView; means over time if it is unsteady. `[]` writes none.")
      .otherwise("[velocity, pressure]");
  add_layout_key(keys, target);
  add_tracer_keys(keys, target.tracer);
}

void complete_bed_case(Case& read) {
  if (read.bed.reynolds.empty() == read.bed.options.velocities_m_s.empty()) {
    throw InputError(read.where("bed") +
                     " needs either `velocities` or `reynolds`, such as `velocities: [1 mm/s, 10 mm/s]`.");
  }
  if (read.bed.tube.diameter_m == 0) refuse_tracer_feed(read, "put the bed in a `tube`");
  if (read.bed.tube.diameter_m > 0 && read.particles.wrap) {
    throw InputError(read.where("geometry.wrap") + ": nothing wraps in a tube. Remove it.");
  }
}

}  // namespace pumice
