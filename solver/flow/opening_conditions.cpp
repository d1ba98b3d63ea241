#include "solver/flow/opening_conditions.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "platform/errors.hpp"

namespace pumice {
namespace {

// What the openings of one connected part of the fluid impose, as bits.
constexpr int kHasInflow = 1;
constexpr int kHasPressure = 2;
constexpr int kHasSplit = 4;

template <class Condition>
std::ptrdiff_t count_of(const FlowSetup& setup) {
  return std::ranges::count_if(setup.openings,
                               [](const auto& each) { return std::holds_alternative<Condition>(each); });
}

double sum_of_splits(const FlowSetup& setup) {
  double sum = 0;
  for (const OpeningCondition& condition : setup.openings) {
    if (const auto* split = std::get_if<FlowSplit>(&condition)) sum += split->share;
  }
  return sum;
}

}  // namespace

void check_openings(const FlowRegion& region, const FlowSetup& setup) {
  const bool has_pressure = count_of<PressureOutlet>(setup) + count_of<Windkessel>(setup) > 0;
  const double splits = sum_of_splits(setup);
  if (count_of<Inflow>(setup) > 0 && count_of<Inflow>(setup) == std::ssize(setup.openings)) {
    throw InputError(
        "Every opening has a `flow`, so nothing sets the pressure. Give one a `pressure`, a `split` or a "
        "`windkessel`.");
  }
  if (count_of<FlowSplit>(setup) > 0 && count_of<Inflow>(setup) == 0) {
    throw InputError("A `split` is a share of the inflow, and no opening has a `flow`. Give the inlet one.");
  }
  if (splits > 1 + 1e-6 || (count_of<FlowSplit>(setup) > 0 && !has_pressure && splits < 1 - 1e-6)) {
    throw InputError(
        fmt::format("The splits add up to {:g}. Make them add up to 1, or to less with an outlet that has a `pressure` "
                    "and takes the rest.",
                    splits));
  }
  if (region.domain.paths.count > 1 && count_of<Inflow>(setup) + count_of<FlowSplit>(setup) > 0) {
    // An imposed flow into a part that has no way out would inflate it without end.
    std::vector<int> held(region.domain.paths.count);
    for (const CutLink& link : region.links) {
      if (!link.is_opening) continue;
      const OpeningCondition& condition = setup.openings[link.part];
      const int kind = std::holds_alternative<Inflow>(condition)      ? kHasInflow
                       : std::holds_alternative<FlowSplit>(condition) ? kHasSplit
                                                                      : kHasPressure;
      held[region.domain.paths.of_node[region.cells().piece_at(region.cells().voxel_at(link.cell))]] |= kind;
    }
    team::combine(held, team::Combine::bitwise_or);
    if (std::ranges::count(held, kHasInflow) + std::ranges::count(held, kHasSplit) > 0) {
      throw InputError(
          "Part of the fluid is cut off from the outlets, or from the inlets, that its flow needs. Use a finer spacing "
          "if a narrow passage was lost, or close that opening.");
    }
  }
}

std::optional<Waveform> highest_pressure(const FlowSetup& setup) {
  std::optional<Waveform> highest;
  for (const OpeningCondition& condition : setup.openings) {
    const auto* outlet = std::get_if<PressureOutlet>(&condition);
    if (outlet != nullptr && (!highest || outlet->pressure.mean() > highest->mean())) highest = outlet->pressure;
  }
  return highest;
}

double inflow_m3_s(const FlowSetup& setup, double time_s) {
  double sum = 0;
  for (const OpeningCondition& condition : setup.openings) {
    if (const auto* inflow = std::get_if<Inflow>(&condition)) sum += inflow->flow.at(time_s);
  }
  return sum;
}

std::vector<double> expected_shares(const FlowRegion& region, const FlowSetup& setup) {
  const bool all_windkessels = count_of<PressureOutlet>(setup) == 0;
  std::vector<double> shares(setup.openings.size());
  for (std::size_t i = 0; i < shares.size(); ++i) {
    const auto* windkessel = std::get_if<Windkessel>(&setup.openings[i]);
    if (windkessel != nullptr && all_windkessels) shares[i] = 1 / (windkessel->proximal + windkessel->distal);
    if (std::holds_alternative<PressureOutlet>(setup.openings[i])) shares[i] = region.openings[i].section.area_m2;
  }
  const double sum = std::accumulate(shares.begin(), shares.end(), 0.0);
  for (std::size_t i = 0; i < shares.size(); ++i) {
    const auto* split = std::get_if<FlowSplit>(&setup.openings[i]);
    shares[i] = split != nullptr ? split->share : sum > 0 ? shares[i] / sum * (1 - sum_of_splits(setup)) : 0;
  }
  return shares;
}

}  // namespace pumice
