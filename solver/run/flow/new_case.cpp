// A commented flow case that names the openings of a surface.
#include "solver/run/flow/new_case.hpp"

#include <fmt/format.h>

#include "solver/case/flow_values.hpp"
#include "solver/case/yaml.hpp"
#include "solver/run/flow/geometry.hpp"
#include "solver/run/image_sample.hpp"

namespace pumice {
namespace {

constexpr const char* kBlood = R"(fluid:
  density: 1060 kg/m3
  viscosity: 3.5 mPa s    # or {model: carreau-yasuda}
openings:
)";

constexpr const char* kRest = R"(  # An inflow can pulse:  waveform: flow.csv
  # An outlet can take    split: 30 %    or    closed: true
  #   or    windkessel: {proximal: 1 mmHg s/mL, capacitance: 0.05 mL/mmHg, distal: 20 mmHg s/mL}
output:
  fields: [velocity, pressure, wall_shear_stress]    # also vorticity, q_criterion, shear_rate
  # every: 20 ms    # a series over time
)";

// 25 cells across the largest opening and 10 across the smallest, but no more than about three million in all.
double first_spacing(const FlowGeometry& flow) {
  const double wanted =
      std::min(flow.openings.front().section.diameter_m() / 25, flow.openings.back().section.diameter_m() / 10);
  return std::max(wanted, std::cbrt(flow.volume_m3 / 3e6));
}

// The surface is read with a unit of 1, so that all its lengths are the file's own numbers.
std::string surface_lines(const NewCaseOptions& options) {
  CaseGeometry geometry{.name = "", .flow = flow_geometry(find_lumen(read_mesh(options.geometry, 1)))};
  const FlowGeometry& flow = geometry.flow;
  if (flow.openings.empty()) {
    throw InputError(options.geometry.string() + ": no opening was found. Cut the vessel's ends flat, open or capped.");
  }
  const double inlet = flow.openings.front().section.diameter_m();
  const std::string unit = options.unit.value_or(likely_unit(inlet));
  // For a Reynolds number of 100 in blood.
  const double flow_ml_s = 1e6 * 100 * 3.5e-3 / 1060 * std::numbers::pi / 4 * inlet * metres_in(unit);
  std::string lines = fmt::format(
      "  surface: {}\n"
      "  # In the file's numbers it is {:.4g}, and its largest opening is {:.3g} wide.\n"
      "  unit: {}{}\n"
      "  spacing: {:.2g} {}    # a first look; refine it until the result stops changing\n{}",
      yaml_scalar(std::filesystem::absolute(options.geometry)), fmt::join(flow.high_m - flow.low_m, " x "), inlet, unit,
      options.unit ? "" : "    # CONFIRM: a guess from that size. If it is wrong, run this again with --unit.",
      first_spacing(flow), unit, kBlood);
  lines +=
      fmt::format("  inlet: {{{}, flow: {:.2g} mL/s}}    # CONFIRM: the largest opening, at a Reynolds number of 100\n",
                  geometry.key_for(0), flow_ml_s);
  for (std::size_t i = 1; i < flow.openings.size(); ++i) {
    lines += fmt::format("  outlet_{}: {{{}, pressure: 0 Pa}}    # {:.3g} {} wide\n", i, geometry.key_for(i),
                         flow.openings[i].section.diameter_m(), unit);
  }
  return lines;
}

std::string geometry_and_openings(const NewCaseOptions& options) {
  if (is_surface(options.geometry)) return surface_lines(options);
  if (options.unit) throw InputError("--unit is for a surface: an .stl, .vtp or .obj file. Leave it out.");
  if (!options.geometry.empty()) {
    return new_image_lines(options.geometry) + kBlood +
           "  # inlet: {face: z-, flow: 1 mL/s}    # FILL IN: `pumice check` lists the openings that it finds\n"
           "  # outlet: {face: z+, pressure: 0 Pa}\n";
  }
  return fmt::format(
      "  generate: {{shape: pipe, diameter: 4 mm, length: 20 mm}}    # `pumice new flow FILE` starts from a surface\n"
      "  spacing: 0.2 mm\n{}"
      "  inlet: {{face: x-, flow: 1 mL/s}}\n"
      "  outlet: {{face: x+, pressure: 0 Pa}}\n",
      kBlood);
}

}  // namespace

bool is_surface(const std::filesystem::path& file) {
  std::string name = file.filename();
  for (char& letter : name) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return std::ranges::any_of(std::array{".stl", ".vtp", ".obj"}, [&](const std::string& ending) {
    return name.ends_with(ending) || name.find(ending + '.') != std::string::npos;
  });
}

std::string likely_unit(double diameter) {
  if (diameter < 0.1) return "m";
  if (diameter < 1) return "cm";
  return diameter < 100 ? "mm" : "um";
}

double metres_in(const std::string& unit) {
  const value::Type<double> type = value::unit_of(Dimension::length);
  try {
    Node typed{Node::Kind::scalar, unit};
    return type.parse(typed);
  } catch (const InputError&) {
    throw InputError(fmt::format("--unit {}: it takes {}.", unit, type.takes));
  }
}

std::string new_flow_case(const NewCaseOptions& options) {
  return "study: flow\ngeometry:\n" + geometry_and_openings(options) + kRest;
}

}  // namespace pumice
