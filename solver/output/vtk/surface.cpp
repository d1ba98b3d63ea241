// Values on the points of a triangle mesh, and series of files, written for ParaView.
#include "solver/output/vtk/surface.hpp"

#include <fmt/core.h>

#include "solver/output/vtk/xml_file.hpp"

namespace pumice {
namespace {

// An array from value(tuple, component).
template <class T, class Value>
vtk::DataArray tuples(std::string name, std::size_t count, int width, Value value) {
  return vtk::data_array<T>(std::move(name), count, width, [=](std::size_t first, std::span<T> out) {
    for (auto next = out.begin(); next != out.end(); ++first) {
      for (int k = 0; k < width; ++k) *next++ = static_cast<T>(value(first, k));
    }
  });
}

}  // namespace

void write_surface(const std::filesystem::path& file, const Mesh& mesh, std::span<const PointArray> arrays) {
  const std::size_t points = mesh.points.size();
  const std::size_t triangles = mesh.triangles.size();
  vtk::DataArray corners =
      tuples<std::uint32_t>("connectivity", triangles, 3, [&](std::size_t i, int k) { return mesh.triangles[i][k]; });
  corners.components = 1;  // VTK wants one flat list
  vtk::Document document{"<PolyData>",
                         fmt::format(R"(<Piece NumberOfPoints="{}" NumberOfPolys="{}">)", points, triangles),
                         "<Points>",
                         tuples<double>("Points", points, 3, [&](std::size_t i, int k) { return mesh.points[i][k]; }),
                         "</Points>\n<Polys>",
                         corners,
                         tuples<std::uint32_t>("offsets", triangles, 1, [](std::size_t i, int) { return 3 * (i + 1); }),
                         "</Polys>\n<PointData>"};
  for (const PointArray& array : arrays) {
    document.emplace_back(tuples<float>(array.name, points, array.components,
                                        [&array](std::size_t i, int k) { return array.values[i * array.stride + k]; }));
  }
  document.emplace_back("</PointData>\n</Piece>\n</PolyData>");
  vtk::write_xml_file(file, "PolyData", document);
}

std::string series_index(std::span<const std::pair<double, std::string>> files) {
  std::string text = "<?xml version=\"1.0\"?>\n<VTKFile type=\"Collection\" version=\"1.0\">\n<Collection>\n";
  for (const auto& [time_s, name] : files) {
    text += fmt::format("<DataSet timestep=\"{:.12g}\" file=\"{}\"/>\n", time_s, vtk::xml_escaped(name));
  }
  return text + "</Collection>\n</VTKFile>\n";
}

}  // namespace pumice
