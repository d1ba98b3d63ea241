// A commented bed case, filled in from a list of spheres or a surface.
#include "solver/run/bed/new_case.hpp"

#include <fmt/format.h>

#include "geometry/regions/bed.hpp"
#include "solver/case/yaml.hpp"
#include "solver/run/flow/new_case.hpp"

namespace pumice {
namespace {

constexpr double kCellsAcross = 20;

constexpr const char* kToFillIn = R"(  unit: mm    # FILL IN
  spacing: 0.05 mm    # FILL IN: a twentieth of a particle's diameter
  box: {x: [0, 4], y: [0, 4], z: [0, 4]}    # FILL IN: it is periodic
)";

constexpr const char* kRest = R"(  # tube: {diameter: 10 mm, entry: 2 mm, exit: 5 mm}    # in place of the box
fluid:    # CONFIRM: water at 20 C
  density: 998 kg/m3
  viscosity: 1.0 mPa s
bed:
  reynolds: [0.1, 1, 10, 30]    # or velocities: [1 mm/s, 10 mm/s]
  axis: z
output:
  fields: [velocity, pressure]    # [] writes none
)";

// Lengths are the file's own numbers. Without a box of its own it gets a cube from the middle of the particles.
std::string size_lines(const Particles& particles, const std::optional<Corners>& own_box,
                       const NewCaseOptions& options) {
  const auto [low, high] = bounds_m(particles);
  const double diameter = bed_in_box(particles, {{low, high}}, 1e-9 * length(high - low)).sauter_diameter_m;
  const std::string unit = options.unit.value_or(likely_unit(2 * diameter));
  metres_in(unit);
  const double digit = std::pow(10, std::floor(std::log10(diameter / kCellsAcross)) - 1);
  double spacing = std::round(diameter / kCellsAcross / digit) * digit;
  std::string box = "  # The periodic box is the dump's own.\n";
  if (own_box) {
    const double edge = std::ranges::min((*own_box)[1] - (*own_box)[0]);
    spacing = edge / std::max(1.0, std::round(edge / spacing));
  } else {
    // The cube fits into a ball of many particles, and holds a few whole.
    const auto [shortest, longest] = std::ranges::minmax(high - low);
    const double half = std::ceil((shortest > 8 * diameter ? 0.28 * shortest : 0.55 * longest) / spacing) * spacing;
    const auto range = [&](Axis axis) {
      const double middle = std::round((low[axis] + high[axis]) / 2 / spacing) * spacing;
      return fmt::format("{}: [{:.10g}, {:.10g}]", axis_name(axis), middle - half, middle + half);
    };
    box = fmt::format("  box: {{{}, {}, {}}}    # CONFIRM: a cube about the middle. Give a periodic bed its own box.\n",
                      range(kX), range(kY), range(kZ));
  }
  return fmt::format(
      "  # {} particles, {:.4g} across, reach from ({:.4g}) to ({:.4g}).\n  unit: {}{}\n"
      "  spacing: {:.10g} {}    # a first look; refine it until the result stops changing\n{}",
      particles.spheres.size() + particles.bodies.size(), diameter, fmt::join(low, ", "), fmt::join(high, ", "), unit,
      options.unit ? "" : "    # CONFIRM: a guess from that size. If it is wrong, run this again with --unit.", spacing,
      unit, box);
}

std::string sphere_lines(const NewCaseOptions& options) {
  std::string cause;
  for (const std::optional<double> radius : {std::optional<double>(), std::optional(1.0)}) {
    SphereList list;
    try {
      list = read_spheres({.path = options.geometry, .radius_m = radius});
    } catch (const InputError& error) {
      if (!radius) cause = error.what();
      continue;
    }
    return (radius ? "  radius: 1    # FILL IN: the list gives no sizes, and the lines below take this one\n" : "") +
           size_lines({list.spheres}, list.box, options);
  }
  std::ranges::replace(cause, '\n', ' ');
  return "  # columns: [x, y, z, radius]    # FILL IN: " + cause + '\n' + kToFillIn;
}

std::string geometry_lines(const NewCaseOptions& options) {
  if (options.geometry.empty()) {
    return std::string("  spheres: pack.csv    # FILL IN: x, y, z and radius; or `surface: bodies.stl`\n") + kToFillIn;
  }
  const std::string file = yaml_scalar(std::filesystem::absolute(options.geometry)) + '\n';
  if (!is_surface(options.geometry)) return "  spheres: " + file + sphere_lines(options);
  return "  surface: " + file + size_lines(bodies_of(read_mesh(options.geometry, 1)), {}, options);
}

}  // namespace

std::string new_bed_case(const NewCaseOptions& options) {
  return "study: bed\ngeometry:\n" + geometry_lines(options) + kRest;
}

}  // namespace pumice
