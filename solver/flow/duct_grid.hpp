// Finite differences for the speed along a duct, on a grid over its section.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "solver/sampling/outline.hpp"

namespace pumice {

// The nodes inside an outline. The speed is 0 on a wall, and has no slope across any other edge.
class DuctGrid {
 public:
  static constexpr int kWall = -1;

  // From a node along an axis, to the next node or the wall. At a free edge it leads back to its own node.
  struct Arm {
    int to;
    double length;
  };

  struct Node {
    Outline::Point place;
    std::array<std::array<Arm, 2>, 2> arms;  // by axis, then down and up
    double mass;
  };

  struct Entry {
    int row;
    int column;
    double value;
  };

  // The terms 1, x, y, xx / 2, yy / 2, xy about a node, or the derivatives that multiply them.
  using Taylor = std::array<double, 6>;

  struct Location {
    int node;
    Taylor terms;
  };

  DuctGrid(const Outline& outline, double area_m2);

  [[nodiscard]] const std::vector<Node>& nodes() const { return nodes_; }
  [[nodiscard]] double node_area_m2() const { return step_[0] * step_[1]; }

  // The symmetric matrix K, where K u = -mass * laplacian(u). Entries at the same place add up.
  [[nodiscard]] std::vector<Entry> stiffness() const;

  // Of a point inside the outline. It is absent in a corner too sharp to hold a node.
  [[nodiscard]] std::optional<Location> locate(const Outline::Point& point) const;

  [[nodiscard]] std::vector<Taylor> derivatives(std::span<const double> values) const;

 private:
  using Index = std::array<int, 2>;
  using Lines = std::array<std::vector<std::vector<Outline::Crossing>>, 2>;

  [[nodiscard]] double coordinate(int axis, int index) const { return low_[axis] + (index + 0.5) * step_[axis]; }
  [[nodiscard]] int node_at(const Index& index) const;
  void connect(const Index& index, const Lines& lines);

  Outline::Point low_{};
  Outline::Point step_{};
  Index size_{};
  std::vector<int> node_at_;  // row after row, with kWall outside
  std::vector<Node> nodes_;
};

}  // namespace pumice
