// Weights that turn values on the cells into values elsewhere: on a wall, at a probe, or over a section.
#pragma once

#include <span>

#include "geometry/regions/flow_region.hpp"

namespace pumice {

// Row i is the sum of weight * value[cell] over terms[first[i]] to before terms[first[i + 1]]. Its weights add up to 1,
// unless no cell is near enough and it is empty.
struct Stencils {
  struct Term {
    CellIndex cell;
    float weight;
  };

  HostArray<std::uint32_t> first{0};
  HostArray<Term> terms;

  [[nodiscard]] std::size_t size() const { return first.size() - 1; }
};

// Extrapolates to each point of the region's surface, from the fluid on its own side.
Stencils wall_stencils(const FlowRegion& region);

// Interpolates at each point, which may lie on a wall.
Stencils point_stencils(const FlowRegion& region, std::span<const Vector3> points_m);

// The mean over the area of each opening's section.
Stencils section_stencils(const FlowRegion& region);

}  // namespace pumice
