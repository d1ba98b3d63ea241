// The cells of a flow, and where each of their links meets a wall or an opening.
#pragma once

#include <string>
#include <vector>

#include "geometry/face_links.hpp"
#include "geometry/opening.hpp"
#include "geometry/pore_space.hpp"
#include "geometry/surfaces/mesh.hpp"

namespace pumice {

// A link that does not reach another cell.
struct CutLink {
  CellIndex cell;
  CellIndex behind;  // the cell that is linked against `direction`, or kNoCell
  float distance;    // from the cell's centre to the boundary, as a share of the link: 0 to 1
  std::uint8_t direction;
  bool is_opening;
  std::uint16_t part;  // which opening, or which wall
};

struct RegionOpening {
  Opening section;     // at the user's own surface
  double extension_m;  // its links lie this much further out
};

// Every cell connects to an opening, unless there is none. Every opening has links.
struct FlowRegion {
  Placement placement;
  Mask mask;          // holds exactly the cells
  FlowDomain domain;  // its `paths` are the parts that do not touch each other
  Periodic periodic;
  HostArray<CutLink> links;  // all of the own cells, sorted by cell and direction
  std::vector<RegionOpening> openings;
  // Such as "surface", "cylinder" or "y+". The walls of the extensions are the last, "extensions", if there are any.
  std::vector<std::string> walls;
  Mesh surface;  // the user's own walls, refined if they were coarse; normals point out of the fluid
  std::vector<std::string> notes;

  [[nodiscard]] const Cells& cells() const { return domain.cells; }
};

}  // namespace pumice
