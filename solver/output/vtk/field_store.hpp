// A run's fields kept in memory, for a program that calls Pumice. Only the cells that were solved take room.
#pragma once

#include <memory>
#include <mutex>

#include "solver/output/vtk/fields.hpp"
#include "solver/output/vtk/surface.hpp"

namespace pumice {

// The place of a voxel in an array that is indexed [z][y][x].
inline std::size_t voxel_index(const Int3& voxel, const Int3& box) {
  return (static_cast<std::size_t>(voxel[kZ]) * box[kY] + voxel[kY]) * box[kX] + voxel[kX];
}

// Indexed [cell or point][component].
struct StoredArray {
  std::string name;
  int components = 1;
  std::variant<HostArray<float>, HostArray<double>> values{};
};

// A name is that of the file without its folder and ending: "flow_z".
struct StoredVolume {
  std::string name;
  Int3 box;
  Placement placement;
  std::shared_ptr<const HostArray<std::size_t>> voxels;  // each cell's voxel_index; frames share it
  std::vector<StoredArray> arrays;
};

struct StoredSurface {
  std::string name;
  std::shared_ptr<const Mesh> mesh;
  std::vector<StoredArray> arrays;
};

// Threads may add at once. Adding throws ResourceError if memory runs out.
class FieldStore {
 public:
  // Beside files, it leaves to them the frames of a series, and whatever would leave the run short of memory.
  explicit FieldStore(bool replaces_files) : replaces_files_(replaces_files) {}

  [[nodiscard]] bool replaces_files() const { return replaces_files_; }

  void add(const std::filesystem::path& stem, const Cells& cells, std::span<const CellArray> arrays,
           const Placement& placement);

  // Some voxels of arrays that fill the box.
  void add(const std::filesystem::path& stem, const Int3& box, HostArray<std::size_t> voxels,
           std::span<const CellArray> arrays, const Placement& placement);

  void add(const std::filesystem::path& stem, const Mesh& mesh, std::span<const PointArray> arrays);

  std::vector<StoredVolume> volumes;
  std::vector<StoredSurface> surfaces;

 private:
  [[nodiscard]] bool keeps(const std::filesystem::path& stem, std::size_t tuples) const;
  void keep(StoredVolume volume, HostArray<std::size_t> voxels);

  bool replaces_files_;
  std::mutex adding_;
};

inline bool writes_files(const FieldTarget& target) {
  return target.store == nullptr || !target.store->replaces_files();
}

}  // namespace pumice
