// Weights that turn values on the cells into values elsewhere: on a wall, at a probe, or over a section.
#pragma once

#include <span>

#include "geometry/regions/flow_region.hpp"

namespace pumice {

// Row i is the sum of weight * value[cell] over terms[first[i]] to before terms[first[i + 1]]. Its weights add up to 1,
// unless no cell is near enough and it is empty. Of several processes each has some of the terms, which may be ghosts.
struct Stencils {
  struct Term {
    CellIndex cell;
    float weight;
  };

  HostArray<std::uint32_t> first{0};
  HostArray<Term> terms;

  [[nodiscard]] std::size_t size() const { return first.size() - 1; }

  // 1 for each row that any process has terms of.
  [[nodiscard]] std::vector<u8> found_rows() const;
};

// Extrapolates to each point of the region's surface, from the fluid on its own side. Like those below, it is a
// weighted least-squares fit, which leaves out any term that the cells cannot determine.
Stencils wall_stencils(const FlowRegion& region);

// Interpolates at each point, which may lie on a wall, and is exact for a quadratic field. The row of a point that is
// more than about a cell outside the fluid is empty.
Stencils point_stencils(const FlowRegion& region, std::span<const Vector3> points_m);

// The mean over the area of each opening's section, exact for a linear field.
Stencils section_stencils(const FlowRegion& region);

}  // namespace pumice
