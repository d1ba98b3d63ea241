// Lists of spheres, as DEM programs and spreadsheets save them.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "geometry/sphere.hpp"

namespace pumice {

struct SphereFile {
  std::filesystem::path path;
  double unit_m = 1;
  std::vector<std::string> columns{};  // in place of the header's names
  std::optional<double> radius_m{};    // of all, for a list that gives no sizes
};

// In metres.
struct SphereList {
  std::vector<Sphere> spheres;
  std::optional<std::array<Vector3, 2>> box{};  // the corners, where the file states them
  bool is_unwrapped = false;                    // the centres have moved on through the box's periodic faces
};

// A table, or the last frame of a LAMMPS or LIGGGHTS dump. Throws InputError, which names the line.
SphereList read_spheres(const SphereFile& file);

}  // namespace pumice
