// A flood through the faces of the cells, from the one nearest to a point.
#include "solver/sampling/neighbourhood.hpp"

#include <algorithm>
#include <utility>

#include "geometry/adjacency.hpp"
#include "geometry/parts.hpp"

namespace pumice {
namespace {

// A point of the fluid, even in a corner, has a cell this near.
constexpr double kReach = 1.75;

// Rounding to a voxel moves a point by less than this, so the voxel this far inward is in front of the boundary.
constexpr double kSeedDepth = 0.9;

// A wall that bulges into the fluid has cells behind its tangent plane.
constexpr double kLeastDepth = -0.5;

Int3 rounded(const Vector3& point) {
  Int3 voxel{};
  for (const Axis axis : kAxes) voxel[axis] = static_cast<int>(std::floor(point[axis] + 0.5));
  return voxel;
}

// The flood numbers the places of a cube around the point.
constexpr int kWindowEdge = 16;
constexpr Int3 kWindowStride{1, kWindowEdge, kWindowEdge* kWindowEdge};
constexpr int kWindowPlaces = kWindowEdge * kWindowEdge * kWindowEdge;
static_assert(Neighbourhood::kMaxRadius + 1.5 < kWindowEdge / 2.0);

unsigned window_index(const Int3& place) {
  unsigned index = 0;
  for (const Axis axis : kAxes) index += (place[axis] + kWindowEdge / 2) * kWindowStride[axis];
  return index;
}

Int3 window_place(unsigned index) {
  const auto along = [&](Axis axis) { return static_cast<int>(index / kWindowStride[axis] % kWindowEdge); };
  return {along(kX) - kWindowEdge / 2, along(kY) - kWindowEdge / 2, along(kZ) - kWindowEdge / 2};
}

}  // namespace

Neighbourhood::Neighbourhood(const FlowRegion& region) : region_(region), queue_(kWindowPlaces), seen_(kWindowPlaces) {}

inline Int3 Neighbourhood::voxel_at(const Int3& place) const {
  Int3 voxel{};
  for (const Axis axis : kAxes) {
    const int edge = region_.cells().box()[axis];
    voxel[axis] = home_[axis] + place[axis];
    if (static_cast<unsigned>(voxel[axis]) < static_cast<unsigned>(edge)) continue;
    voxel[axis] = region_.periodic[axis] ? (voxel[axis] % edge + edge) % edge : -1;
  }
  return voxel;
}

inline CellIndex Neighbourhood::cell_at(const Int3& place) const { return region_.cells().cell_at(voxel_at(place)); }

bool Neighbourhood::is_own(Int3 voxel) const {
  for (const Axis axis : kAxes) {
    const int edge = region_.cells().box()[axis];
    voxel[axis] = region_.periodic[axis] ? (voxel[axis] % edge + edge) % edge : std::clamp(voxel[axis], 0, edge - 1);
  }
  return region_.cells().parts()->owner(voxel) == team::rank();
}

void Neighbourhood::centre_on(const Vector3& position_m, const Vector3& inward) {
  Vector3 point = region_.placement.in_voxels(position_m);
  seed_.reset();
  if (!(dot(point, point) < 1e18)) return;
  inward_ = inward;
  for (const Axis axis : kAxes) {
    if (is_flat(axis)) point[axis] = inward_[axis] = 0;
  }
  home_ = rounded(point);
  if (!is_own(home_)) return;
  point_ = point - to_vector(home_);
  seed_ = nearest_place();
  if (seed_ && dot(inward, inward) == 0) seed_ = past_thin_wall(*seed_);
}

std::optional<Int3> Neighbourhood::nearest_place() const {
  const Vector3 aim = point_ + kSeedDepth * inward_;
  if (cell_at(rounded(aim)) != kNoCell) return rounded(aim);
  std::optional<Int3> nearest;
  double least = HUGE_VAL;
  for (int i = 0; i < 125; ++i) {
    const Int3 place{i % 5 - 2, i / 5 % 5 - 2, i / 25 - 2};
    const Vector3 offset = to_vector(place) - point_;
    if (dot(offset, offset) > kReach * kReach || dot(offset, inward_) < 0) continue;
    const double distance = length(to_vector(place) - aim);
    if (distance < least && cell_at(place) != kNoCell) {
      least = distance;
      nearest = place;
    }
  }
  return nearest;
}

// A wall thinner than a cell may lie between the point and its nearest cell.
Int3 Neighbourhood::past_thin_wall(const Int3& place) const {
  if (region_.cells().linking().thin_walls == nullptr) return place;
  for (const CutLink& link : std::ranges::equal_range(region_.links, cell_at(place), {}, &CutLink::cell)) {
    if (is_diagonal(link.direction)) break;
    const Int3 beyond = neighbour_of(place, link.direction);
    const double share = dot(point_ - to_vector(place), to_vector(neighbour_of({}, link.direction)));
    if (share > link.distance && cell_at(beyond) != kNoCell) return beyond;
  }
  return place;
}

std::span<const Neighbourhood::Member> Neighbourhood::gather(double radius) {
  members_.clear();
  is_clipped_ = false;
  if (!seed_) return {};
  radius = std::min(radius, kMaxRadius);
  const ThinWalls* thin_walls = region_.cells().linking().thin_walls.get();
  Int3 strides = kWindowStride;
  for (const Axis axis : kAxes) strides[axis] = is_flat(axis) ? 0 : strides[axis];

  // Whether a place is new cannot be predicted, so no branch depends on it.
  std::size_t queued = 0;
  const auto enqueue = [&, queue = queue_.data(), seen = seen_.data()](unsigned index) {
    queue[queued] = index;
    queued += 1 - std::exchange(seen[index], 1);
  };
  enqueue(window_index(*seed_));
  for (std::size_t next = 0; next < queued; ++next) {
    const unsigned index = queue_[next];
    const Int3 place = window_place(index);
    const Vector3 offset = to_vector(place) - point_;
    if (next > 0 && dot(offset, offset) >= radius * radius) continue;
    const Int3 voxel = voxel_at(place);
    if (dot(offset, inward_) < kLeastDepth || !region_.cells().contains(voxel)) {
      is_clipped_ = true;
      continue;
    }
    members_.push_back({region_.cells().cell_at(voxel), offset});
    const ThinWalls::BrickCuts* cuts = thin_walls != nullptr ? thin_walls->find(voxel) : nullptr;
    UNROLL
    for (int q = 1; q <= 6; ++q) {
      const bool is_cut = cuts != nullptr && ((*cuts)[q] >> bit_of(voxel) & 1) != 0;
      const int axis = (q - 1) / 2;
      is_clipped_ |= is_cut;
      if (!is_cut) enqueue(index + component(q, axis) * strides[axis]);
    }
  }
  for (std::size_t i = 0; i < queued; ++i) seen_[queue_[i]] = 0;
  return members_;
}

}  // namespace pumice
