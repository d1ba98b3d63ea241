// The cells around a point that lie on its own side of every wall.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "geometry/regions/flow_region.hpp"

namespace pumice {

// Lengths are in cells. The result of one search stands until the next.
class Neighbourhood {
 public:
  static constexpr double kMaxRadius = 6;

  struct Member {
    CellIndex cell;
    Vector3 offset;  // from the point, straight through any periodic face
  };

  explicit Neighbourhood(const FlowRegion& region);

  // Moves to a point. On a boundary, `inward` is the unit normal into the fluid; elsewhere it is zero.
  void centre_on(const Vector3& position_m, const Vector3& inward = {});

  // The cells within the radius that connect to the nearest one through faces, without leaving that ball or passing
  // behind the boundary. There are none if the point is more than about a cell outside the fluid, or in another
  // process's part. Ghosts reach only as far as kGhostDepth.
  std::span<const Member> gather(double radius);

  // Whether that ball met a wall or an opening.
  [[nodiscard]] bool is_clipped() const { return is_clipped_; }

 private:
  // A place is a voxel counted from the one that holds the point, and is not wrapped.
  [[nodiscard]] Int3 voxel_at(const Int3& place) const;
  [[nodiscard]] CellIndex cell_at(const Int3& place) const;
  [[nodiscard]] bool is_own(Int3 voxel) const;
  [[nodiscard]] bool is_flat(Axis axis) const { return region_.periodic[axis] && region_.cells().box()[axis] == 1; }
  [[nodiscard]] std::optional<Int3> nearest_place() const;
  [[nodiscard]] Int3 past_thin_wall(const Int3& place) const;

  const FlowRegion& region_;
  Int3 home_{};
  Vector3 point_{};  // from the centre of home_
  Vector3 inward_{};
  std::optional<Int3> seed_;
  std::vector<std::uint16_t> queue_;
  std::vector<std::uint16_t> seen_;
  std::vector<Member> members_;
  bool is_clipped_ = false;
};

}  // namespace pumice
