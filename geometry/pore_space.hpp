// A sample's pores: which of them connect, and along which axes they can carry flow.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "geometry/cells.hpp"
#include "geometry/graph.hpp"
#include "geometry/grey_phase.hpp"

namespace pumice {

// The cells that carry flow along an axis.
struct FlowDomain {
  Cells cells;
  Graph graph;   // the regular links between its pieces
  Labels paths;  // for each own piece, which of the separate flow paths it lies in

  // The cells in each path.
  [[nodiscard]] std::vector<double> path_volumes() const;
};

class PoreSpace {
 public:
  // Grey voxels join the mask, and count as fluid in all that follows.
  PoreSpace(Mask mask, Boundaries boundaries, Ordering ordering, std::vector<GreyPhase> grey = {});

  [[nodiscard]] const Mask& mask() const { return mask_; }
  [[nodiscard]] Boundaries boundaries() const { return boundaries_; }

  [[nodiscard]] std::span<const GreyPhase> grey() const { return grey_; }

  // The mask without its grey voxels.
  [[nodiscard]] Mask open_mask() const;

  // In voxels, with grey ones counting by their porosity: of all pores, and of those on a path along an axis.
  [[nodiscard]] double pore_volume() const;
  [[nodiscard]] double connected_volume(Axis axis) const;

  // Every fluid voxel, connected or not.
  [[nodiscard]] std::size_t fluid_count() const { return cells_.total_count(); }

  // The fluid voxels on a path from one end face to the other, or, in a periodic box, once around it.
  [[nodiscard]] std::size_t connected_count(Axis axis) const { return connected_count_[axis]; }

  // How many such paths there are that do not touch each other.
  [[nodiscard]] std::size_t path_count(Axis axis) const { return path_count_[axis]; }

  // All fluid voxels.
  [[nodiscard]] const Cells& cells() const { return cells_; }

  // Whether the same cells carry the flow along both axes.
  [[nodiscard]] bool same_domain(Axis one, Axis other) const;

  [[nodiscard]] FlowDomain domain(Axis axis) const;

 private:
  std::vector<GreyPhase> grey_;
  Mask mask_;
  Boundaries boundaries_;
  Cells cells_;
  Labels clusters_;                      // of the held pieces
  std::vector<std::uint8_t> open_axes_;  // for each cluster, one bit for each axis along which it carries flow
  std::array<std::size_t, 3> connected_count_{};
  std::array<std::size_t, 3> path_count_{};
};

// Of the pore voxels on the two faces across `axis`, the share that meets solid when the box is wrapped. It is 0 where
// the faces match or have no pores.
double face_mismatch(const Mask& mask, Axis axis);

// The same for any two slices across the axis.
double slice_mismatch(const Mask& mask, Axis axis, int one, int other);

bool has_pores(const Mask& mask, Axis axis, int slice);

}  // namespace pumice
