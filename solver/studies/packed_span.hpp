// The part of a bed that its figures refer to: all of a periodic box, or the inner layers of the packing in a tube.
#pragma once

#include "geometry/regions/bed.hpp"
#include "geometry/regions/flow_region.hpp"
#include "solver/flow/measures.hpp"

namespace pumice {

// The region must outlive it.
class PackedSpan {
 public:
  PackedSpan(const FlowRegion& region, const BedShape& bed, Axis axis);

  [[nodiscard]] const FlowRegion& region() const { return *region_; }
  [[nodiscard]] Axis axis() const { return axis_; }
  [[nodiscard]] bool is_in_tube() const { return radius_cells_ > 0; }
  [[nodiscard]] double diameter_m() const { return diameter_m_; }  // of the particles
  [[nodiscard]] double porosity() const { return porosity_; }
  [[nodiscard]] std::array<double, 2> ends_m() const;

  // The rest is for a tube. The sum of each cell's pressure times its weight is the drop over one cell.
  [[nodiscard]] HostArray<float> gradient_weights() const;

  // For rings about a cell wide, from the axis to the wall. The solid counts as 0 in a mean.
  [[nodiscard]] std::vector<double> ring_radii_m() const;
  [[nodiscard]] std::vector<double> ring_porosities() const;
  [[nodiscard]] std::vector<double> ring_velocities_m_s(std::span<const FlowCell> cells) const;

 private:
  // It is past the last ring outside the tube.
  [[nodiscard]] std::size_t ring_of(const Int3& voxel) const;

  template <class Value>
  [[nodiscard]] std::vector<double> ring_means(const Value& value_of_cell) const;

  const FlowRegion* region_;
  Axis axis_;
  double diameter_m_;
  double radius_cells_ = 0;
  std::array<int, 2> layers_;  // half-open
  bool is_short_ = false;      // it has no inner layers, so the span is all of it
  double porosity_;
  std::vector<double> ring_voxels_;
};

}  // namespace pumice
