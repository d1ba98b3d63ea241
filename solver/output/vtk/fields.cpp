// Spreads the cells' values over the voxels of a dense or a sparse file.
#include "solver/output/vtk/fields.hpp"

#include <fmt/format.h>

#include "geometry/readers/volume.hpp"
#include "solver/output/vtk/field_store.hpp"
#include "solver/output/vtk/piece_set.hpp"
#include "solver/output/vtk/slab_fields.hpp"
#include "solver/output/vtk/voxel_mesh.hpp"

namespace pumice {
namespace {

using vtk::data_array;
using vtk::DataArray;
using vtk::Document;

// The fill functions refer to their arguments, which outlive the writing.
template <class Real, class Voxels>
DataArray value_array(const Voxels& voxels, const Cells& cells, const CellArray& array, const Real* values) {
  const auto fill = [&, values](std::size_t first, std::span<Real> out) {
    const std::size_t components = array.components;
    const std::size_t stride = array.stride;
    const double scale = array.scale;
    // Rows cut across the cells' order. Finding all cells first lets their values be fetched at the same time.
    struct Move {
      std::uint32_t tuple;
      CellIndex cell;
    };
    HostArray<Move> moves(out.size() / components);
    std::size_t count = 0;
    voxels.for_each_fluid(first, moves.size(), [&](std::size_t i, const Int3& voxel) {
      const CellIndex cell = cells.cell_at(voxel);
      if (cell == kNoCell) return;
      __builtin_prefetch(&values[cell * stride]);
      moves[count++] = {static_cast<std::uint32_t>(i), cell};
    });
    std::ranges::fill(out, Real{0});
    for (const auto [tuple, cell] : std::span(moves).first(count)) {
      for (std::size_t k = 0; k < components; ++k) {
        out[tuple * components + k] = static_cast<Real>(values[cell * stride + k] * scale);
      }
    }
  };
  return data_array<Real>(array.name, voxels.count(), array.components, fill);
}

template <class Voxels, class FluidFlag>
DataArray flag_array(const char* name, const Voxels& voxels, std::uint8_t solid_flag, FluidFlag fluid_flag) {
  return data_array<std::uint8_t>(
      name, voxels.count(), 1, [=, &voxels](std::size_t first, std::span<std::uint8_t> out) {
        std::ranges::fill(out, solid_flag);
        voxels.for_each_fluid(first, out.size(), [&](std::size_t i, const Int3& voxel) { out[i] = fluid_flag(voxel); });
      });
}

std::string role(const char* name, std::span<const CellArray> arrays, int components) {
  const auto array = std::ranges::find(arrays, components, &CellArray::components);
  return array == arrays.end() ? "" : fmt::format(" {}=\"{}\"", name, vtk::xml_escaped(array->name));
}

template <class Voxels>
Document cell_data(const Voxels& voxels, const Cells& cells, std::span<const CellArray> arrays) {
  Document data{fmt::format("<CellData{}>", array_roles(arrays))};
  for (const CellArray& array : arrays) {
    data.emplace_back(
        std::visit([&](auto* values) { return value_array(voxels, cells, array, values); }, array.values));
  }
  data.emplace_back(flag_array("connected", voxels, 0, [&cells](const Int3& voxel) { return cells.contains(voxel); }));
  if constexpr (std::is_same_v<Voxels, vtk::BoxVoxels>) {
    data.emplace_back(flag_array(kGhostArray, voxels, kHiddenCell, [](const Int3&) { return 0; }));
  }
  data.emplace_back("</CellData>");
  return data;
}

// The mask and the cells may be a piece of a larger box, from a plane on. The placement is that of the whole.
void write_box(const std::filesystem::path& path, FieldLayout layout, const Mask& mask, const Cells& cells,
               std::span<const CellArray> arrays, Placement placement, int first_plane = 0) {
  const double edge = placement.voxel_size_m;
  if (layout == FieldLayout::dense) {
    const vtk::BoxVoxels voxels(mask);
    vtk::write_xml_file(path, "ImageData",
                        vtk::image_document(mask.size(), lowest_corner_m(placement), {edge, edge, edge},
                                            cell_data(voxels, cells, arrays), {0, 0, first_plane}));
  } else {
    const vtk::FluidVoxels voxels(mask);
    placement.origin_m[kZ] += first_plane * edge;
    vtk::write_voxel_mesh(path, mask, voxels, placement, cell_data(voxels, cells, arrays));
  }
}

// A large field moves a layer at a time, so that little of it is held twice.
std::filesystem::path write_in_pieces(const std::filesystem::path& stem, FieldLayout layout, const Mask& mask,
                                      const Cells& cells, std::span<const CellArray> arrays,
                                      const Placement& placement) {
  const int layers = static_cast<int>(std::clamp<std::size_t>(cells.total_count() / team::size() >> 21, 1, 8));
  PieceSet set(stem, layout);
  for (int layer = 0; layer < layers; ++layer) {
    const SlabFields slab(cells, arrays, layer, layers);
    if (slab.planes().count() == 0) continue;
    const std::filesystem::path path = set.add({0, 0, slab.planes().first}, slab.cells().box());
    const team::Alone alone;
    write_box(path, layout, mask.box_of(slab.planes()), slab.cells(), slab.arrays(), placement, slab.planes().first);
  }
  return set.finish(mask.size(), placement, arrays);
}

// `first` is the place of the quantity among the four numbers of a cell.
CellArray flow_array(const char* name, const FlowField& flow, int first, int components, double scale) {
  const auto view = [&]<class Real>(const HostArray<CellFlow<Real>>& cells) {
    static_assert(sizeof(CellFlow<Real>) == 4 * sizeof(Real));
    const Real* values = cells.empty() ? nullptr : reinterpret_cast<const Real*>(cells.data()) + first;
    return CellArray{name, values, components, 4, scale};
  };
  return std::visit(view, flow);
}

}  // namespace

std::string array_roles(std::span<const CellArray> arrays) {
  return role("Scalars", arrays, 1) + role("Vectors", arrays, 3);
}

Vector3 lowest_corner_m(const Placement& placement) { return placement.position_m({{-0.5, -0.5, -0.5}}); }

CellArray velocity_array(const FlowField& flow, double scale) { return flow_array("velocity", flow, 0, 3, scale); }

CellArray pressure_array(const FlowField& flow, double scale) { return flow_array("pressure", flow, 3, 1, scale); }

FieldLayout choose_layout(const Mask& mask, std::span<const CellArray> arrays, std::size_t memory_bytes) {
  // Nine indices of 8 bytes, a type, and about one and a half points of 24 bytes.
  constexpr std::size_t kMeshBytesPerVoxel = 109;
  std::size_t value_bytes = 1;
  for (const CellArray& array : arrays) {
    value_bytes += array.components * std::visit([](auto* values) { return sizeof(*values); }, array.values);
  }
  const std::size_t dense = voxel_count(mask.size()) * (value_bytes + 1);
  const bool sparse =
      dense > team::least(memory_bytes) && mask.fluid_count() * (value_bytes + kMeshBytesPerVoxel) < dense;
  return sparse ? FieldLayout::sparse : FieldLayout::dense;
}

std::filesystem::path write_fields(const std::filesystem::path& stem, const Mask& mask, const Cells& cells,
                                   std::span<const CellArray> arrays, const Placement& placement,
                                   const FieldTarget& target) {
  if (target.store != nullptr) target.store->add(stem, cells, arrays, placement);
  if (!writes_files(target)) return stem;
  FieldLayout layout = target.layout;
  if (layout == FieldLayout::automatic) layout = choose_layout(mask, arrays, available_host_bytes());
  if (team::size() > 1) return write_in_pieces(stem, layout, mask, cells, arrays, placement);
  std::filesystem::path path = stem.string() + (layout == FieldLayout::dense ? ".vti" : ".vtu");
  write_box(path, layout, mask, cells, arrays, placement);
  return path;
}

}  // namespace pumice
