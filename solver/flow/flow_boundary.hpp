// A region's cut links, sorted and weighted for the lattice.
#pragma once

#include "backends/lattice.hpp"
#include "solver/flow/setup.hpp"

namespace pumice {

struct FlowBoundary {
  struct Range {
    std::size_t first = 0;
    std::size_t count = 0;
  };

  FlowBoundary(const FlowRegion& region, const FlowSetup& setup);

  Boundary lattice;                      // outlets, then inlets, moving walls and walls at rest
  HostArray<std::uint32_t> region_link;  // for each of the lattice's links
  std::vector<Range> of_opening;
  std::vector<Range> of_moving_wall;
  // For each driven link: where it meets a wall, or half-way along it at an opening.
  std::vector<Vector3> points_m;

  [[nodiscard]] std::span<const Vector3> points_of(const Range& range) const {
    return std::span(points_m).subspan(range.first, range.count);
  }
};

}  // namespace pumice
