// What holds for every region, and the sums over its links that geometry predicts.
#pragma once

#include <doctest/doctest.h>

#include <algorithm>

#include "geometry/adjacency.hpp"
#include "geometry/regions/flow_geometry.hpp"
#include "platform/errors.hpp"

namespace pumice::test {

using std::numbers::pi;

inline Vector3 step_of(const CutLink& link) { return to_vector(neighbour_of({}, link.direction)); }

inline Vector3 end_m(const FlowRegion& region, const CutLink& link) {
  return region.placement.position_m(to_vector(region.cells().voxel_at(link.cell)) + link.distance * step_of(link));
}

inline double volume_m3(const FlowRegion& region) {
  return static_cast<double>(region.cells().count()) * std::pow(region.placement.voxel_size_m, 3);
}

// A flat boundary of area A cuts A n.c links along c, so 6 sum(w c) over its links is A n.
inline Vector3 area_vector_m2(const FlowRegion& region, bool is_opening, int part) {
  Vector3 sum{};
  for (const CutLink& link : region.links) {
    if (link.is_opening != is_opening || link.part != part) continue;
    sum += weight_in(region.cells().linking().directions, link.direction) * step_of(link);
  }
  return 6 * std::pow(region.placement.voxel_size_m, 2) * sum;
}

// At the rim, some of the lines through an opening start outside the fluid. They make a strip under a quarter of a cell
// wide.
inline void check_opening_areas(const FlowRegion& region) {
  for (int o = 0; const RegionOpening& opening : region.openings) {
    const Vector3 error = area_vector_m2(region, true, o++) - opening.section.area_m2 * opening.section.normal;
    CHECK(length(error) < pi * opening.section.diameter_m() * region.placement.voxel_size_m / 4);
  }
}

inline double area_m2(const Mesh& mesh) {
  double area = 0;
  for (const Triangle& triangle : mesh.triangles) area += length(mesh.area_vector(triangle));
  return area;
}

// By the divergence theorem, so it is positive if the normals point outward.
inline double enclosed_m3(const Mesh& mesh) {
  double volume = 0;
  for (const Triangle& t : mesh.triangles) volume += dot(mesh.points[t[0]], mesh.area_vector(t)) / 3;
  return volume;
}

inline doctest::Approx within(double share, double value) { return doctest::Approx(value).epsilon(share).scale(0); }

// Each found opening, on its own and in order.
inline RegionOptions all_open(const FlowGeometry& geometry, double spacing_m, int directions = kD3Q19) {
  RegionOptions options{spacing_m, directions};
  for (std::size_t o = 0; o < geometry.openings.size(); ++o) options.openings.push_back({std::to_string(o), {o}});
  return options;
}

// Each link of each cell is either linked at both ends, or else listed once and in order.
inline void check_links(const FlowRegion& region) {
  const Cells& cells = region.cells();
  const auto linked_cell = [&](const Int3& voxel, int q) {
    if (!is_linked(cells, voxel, q, region.periodic)) return kNoCell;
    return cells.cell_at(periodic_neighbour(voxel, q, cells.box(), region.periodic));
  };
  REQUIRE(region.mask.fluid_count() == cells.count());
  REQUIRE(region.domain.paths.of_node.size() == cells.pieces().size());
  int faults = 0;
  auto link = region.links.begin();
  for (const Piece& piece : cells.pieces()) {
    for_each_cell(piece, [&](CellIndex cell, const Int3& voxel) {
      for (int q = 1; q < cells.linking().directions; ++q) {
        bool holds = false;
        if (linked_cell(voxel, q) != kNoCell) {
          holds = linked_cell(periodic_neighbour(voxel, q, cells.box(), region.periodic), opposite(q)) == cell;
        } else if (link != region.links.end()) {
          holds = link->cell == cell && link->direction == q && link->behind == linked_cell(voxel, opposite(q)) &&
                  link->distance >= 0 && link->distance <= 1 &&
                  link->part < (link->is_opening ? region.openings.size() : region.walls.size());
          ++link;
        }
        faults += holds ? 0 : 1;
      }
    });
  }
  CHECK(faults == 0);
  CHECK(link == region.links.end());
}

// The largest distance, in cells, of a link's end from where gap_m(position, link) is 0. Left out are the diagonal
// links between two cells that end half-way for want of a path through faces.
template <class Gap>
double worst_gap(const FlowRegion& region, const Gap& gap_m) {
  REQUIRE(!region.links.empty());
  double worst_m = 0;
  for (const CutLink& link : region.links) {
    const Int3 ahead = neighbour_of(region.cells().voxel_at(link.cell), link.direction);
    if (link.distance == 0.5 && is_diagonal(link.direction) && region.cells().contains(ahead)) continue;
    worst_m = std::max(worst_m, std::abs(gap_m(end_m(region, link), link)));
  }
  return worst_m / region.placement.voxel_size_m;
}

}  // namespace pumice::test

#define CHECK_REFUSED(expression, words) CHECK_THROWS_WITH_AS(expression, doctest::Contains(words), InputError)
