// Fields that move from the processes' parts to slabs of the box, which is the shape that a file's piece has.
#pragma once

#include "solver/output/vtk/fields.hpp"

namespace pumice {

// One of so many equal layers of a process's slab.
Slab layer_of(int process, int layer, int layers, int planes);

// The cells of all processes that lie in such a layer of this one, in a box of its own.
class SlabFields {
 public:
  SlabFields(const Cells& cells, std::span<const CellArray> arrays, int layer = 0, int layers = 1);

  [[nodiscard]] const Slab& planes() const { return planes_; }
  [[nodiscard]] const Cells& cells() const { return cells_; }
  [[nodiscard]] std::span<const CellArray> arrays() const { return arrays_; }

 private:
  Slab planes_;
  std::vector<std::vector<PieceIndex>> sent_;  // by process
  Cells cells_;
  std::vector<std::variant<HostArray<float>, HostArray<double>>> values_;
  std::vector<CellArray> arrays_;
};

}  // namespace pumice
