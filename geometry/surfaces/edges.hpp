// Which triangles of a mesh share an edge.
#pragma once

#include <algorithm>
#include <numeric>

#include "geometry/surfaces/outline.hpp"

namespace pumice {

// Side 3 t + k of a mesh runs from corner k of triangle t to the next.
inline Segment side_of(const Mesh& mesh, std::uint32_t side) {
  const Triangle& triangle = mesh.triangles[side / 3];
  return {triangle[side % 3], triangle[(side + 1) % 3]};
}

// The sides that lie on one edge form a ring.
class Edges {
 public:
  explicit Edges(const Mesh& mesh) : next_(3 * mesh.triangles.size()) {
    std::vector<std::uint32_t> ends(mesh.points.size() + 1);
    for (std::uint32_t side = 0; side < sides(); ++side) {
      const auto [from, to] = side_of(mesh, side);
      ++ends[std::min(from, to) + 1];
    }
    std::partial_sum(ends.begin(), ends.end(), ends.begin());
    std::vector<std::uint64_t> by_lower_point(sides());  // the higher point, then the side
    for (std::uint32_t side = 0; side < sides(); ++side) {
      const auto [from, to] = side_of(mesh, side);
      by_lower_point[ends[std::min(from, to)]++] = std::uint64_t{std::max(from, to)} << 32 | side;
    }
    for (std::uint32_t start = 0; const std::uint32_t end : ends) {
      const std::span keys = std::span(by_lower_point).subspan(start, end - start);
      std::ranges::sort(keys);
      for (std::size_t i = 0, first = 0; i < keys.size(); ++i) {
        const bool closes = i + 1 == keys.size() || keys[i + 1] >> 32 != keys[i] >> 32;
        next_[static_cast<std::uint32_t>(keys[i])] = static_cast<std::uint32_t>(keys[closes ? first : i + 1]);
        if (closes) first = i + 1;
      }
      start = end;
    }
  }

  [[nodiscard]] std::uint32_t sides() const { return next_.size(); }
  [[nodiscard]] std::uint32_t next(std::uint32_t side) const { return next_[side]; }
  [[nodiscard]] bool is_free(std::uint32_t side) const { return next_[side] == side; }
  [[nodiscard]] bool is_last(std::uint32_t side) const { return next_[side] <= side; }  // once for each edge

  // Calls body(other) for the other sides on the same edge.
  template <class Body>
  void for_each_other(std::uint32_t side, const Body& body) const {
    for (std::uint32_t other = next_[side]; other != side; other = next_[other]) body(other);
  }

  // Adds to `triangles` all that can be reached from them across edges, through those for which enter(t) is true.
  // It must be true only once for each.
  template <class Enter>
  void spread(std::vector<std::uint32_t>& triangles, const Enter& enter) const {
    for (std::size_t i = 0; i < triangles.size(); ++i) {
      for (std::uint32_t k = 0; k < 3; ++k) {
        for_each_other(3 * triangles[i] + k, [&](std::uint32_t other) {
          if (enter(other / 3)) triangles.push_back(other / 3);
        });
      }
    }
  }

 private:
  std::vector<std::uint32_t> next_;
};

}  // namespace pumice
