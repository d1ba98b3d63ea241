// Mends a surface into closed shells, and finds which of them bound fluid and which bound bodies within it.
#pragma once

#include <string>

#include "geometry/surfaces/outline.hpp"

namespace pumice {

// A loop of free edges in the user's surface.
struct Gap {
  Loop rim;
  std::vector<std::uint32_t> lid;  // the triangles that were added to close it, which run the way the rim does
  std::uint32_t shell;
};

struct Shell {
  double area = 0;
  double volume = 0;
  bool is_body = false;  // within another shell

  [[nodiscard]] double hydraulic_diameter() const { return 4 * std::abs(volume) / area; }
};

// Every triangle's normal points out of the fluid.
struct Shells {
  Mesh mesh;  // the user's triangles in their order, then the lids
  std::size_t first_lid = 0;
  std::vector<std::uint32_t> shell_of;  // for each triangle
  std::vector<Shell> shells;
  std::vector<Gap> gaps;
  std::vector<std::string> notes;
};

// Drops repeated and collapsed triangles, and closes cracks between free edges that nearly meet.
Mesh sewn(Mesh mesh, std::vector<std::string>& notes);

// With `none`, no shell counts as lying within another.
enum class Nesting : std::uint8_t { found, none };

// Throws InputError if nothing encloses a volume, or if it is unclear what does.
Shells find_shells(const Mesh& surface, Nesting nesting = Nesting::found);

// For messages: "1 hole" or "2 holes", and "(1.5, 0, -20) mm".
std::string counted(std::size_t count, const std::string& one, const std::string& several);
std::string place_text(const Vector3& position_m);

}  // namespace pumice
