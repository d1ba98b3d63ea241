// VTK's parallel XML formats.
#include "solver/output/vtk/piece_set.hpp"

#include <fmt/format.h>

#include "geometry/readers/volume.hpp"
#include "solver/output/vtk/xml_file.hpp"

namespace pumice {
namespace {

std::string cell_data(std::span<const CellArray> arrays, bool hides_solid) {
  std::string text = fmt::format("<PCellData{}>\n", array_roles(arrays));
  const auto declare = [&](const char* type, std::string_view name, int components) {
    text += fmt::format("<PDataArray type=\"{}\" Name=\"{}\" NumberOfComponents=\"{}\"/>\n", type,
                        vtk::xml_escaped(name), components);
  };
  for (const CellArray& array : arrays)
    declare(std::holds_alternative<const float*>(array.values) ? "Float32" : "Float64", array.name, array.components);
  declare("UInt8", "connected", 1);
  if (hides_solid) declare("UInt8", kGhostArray, 1);
  return text + "</PCellData>\n";
}

}  // namespace

std::string PieceSet::name_of(const Entry& entry) const {
  const bool has_subfolder = std::filesystem::is_directory(stem_.parent_path() / kPiecesFolder);
  return fmt::format("{}{}_{}_{}.{}", has_subfolder ? std::string(kPiecesFolder) + '/' : "", stem_.filename().string(),
                     entry.process, entry.number, layout_ == FieldLayout::dense ? "vti" : "vtu");
}

std::filesystem::path PieceSet::add(const Int3& first, const Int3& size) {
  entries_.push_back({team::rank(), static_cast<int>(entries_.size()), first, size});
  return stem_.parent_path() / name_of(entries_.back());
}

std::filesystem::path PieceSet::finish(const Int3& box, const Placement& placement,
                                       std::span<const CellArray> arrays) const {
  const bool is_dense = layout_ == FieldLayout::dense;
  const char* const type = is_dense ? "PImageData" : "PUnstructuredGrid";
  std::string text = fmt::format("<?xml version=\"1.0\"?>\n<VTKFile type=\"{0}\" version=\"1.0\">\n<{0} ", type);
  if (is_dense) {
    text += fmt::format("WholeExtent=\"{0}\" Origin=\"{1}\" Spacing=\"{2} {2} {2}\" GhostLevel=\"0\">\n",
                        vtk::extent_text({}, box), fmt::join(lowest_corner_m(placement), " "), placement.voxel_size_m);
  } else {
    text += "GhostLevel=\"0\">\n<PPoints><PDataArray type=\"Float64\" NumberOfComponents=\"3\"/></PPoints>\n";
  }
  text += cell_data(arrays, is_dense);
  for (const Entry& entry : team::joined(entries_)) {
    text += fmt::format("<Piece {}Source=\"{}\"/>\n",
                        is_dense ? fmt::format("Extent=\"{}\" ", vtk::extent_text(entry.first, entry.size)) : "",
                        vtk::xml_escaped(name_of(entry)));
  }
  text += fmt::format("</{}>\n</VTKFile>\n", type);
  std::filesystem::path path = stem_.string() + (is_dense ? ".pvti" : ".pvtu");
  if (team::leads()) {
    PendingFile file(path);
    file.write(0, std::span(std::as_const(text)));
    file.commit();
  }
  return path;
}

}  // namespace pumice
