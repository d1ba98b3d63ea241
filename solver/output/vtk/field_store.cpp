// A run's fields kept in memory.
#include "solver/output/vtk/field_store.hpp"

#include <algorithm>

#include "platform/threads.hpp"

namespace pumice {
namespace {

template <class T>
HostArray<T> room_for(std::size_t count) {
  // Asking the system takes longer than making a small array.
  if (count > std::size_t{1} << 18) require_host_memory("Keeping the fields", count * sizeof(T));
  return HostArray<T>(count);
}

// Tuple i of each result is tuple source(i) of its array.
template <class Source>
std::vector<StoredArray> gathered(std::span<const CellArray> arrays, std::size_t count, const Source& source) {
  std::vector<StoredArray> stored;
  for (const CellArray& array : arrays) {
    const auto gather = [&]<class Real>(const Real* from) {
      const std::size_t components = array.components;
      HostArray<Real> values = room_for<Real>(count * components);
      parallel_for(count, 1 << 16, [&, stride = array.stride, scale = array.scale](std::size_t i) {
        for (std::size_t k = 0; k < components; ++k)
          values[i * components + k] = static_cast<Real>(from[source(i) * stride + k] * scale);
      });
      stored.push_back({array.name, array.components, std::move(values)});
    };
    std::visit(gather, array.values);
  }
  return stored;
}

}  // namespace

bool FieldStore::keeps(const std::filesystem::path& stem, std::size_t tuples) const {
  constexpr std::size_t kAmpleBytesPerTuple = 128;
  if (replaces_files_) return true;
  return stem.parent_path().filename() != "frames" && tuples * kAmpleBytesPerTuple < available_host_bytes();
}

void FieldStore::keep(StoredVolume volume, HostArray<std::size_t> voxels) {
  const std::scoped_lock lock(adding_);
  const bool is_shared = !volumes.empty() && *volumes.back().voxels == voxels;
  volume.voxels = is_shared ? volumes.back().voxels : std::make_shared<HostArray<std::size_t>>(std::move(voxels));
  volumes.push_back(std::move(volume));
}

void FieldStore::add(const std::filesystem::path& stem, const Cells& cells, std::span<const CellArray> arrays,
                     const Placement& placement) {
  if (!keeps(stem, cells.count())) return;
  HostArray<std::size_t> voxels = room_for<std::size_t>(cells.count());
  parallel_for(cells.pieces().size(), 1024, [&, box = cells.box()](std::size_t piece) {
    for_each_cell(cells.pieces()[piece],
                  [&](CellIndex cell, const Int3& voxel) { voxels[cell] = voxel_index(voxel, box); });
  });
  keep({stem.filename(), cells.box(), placement, {}, gathered(arrays, cells.count(), std::identity())},
       std::move(voxels));
}

void FieldStore::add(const std::filesystem::path& stem, const Int3& box, HostArray<std::size_t> voxels,
                     std::span<const CellArray> arrays, const Placement& placement) {
  if (!keeps(stem, voxels.size())) return;
  std::vector<StoredArray> stored = gathered(arrays, voxels.size(), [&](std::size_t i) { return voxels[i]; });
  keep({stem.filename(), box, placement, {}, std::move(stored)}, std::move(voxels));
}

void FieldStore::add(const std::filesystem::path& stem, const Mesh& mesh, std::span<const PointArray> arrays) {
  if (!keeps(stem, mesh.points.size())) return;
  std::vector<CellArray> views;
  views.reserve(arrays.size());
  for (const PointArray& array : arrays) views.push_back({array.name, array.values, array.components, array.stride});
  std::vector<StoredArray> stored = gathered(views, mesh.points.size(), std::identity());
  const std::scoped_lock lock(adding_);
  const Mesh* last = surfaces.empty() ? nullptr : surfaces.back().mesh.get();
  const bool is_shared = last != nullptr && last->points == mesh.points && last->triangles == mesh.triangles;
  surfaces.push_back(
      {stem.filename(), is_shared ? surfaces.back().mesh : std::make_shared<Mesh>(mesh), std::move(stored)});
}

}  // namespace pumice
