// The representative-volume series.
#include "solver/studies/sub_volumes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <future>

#include "platform/errors.hpp"
#include "solver/checkpoint/archive.hpp"

namespace pumice {
namespace {

// Shares of the shortest edge leave little of the sample untiled. Each is about 1.4 times the next.
std::vector<int> usual_edges(const Int3& box) {
  const int shortest = std::ranges::min(box);
  std::vector<int> edges;
  if (std::ranges::max(box) >= 2 * shortest) edges.push_back(shortest);
  for (const int parts : {2, 3, 4, 6, 8, 12}) edges.push_back(shortest / parts);
  std::erase_if(edges, [](int edge) { return edge < 2 * kSmallestSubVolume; });
  return edges;
}

PoreSpace pores_of_cube(const PoreSpace& whole, const Int3& corner, int edge) {
  Mask open = cut_block(whole.mask(), corner, edge);
  std::vector<GreyPhase> grey;
  for (const auto& [voxels, porosity, permeability] : whole.grey()) {
    Mask part = cut_block(voxels, corner, edge);
    open.remove(part);
    if (part.fluid_count() > 0) grey.push_back({std::move(part), porosity, permeability});
  }
  return {std::move(open), Boundaries::sealed, Ordering::morton, std::move(grey)};
}

Spread spread_of(const std::vector<SubVolume>& cubes, std::size_t property) {
  const auto value = [=](const SubVolume& cube) { return cube.properties[property]; };
  const auto count = static_cast<double>(cubes.size());
  double sum = 0;
  for (const SubVolume& cube : cubes) sum += value(cube);
  double squares = 0;
  for (const SubVolume& cube : cubes) squares += std::pow(value(cube) - sum / count, 2);
  const auto [least, most] = std::ranges::minmax_element(cubes, {}, value);
  return {sum / count, count > 1 ? std::sqrt(squares / (count - 1)) : NAN, value(*least), value(*most)};
}

}  // namespace

std::vector<Blocks> plan_sub_volumes(const Int3& box, const SubVolumeOptions& options) {
  if (!options.wanted) return {};
  std::vector<int> edges = options.edges.empty() ? usual_edges(box) : options.edges;
  if (edges.empty()) {
    throw InputError(fmt::format("the sample of {} voxels is too small to choose sizes from. Give `sizes`, from {} up.",
                                 fmt::join(box, " x "), kSmallestSubVolume));
  }
  std::ranges::sort(edges);
  if (edges.back() > std::ranges::min(box)) {
    throw InputError(fmt::format("a cube of {} voxels does not fit in the sample of {}. Give sizes up to {}.",
                                 edges.back(), fmt::join(box, " x "), std::ranges::min(box)));
  }
  std::vector<Blocks> plan;
  plan.reserve(edges.size());
  for (const int edge : edges) plan.push_back(spread_blocks(box, edge, options.count));
  return plan;
}

SubVolume sub_volume_of(double porosity, const PermeabilityResult& result) {
  SubVolume cube{{porosity}, std::ranges::all_of(result.axes, &AxisResult::converged)};
  for (const AxisResult& along : result.axes) cube.properties.push_back(along.permeability_voxel2);
  return cube;
}

SubVolumeSeries judge_series(std::vector<SubVolumeSize> sizes, double scatter) {
  SubVolumeSeries series{std::move(sizes), scatter};
  for (std::size_t i = 0; i < series.sizes.size(); ++i) {
    SubVolumeSize& size = series.sizes[i];
    series.not_converged += std::ranges::count(size.each, false, &SubVolume::converged);
    series.representative.resize(size.each.front().properties.size());
    for (std::optional<std::size_t>& first : series.representative) {
      const Spread& spread = size.spreads.emplace_back(spread_of(size.each, size.spreads.size()));
      // Cubes that overlap, or are few, cannot show that a size is large enough, but they can show that it is not.
      if (size.each.size() > 1 && !(spread.scatter() < scatter)) {
        first.reset();
      } else if (!first && size.can_be_judged()) {
        first = i;
      }
    }
  }
  return series;
}

SubVolumeSeries measure_sub_volumes(Backend& backend, const PoreSpace& whole, const std::vector<Blocks>& plan,
                                    PermeabilityOptions options, double scatter,
                                    const std::function<void(std::size_t, std::size_t)>& on_progress,
                                    Checkpoints* checkpoints) {
  options.formation_factor = options.describe_pores = false;
  std::vector<SubVolumeSize> sizes;
  double solve_seconds = 0;
  std::vector<std::vector<SubVolume>> solved(plan.size());
  const Kept kept(checkpoints, "sub-volumes", [&](Archive& archive) { archive(solved); });
  for (const Blocks& blocks : plan) {
    // The next cube's pores are sorted and connected while this one is solved, unless that involves other processes.
    const auto prepare = [&](std::size_t cube) {
      return std::async(team::size() == 1 ? std::launch::async : std::launch::deferred,
                        [&, cube] { return pores_of_cube(whole, blocks.corners[cube], blocks.edge); });
    };
    std::vector<SubVolume>& each = solved.at(sizes.size());
    PermeabilityObserver observer{.checkpoints = checkpoints};
    if (on_progress) observer.on_progress = [&](const Progress&) { on_progress(sizes.size(), each.size()); };
    for (std::future<PoreSpace> next; each.size() < blocks.corners.size();) {
      if (!next.valid()) next = prepare(each.size());
      const PoreSpace pores = next.get();
      if (each.size() + 1 < blocks.corners.size()) next = prepare(each.size() + 1);
      const PermeabilityResult result = measure_permeability(backend, pores, options, observer);
      each.push_back(sub_volume_of(pores.pore_volume() / std::pow(blocks.edge, 3), result));
      solve_seconds += result.solve_seconds;
    }
    sizes.push_back({blocks, each});
  }
  SubVolumeSeries series = judge_series(std::move(sizes), scatter);
  series.solve_seconds = solve_seconds;
  return series;
}

}  // namespace pumice
