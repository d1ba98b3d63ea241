// An opening's outline in the coordinates of its own plane.
#pragma once

#include <vector>

#include "geometry/opening.hpp"

namespace pumice {

// In metres from the opening's centre. The first axis runs along the longest edge, or the longest on a periodic face.
class Outline {
 public:
  using Point = std::array<double, 2>;

  struct Edge {
    Point from;
    Point to;
    bool is_wall;

    [[nodiscard]] double extent(int axis) const { return std::abs(to[axis] - from[axis]); }
    [[nodiscard]] double length() const { return std::hypot(extent(0), extent(1)); }
  };

  struct Crossing {
    double at;
    const Edge* edge;
  };

  explicit Outline(const Opening& opening);

  [[nodiscard]] Point project(const Vector3& position_m) const;
  [[nodiscard]] Vector3 position_m(const Point& point) const;

  [[nodiscard]] const std::vector<Edge>& edges() const { return edges_; }
  [[nodiscard]] double low(int axis) const { return low_[axis]; }
  [[nodiscard]] double width(int axis) const { return high_[axis] - low_[axis]; }

  // Where a line along `axis`, at this level of the other axis, enters and leaves in turn.
  [[nodiscard]] std::vector<Crossing> crossings(int axis, double level) const;

  [[nodiscard]] bool contains(const Point& point) const;

 private:
  [[nodiscard]] std::size_t band(int axis, double level) const;

  template <class Body>
  void for_each_crossing(int axis, double level, const Body& body) const;

  Vector3 centre_m_;
  std::array<Vector3, 2> axes_{};
  std::vector<Edge> edges_;
  Point low_{};
  Point high_{};
  std::array<std::vector<std::vector<std::size_t>>, 2> bands_;  // the edges that reach into each strip along an axis
};

}  // namespace pumice
