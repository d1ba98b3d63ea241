// From a flow case's geometry to the openings found in it, and the names that the case gives them.
#pragma once

#include "solver/case/case.hpp"
#include "solver/output/flow/record.hpp"
#include "solver/run/geometry_cache.hpp"

namespace pumice {

struct CaseGeometry {
  std::string name;
  FlowGeometry flow;
  PositionUnit unit{};
  double spacing_m = 0;
  Placement whole_image{};  // before any crop

  [[nodiscard]] Vector3 position_m(const Point& point) const {
    return point.in_voxels ? whole_image.position_m(point.coordinates) : point.coordinates;
  }

  // How a case says which found opening it means: "near: [1.6, 5.8, -30.9]" or "face: x-".
  [[nodiscard]] std::string key_for(std::size_t found) const;
};

// These throw InputError.
CaseGeometry load_geometry(const Case& input, GeometryCache* cache = nullptr);

// For each of the case's openings, the found ones that it names. Only the faces of a generated box may go unnamed.
std::vector<std::vector<std::size_t>> match_openings(const Case& input, const CaseGeometry& geometry);

}  // namespace pumice
