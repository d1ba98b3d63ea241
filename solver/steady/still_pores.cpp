// Walks from pore to pore through the faces of the box, to give each the level of its neighbours.
#include "solver/steady/still_pores.hpp"

#include <algorithm>
#include <optional>

#include "geometry/adjacency.hpp"
#include "geometry/face_links.hpp"
#include "platform/sorting.hpp"

namespace pumice {
namespace {

// The least step in permeability that sets tight voxels apart. Open fluid counts as 1 voxel squared.
constexpr double kLeastContrast = 30;

// The level of part `to` lies `rise` above that of part `from`.
struct Step {
  u32 from;
  u32 to;
  int rise;
  auto operator<=>(const Step&) const = default;
};

// The last part, which has no pieces, stands for the low end face.
std::vector<Step> steps_between(const Labels& parts, std::span<const IrregularLink> links, Axis axis, int length) {
  std::vector<Step> steps;
  for (const auto& [ends, negate] : links) {
    if (is_diagonal(ends[0].direction)) continue;
    const int ahead = kSteps[ends[0].direction][axis];
    const Step step{parts.of_node[ends[0].piece], negate ? static_cast<u32>(parts.count) : parts.of_node[ends[1].piece],
                    -length * (negate ? std::max(ahead, 0) : ahead)};
    steps.insert(steps.end(), {step, {step.to, step.from, -step.rise}});
  }
  sort_without_repeats(steps);
  steps = team::joined(steps);
  std::ranges::sort(steps);
  return steps;
}

// For each piece. Absent if there are no pores, or if any carries flow.
std::optional<std::vector<double>> still_levels(const Cells& cells, std::span<const IrregularLink> links, Axis axis) {
  if (cells.total_count() == 0) return {};
  const Labels parts = joined_across_parts(connected_pieces(cells), cells.piece_halo());
  const std::vector<Step> steps = steps_between(parts, links, axis, cells.box()[axis]);
  const auto end_face = static_cast<u32>(parts.count);
  std::vector<std::optional<i64>> level(end_face + 1);
  std::vector<u32> pore(level.size());  // named by the part that its walk began in
  std::vector<u32> pending;
  for (u32 start = end_face + 1; start-- > 0;) {
    if (level[start]) continue;
    level[start] = 0;
    for (pending.push_back(start); !pending.empty();) {
      const u32 from = pending.back();
      pending.pop_back();
      pore[from] = start;
      for (const Step& step : std::ranges::equal_range(steps, from, {}, &Step::from)) {
        const i64 reached = level[from].value() + step.rise;
        if (level[step.to].value_or(reached) != reached) return {};
        if (!std::exchange(level[step.to], reached)) pending.push_back(step.to);
      }
    }
  }

  const std::span pieces = cells.pieces();
  std::vector<double> levels(pieces.size());
  std::vector<i64> heights(level.size());
  std::vector<i64> counts(level.size());
  for (std::size_t p = 0; p < pieces.size(); ++p) {
    const u32 part = parts.of_node[p];
    heights[pore[part]] += pieces[p].origin[axis] + kBrickEdge / 2 - level[part].value();
    ++counts[pore[part]];
  }
  for (auto* sums : {&heights, &counts}) team::combine(*sums, team::Combine::sum);
  for (std::size_t p = 0; p < pieces.size(); ++p) {
    const u32 part = parts.of_node[p];
    const i64 middle = pore[part] == end_face ? 0 : heights[pore[part]] / counts[pore[part]];
    levels[p] = static_cast<double>(level[part].value() + middle);
  }
  return levels;
}

}  // namespace

StillPores::StillPores(const PoreSpace& pores, Axis axis) : axis_(axis) {
  std::vector<const GreyPhase*> phases;
  for (const GreyPhase& phase : pores.grey()) phases.push_back(&phase);
  std::ranges::sort(phases, {}, &GreyPhase::permeability_voxel2);
  // Take away the tightest voxels until the rest carries no flow.
  Mask loose = pores.mask();
  for (std::size_t i = 0; i < phases.size() && empty(); ++i) {
    loose.remove(phases[i]->voxels);
    const double next = i + 1 < phases.size() ? phases[i + 1]->permeability_voxel2 : 1;
    if (next < kLeastContrast * phases[i]->permeability_voxel2) continue;
    const Cells& cells = cells_.emplace(loose, pores.cells().parts(), pores.cells().linking());
    levels_ = still_levels(
        cells, pores.boundaries() == Boundaries::periodic ? periodic_links(cells) : pressure_links(cells, axis), axis);
  }
}

}  // namespace pumice
