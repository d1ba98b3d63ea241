// From a flow case and its geometry to what the solver takes.
#include "solver/run/flow/prepare.hpp"

#include <fmt/format.h>

#include "solver/run/flow/conditions.hpp"
#include "solver/sampling/stencils.hpp"

namespace pumice {
namespace {

// Everything that needs no lattice comes first, so that a mistake in a table is told at once.
RegionOptions choose_openings(const Case& input, const CaseGeometry& geometry, FlowSetup& setup,
                              std::vector<OpeningFacts>& closed) {
  RegionOptions options{geometry.spacing_m, input.flow.cumulant ? kD3Q27 : kD3Q19, input.ordering};
  const std::vector<std::vector<std::size_t>> matches = match_openings(input, geometry);
  for (std::size_t i = 0; i < matches.size(); ++i) {
    const CaseOpening& opening = input.flow.openings[i];
    Opening joint{};
    for (const std::size_t found : matches[i]) {
      const Opening& section = geometry.flow.openings[found].section;
      joint.area_m2 += section.area_m2;
      if (opening.closed) closed.push_back({opening.name, section, "closed"});
    }
    if (opening.closed) continue;
    OpeningChoice& choice = options.openings.emplace_back(OpeningChoice{opening.name, matches[i]});
    if (const auto& extension = opening.extension) {
      choice.extension_m = extension->length * (extension->in_diameters ? joint.diameter_m() : 1);
    }
    setup.openings.push_back(condition_of(input, opening, joint.area_m2));
  }
  return options;
}

std::string region_key(const Case& input, const RegionOptions& options) {
  std::string key = cache_key(input, {"geometry", "solver.ordering"}) + std::to_string(options.directions);
  for (const auto& [name, found, extension_m] : options.openings) {
    key += fmt::format("\n{}\n{}: {}", name, fmt::join(found, " "), extension_m.value_or(-1));
  }
  return key;
}

void check_probes(const Case& input, const PreparedFlow& flow) {
  const std::vector<u8> is_found = point_stencils(flow.region, flow.setup.probes_m).found_rows();
  for (std::size_t i = 0; i < is_found.size(); ++i) {
    if (is_found[i] != 0) continue;
    throw InputError(input.where("probes." + input.flow.probes[i].name) +
                     " lies outside the fluid. Check the point and its unit.");
  }
}

void check_frame_count(const Case& input, const PreparedFlow& flow) {
  constexpr double kMostFrames = 100'000;
  const auto& interval_s = flow.setup.frame_interval_s;
  if (!interval_s) return;
  const FlowPlan& plan = flow.facts.plan;
  if (*interval_s < 2 * plan.time_step_s) {
    throw InputError(fmt::format("{} is shorter than two time steps, which are {:.3g} s. Raise it.",
                                 input.where("output.every"), 2 * plan.time_step_s));
  }
  if (std::max(flow.setup.stop.time_s, plan.period_s.value_or(0)) > kMostFrames * *interval_s) {
    throw InputError(
        fmt::format("{} would give more than {} frames. Raise it.", input.where("output.every"), kMostFrames));
  }
}

// A body's diameter, or the pipe's, or the main opening's, or else the narrowest extent between walls.
double length_scale_m(const Case& input, const CaseGeometry& geometry, const Opening* main) {
  const FlowCase& flow = input.flow;
  for (const double diameter_m : {flow.cylinder.diameter_m, flow.sphere.diameter_m, flow.pipe.diameter_m}) {
    if (diameter_m > 0) return diameter_m;
  }
  if (main != nullptr && flow.shape != FlowShape::box) return main->diameter_m();
  const Vector3 extent_m = geometry.flow.high_m - geometry.flow.low_m;
  return extent_m[std::ranges::min(kAxes, {},
                                   [&](Axis axis) { return std::pair(geometry.flow.periodic[axis], extent_m[axis]); })];
}

SimilarityScales scales_of(const Case& input, const CaseGeometry& geometry, const PreparedFlow& flow) {
  SimilarityScales scales{.peak_speed_m_s = flow.facts.plan.expected_peak_speed_m_s};
  // The main opening has the largest inflow, or with none the largest area.
  const Opening* main = nullptr;
  std::pair<double, double> largest{};
  for (std::size_t i = 0; i < flow.setup.openings.size(); ++i) {
    const Opening& section = flow.region.openings[i].section;
    const auto* inflow = std::get_if<Inflow>(&flow.setup.openings[i]);
    const std::pair size(inflow != nullptr ? inflow->flow.peak() : 0, section.area_m2);
    if (size <= largest) continue;
    largest = size;
    main = &section;
    if (inflow == nullptr) continue;
    scales.mean_speed_m_s = std::abs(inflow->flow.mean()) / section.area_m2;
    scales.peak_speed_m_s = inflow->flow.peak() / section.area_m2;
  }
  scales.length_m = length_scale_m(input, geometry, main);
  // At the shear rate on a pipe's wall.
  scales.viscosity_m2_s =
      viscosity_pa_s(flow.setup.rheology, 8 * scales.peak_speed_m_s / scales.length_m) / flow.setup.density_kg_m3;
  return scales;
}

}  // namespace

PreparedFlow prepare_flow(const Case& input, const CaseGeometry& geometry, GeometryCache* cache) {
  FlowSetup setup = setup_of(input, geometry);
  std::vector<OpeningFacts> closed;
  const RegionOptions options = choose_openings(input, geometry, setup, closed);
  const auto kept = GeometryCache::keep(cache, region_key(input, options), [&] {
    return input.at_key("geometry", [&] { return discretise(geometry.flow, options); });
  });
  PreparedFlow flow{kept, *kept, std::move(setup), {}, std::move(closed)};
  const FlowRegion& region = flow.region;
  flow.setup.moving_walls = moving_walls(input, geometry, region);
  check_probes(input, flow);

  FlowFacts& facts = flow.facts;
  facts.name = geometry.name;
  facts.unit = geometry.unit;
  facts.size = region.mask.size();
  facts.spacing_m = region.placement.voxel_size_m;
  facts.cells = region.cells().total_count();
  for (std::size_t i = 0; const auto& [section, extension_m] : region.openings) {
    facts.openings.push_back({options.openings[i].name, section, describe(flow.setup.openings[i]), extension_m});
    ++i;
  }
  facts.walls = region.walls;
  for (const CaseProbe& probe : input.flow.probes) facts.probes.push_back(probe.name);
  facts.notes = region.notes;
  facts.plan = input.at_key("", [&] { return plan_flow(region, flow.setup); });
  facts.scales = scales_of(input, geometry, flow);
  check_frame_count(input, flow);
  return flow;
}

}  // namespace pumice
