// STL, OBJ and VTP.
#include <algorithm>

#include "geometry/surfaces/mesh.hpp"
#include "tests/fuzz/input.hpp"

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace pumice;
  return fuzz::with_file(data, size, [](const std::filesystem::path& path) {
    const Mesh mesh = read_mesh(path, 1e-3);
    for (const Triangle& triangle : mesh.triangles) fuzz::require(std::ranges::max(triangle) < mesh.points.size());
    for (const Vector3& point : mesh.points) fuzz::require(std::isfinite(length(point)));
  });
}
