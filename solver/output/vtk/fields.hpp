// Fields on the cells, written for ParaView.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <variant>

#include "geometry/cells.hpp"
#include "geometry/mask.hpp"
#include "geometry/space.hpp"
#include "solver/steady/flow_field.hpp"

namespace pumice {

// A view of one quantity in the canonical order of the cells. Component k of cell i is values[i * stride + k], and is
// written times `scale`, in its own precision.
struct CellArray {
  std::string name;
  std::variant<const float*, const double*> values;
  int components = 1;
  std::size_t stride = 1;
  double scale = 1;
};

// To point a CellArray at a member of. A process may have no cells.
template <class ByCell, class Cell = std::ranges::range_value_t<ByCell>>
const Cell& first_of(const ByCell& cells) {
  static constexpr Cell kNone{};
  return cells.empty() ? kNone : cells.front();
}

// Views of a flow, named `velocity` and `pressure`. The scales turn its values into m/s and Pa.
CellArray velocity_array(const FlowField& flow, double scale);
CellArray pressure_array(const FlowField& flow, double scale);

// The attributes that name the arrays which ParaView picks first.
std::string array_roles(std::span<const CellArray> arrays);

Vector3 lowest_corner_m(const Placement& placement);

// `dense` is a .vti of the whole box with the solid hidden; `sparse` is a .vtu of the fluid voxels alone.
enum class FieldLayout : std::uint8_t { automatic, dense, sparse };

class FieldStore;

// Where a run's fields go: into files of a layout, and into a store if there is one.
struct FieldTarget {
  FieldTarget(FieldLayout chosen = FieldLayout::automatic) : layout(chosen) {}
  bool operator==(const FieldTarget&) const = default;

  FieldLayout layout;
  FieldStore* store = nullptr;
};

// What `automatic` means: dense, unless a viewer would need more than `memory_bytes` for it and less for sparse.
FieldLayout choose_layout(const Mask& mask, std::span<const CellArray> arrays, std::size_t memory_bytes);

// Writes `stem` + ".vti" or ".vtu", and returns that path. The cells are a subset of the mask's fluid; the rest of the
// fluid holds zeros, and 0 in the array `connected`. The file appears whole or not at all: throws ResourceError.
// If the target's store takes the place of files, it returns `stem`. Several processes write a PieceSet.
std::filesystem::path write_fields(const std::filesystem::path& stem, const Mask& mask, const Cells& cells,
                                   std::span<const CellArray> arrays, const Placement& placement,
                                   const FieldTarget& target = {});

}  // namespace pumice
