// A region's cut links, sorted and weighted for the lattice.
#include "solver/flow/flow_boundary.hpp"

#include <algorithm>
#include <numeric>

#include "geometry/adjacency.hpp"
#include "platform/threads.hpp"

namespace pumice {
namespace {

// Linear interpolation: Bouzidi, Firdaouss and Lallemand (2001), Phys. Fluids 13, 3452. Its shares are never negative.
LinkShares shares_at(double distance) {
  const auto fixed = [](double share) { return static_cast<short>(std::lround(share * int{kWholeShare})); };
  return distance < 0.5 ? LinkShares{fixed(1 - 2 * distance), 0} : LinkShares{0, fixed(1 - 0.5 / distance)};
}

bool wraps(const FlowRegion& region, const CutLink& link) {
  if (region.periodic == Periodic{} || link.behind == kNoCell) return false;
  const Int3 behind = neighbour_of(region.cells().voxel_at(link.cell), link.direction, -1);
  return wrapped(behind, region.cells().box()) != behind;
}

// The cells that have a wall on both sides along an axis. Interpolation from such a cell can feed a flow along the gap,
// which a small viscosity does not damp.
std::vector<u8> cells_in_narrow_gaps(const FlowRegion& region) {
  std::vector<u8> is_in_gap(region.cells().held_count());
  const CutLink* last = nullptr;
  for (const CutLink& link : region.links) {
    if (link.behind != kNoCell || link.is_opening || is_diagonal(link.direction)) continue;
    if (last != nullptr && last->cell == link.cell && last->direction == opposite(link.direction)) {
      is_in_gap[link.cell] = 1;
    }
    last = &link;
  }
  region.cells().cell_halo().refresh(is_in_gap);
  return is_in_gap;
}

}  // namespace

FlowBoundary::FlowBoundary(const FlowRegion& region, const FlowSetup& setup)
    : region_link(region.links.size()), of_opening(region.openings.size()), of_moving_wall(setup.moving_walls.size()) {
  Range at_rest;
  std::vector<Range*> of_wall(region.walls.size(), &at_rest);
  for (std::size_t i = 0; i < of_moving_wall.size(); ++i) of_wall[setup.moving_walls[i].wall] = &of_moving_wall[i];
  const auto range_of = [&](const CutLink& link) -> Range& {
    if (link.is_opening) return of_opening[link.part];
    if (of_wall[link.part] != &at_rest || of_moving_wall.empty()) return *of_wall[link.part];
    // A link through the edge of a sliding face moves with it, at half its speed.
    for (const CutLink& beside : std::ranges::equal_range(region.links, link.cell, {}, &CutLink::cell)) {
      const bool is_part = !is_diagonal(beside.direction) &&
                           dot(to_vector(kSteps[beside.direction]), to_vector(kSteps[link.direction])) > 0;
      if (is_part && !beside.is_opening && beside.distance == link.distance && of_wall[beside.part] != &at_rest)
        return *of_wall[beside.part];
    }
    return at_rest;
  };
  for (const CutLink& link : region.links) ++range_of(link).count;

  std::size_t next = 0;
  const auto place = [&](Range& range, std::vector<std::size_t>& runs) {
    runs.push_back(range.count);
    range.first = next;
    next += std::exchange(range.count, 0);
  };
  for (const bool inlets : {false, true}) {
    lattice.outlets = next;
    for (std::size_t i = 0; i < of_opening.size(); ++i) {
      if (std::holds_alternative<Inflow>(setup.openings[i]) == inlets)
        place(of_opening[i], inlets ? lattice.runs.inlets : lattice.runs.outlets);
    }
  }
  lattice.openings = next;
  for (Range& range : of_moving_wall) place(range, lattice.runs.moving);
  lattice.driven = next;
  place(at_rest, lattice.runs.resting);
  for (std::uint32_t i = 0; i < region.links.size(); ++i) {
    Range& range = range_of(region.links[i]);
    region_link[range.first + range.count++] = i;
  }

  lattice.links.resize(region_link.size());
  points_m.resize(lattice.driven);
  const std::vector<u8> is_in_gap = cells_in_narrow_gaps(region);
  parallel_for(region_link.size(), 8192, [&](std::size_t i) {
    const CutLink& link = region.links[region_link[i]];
    // Openings bounce back half-way, so that an inlet lets in exactly the sum of its sources.
    const bool is_plain =
        link.is_opening || link.behind == kNoCell || is_in_gap[link.cell] + is_in_gap[link.behind] > 0;
    lattice.links[i] =
        is_plain ? BoundaryLink{link.cell, kNoCell, {}, link.direction, false}
                 : BoundaryLink{link.cell, link.behind, shares_at(link.distance), link.direction, wraps(region, link)};
    if (i >= lattice.driven) return;
    const Vector3 step = (is_plain ? 0.5 : link.distance) * to_vector(neighbour_of({}, link.direction));
    points_m[i] = region.placement.position_m(to_vector(region.cells().voxel_at(link.cell)) + step);
  });
  for (const BoundaryLink& link : std::span(lattice.links).first(lattice.outlets)) {
    if (lattice.watched.empty() || lattice.watched.back() != link.cell) lattice.watched.push_back(link.cell);
  }
}

}  // namespace pumice
