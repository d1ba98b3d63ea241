// The fluid voxels as an unstructured mesh whose cubes share their corners.
#include "solver/output/vtk/voxel_mesh.hpp"

#include <fmt/format.h>

#include <limits>

#include "geometry/readers/volume.hpp"
#include "platform/threads.hpp"

namespace pumice::vtk {
namespace {

constexpr std::uint8_t kVtkVoxel = 11;
constexpr int kCorners = 8;

// The grid points that touch fluid. Point (x, y, z) is the lowest corner of voxel (x, y, z).
Mask corner_mask(const Mask& mask) {
  const Int3& size = mask.size();
  Mask corners({size[kX] + 1, size[kY] + 1, size[kZ] + 1});
  const auto add_row = [](std::span<const std::uint64_t> voxels, std::span<std::uint64_t> points) {
    for (std::size_t i = 0; i < voxels.size(); ++i) {
      points[i] |= voxels[i] | voxels[i] << 1;
      if (i + 1 < points.size()) points[i + 1] |= voxels[i] >> 63;
    }
  };
  parallel_for(size[kZ] + 1, 1, [&](std::size_t plane) {
    const auto level = static_cast<int>(plane);
    for (int z = std::max(level - 1, 0); z <= std::min(level, size[kZ] - 1); ++z) {
      for (int y = 0; y < size[kY]; ++y) {
        add_row(mask.row(y, z), corners.row(y, level));
        add_row(mask.row(y, z), corners.row(y + 1, level));
      }
    }
  });
  return corners;
}

// What a reader needs to put the voxels back into their box.
std::string box_data(const Int3& size, const Placement& placement) {
  return fmt::format(
      R"(<FieldData><DataArray type="Float64" Name="{}" NumberOfTuples="7" format="ascii">{} {} {}</DataArray></FieldData>)",
      kVoxelBoxArray, fmt::join(size, " "), fmt::join(placement.origin_m, " "), placement.voxel_size_m);
}

DataArray points_array(const FluidVoxels& points, const Placement& placement) {
  return data_array<double>("Points", points.count(), 3, [&](std::size_t first, std::span<double> out) {
    points.for_each_fluid(first, out.size() / 3, [&](std::size_t i, const Int3& point) {
      for (const Axis axis : kAxes) {
        out[3 * i + axis] = placement.origin_m[axis] + (point[axis] - 0.5) * placement.voxel_size_m;
      }
    });
  });
}

template <class Index>
Document cell_arrays(const FluidVoxels& voxels, const FluidVoxels& points) {
  const auto fill_corners = [&](std::size_t first, std::span<Index> out) {
    voxels.for_each_fluid(first, out.size() / kCorners, [&](std::size_t i, const Int3& voxel) {
      for (int edge = 0; edge < kCorners / 2; ++edge) {
        const auto point =
            static_cast<Index>(points.number_of({voxel[kX], voxel[kY] + edge % 2, voxel[kZ] + edge / 2}));
        Index* ends = &out[kCorners * i + 2 * static_cast<std::size_t>(edge)];
        ends[0] = point;
        ends[1] = point + 1;
      }
    });
  };
  const auto fill_offsets = [](std::size_t first, std::span<Index> out) {
    for (Index& offset : out) offset = static_cast<Index>(kCorners * ++first);
  };
  const auto fill_types = [](std::size_t, std::span<std::uint8_t> out) { std::ranges::fill(out, kVtkVoxel); };
  DataArray connectivity = data_array<Index>("connectivity", voxels.count(), kCorners, fill_corners);
  connectivity.components = 1;  // VTK wants one flat list
  return {connectivity, data_array<Index>("offsets", voxels.count(), 1, fill_offsets),
          data_array<std::uint8_t>("types", voxels.count(), 1, fill_types)};
}

}  // namespace

void write_voxel_mesh(const std::filesystem::path& path, const Mask& mask, const FluidVoxels& voxels,
                      const Placement& placement, const Document& cell_data) {
  const Mask corners = corner_mask(mask);
  const FluidVoxels points(corners);
  Document document{"<UnstructuredGrid>",
                    box_data(mask.size(), placement),
                    fmt::format(R"(<Piece NumberOfPoints="{}" NumberOfCells="{}">)", points.count(), voxels.count()),
                    "<Points>",
                    points_array(points, placement),
                    "</Points>",
                    "<Cells>"};
  const bool small = kCorners * voxels.count() <= std::numeric_limits<std::int32_t>::max();
  std::ranges::copy(small ? cell_arrays<std::int32_t>(voxels, points) : cell_arrays<std::int64_t>(voxels, points),
                    std::back_inserter(document));
  document.emplace_back("</Cells>");
  std::ranges::copy(cell_data, std::back_inserter(document));
  document.emplace_back("</Piece>\n</UnstructuredGrid>");
  write_xml_file(path, "UnstructuredGrid", document);
}

}  // namespace pumice::vtk
