// Values on the points of a triangle mesh, and series of files, written for ParaView.
#pragma once

#include <filesystem>
#include <span>
#include <string>

#include "geometry/surfaces/mesh.hpp"

namespace pumice {

// Component k of point i is values[i * stride + k].
struct PointArray {
  std::string name;
  const float* values;
  int components = 1;
  std::size_t stride = 1;
};

// A .vtp, which appears whole or not at all. Throws ResourceError.
void write_surface(const std::filesystem::path& file, const Mesh& mesh, std::span<const PointArray> arrays);

// The text of a .pvd, from each file's time and its path from there.
std::string series_index(std::span<const std::pair<double, std::string>> files);

}  // namespace pumice
