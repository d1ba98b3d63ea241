// A data set that several processes write as pieces, with an index that a viewer opens as the whole.
#pragma once

#include "solver/output/vtk/fields.hpp"

namespace pumice {

// The subfolder that holds the pieces, where a folder has one.
inline constexpr const char* kPiecesFolder = "pieces";

class PieceSet {
 public:
  PieceSet(std::filesystem::path stem, FieldLayout layout) : stem_(std::move(stem)), layout_(layout) {}

  // Where to write a piece that holds so many voxels from `first` on.
  std::filesystem::path add(const Int3& first, const Int3& size);

  // Writes the index of the pieces of all processes, a .pvti or .pvtu, and returns its path.
  [[nodiscard]] std::filesystem::path finish(const Int3& box, const Placement& placement,
                                             std::span<const CellArray> arrays) const;

 private:
  struct Entry {
    int process;
    int number;
    Int3 first;
    Int3 size;
  };

  [[nodiscard]] std::string name_of(const Entry& entry) const;

  std::filesystem::path stem_;
  FieldLayout layout_;
  std::vector<Entry> entries_;
};

}  // namespace pumice
