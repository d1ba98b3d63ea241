// The points of a mesh: merging equal ones, and dropping those that no triangle uses.
#pragma once

#include <bit>
#include <limits>

#include "geometry/surfaces/mesh.hpp"

namespace pumice {

inline constexpr std::uint32_t kNoIndex = std::numeric_limits<std::uint32_t>::max();

// Numbers points in the order in which they first come.
class PointSet {
 public:
  std::uint32_t add(const Vector3& point) {
    if (2 * points_.size() >= slots_.size()) {
      slots_.assign(4 * slots_.size(), kNoIndex);
      for (std::uint32_t i = 0; i < points_.size(); ++i) slot_of(points_[i]) = i;
    }
    std::uint32_t& slot = slot_of(point);
    if (slot == kNoIndex) {
      slot = points_.size();
      points_.push_back(point);
    }
    return slot;
  }

  [[nodiscard]] const std::vector<Vector3>& points() const { return points_; }

 private:
  std::uint32_t& slot_of(const Vector3& point) {
    std::uint64_t hash = 0;
    for (const double x : point) {
      hash ^= std::bit_cast<std::uint64_t>(x + 0.0);  // the sum turns -0 into 0
      hash = (hash ^ hash >> 32) * 0x9e3779b97f4a7c15;
    }
    for (hash >>= 32;; ++hash) {
      std::uint32_t& slot = slots_[hash & (slots_.size() - 1)];
      if (slot == kNoIndex || points_[slot] == point) return slot;
    }
  }

  std::vector<Vector3> points_;
  std::vector<std::uint32_t> slots_ = std::vector(64, kNoIndex);
};

inline bool is_collapsed(const Triangle& t) { return t[0] == t[1] || t[1] == t[2] || t[2] == t[0]; }

// Returns how many triangles it dropped.
inline std::size_t drop_collapsed(Mesh& mesh) { return std::erase_if(mesh.triangles, is_collapsed); }

// The points that are left keep their order.
inline void drop_unused_points(Mesh& mesh) {
  std::vector<std::uint32_t> index(mesh.points.size(), kNoIndex);
  for (const Triangle& triangle : mesh.triangles) {
    for (const std::uint32_t corner : triangle) index[corner] = 0;
  }
  std::uint32_t count = 0;
  for (std::size_t i = 0; i < index.size(); ++i) {
    if (index[i] != kNoIndex) mesh.points[index[i] = count++] = mesh.points[i];
  }
  mesh.points.resize(count);
  for (Triangle& triangle : mesh.triangles) {
    for (std::uint32_t& corner : triangle) corner = index[corner];
  }
}

inline void merge_equal_points(Mesh& mesh) {
  PointSet merged;
  std::vector<std::uint32_t> index(mesh.points.size());
  for (std::size_t i = 0; i < index.size(); ++i) index[i] = merged.add(mesh.points[i]);
  mesh.points = std::vector(merged.points());
  for (Triangle& triangle : mesh.triangles) {
    for (std::uint32_t& corner : triangle) corner = index[corner];
  }
}

}  // namespace pumice
