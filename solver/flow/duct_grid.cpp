// Five-point differences with short arms at the wall, in the symmetric form of Gibou et al. 2002 (J. Comput. Phys. 176,
// 205). A node's mass is set so that they equal Shortley and Weller's where the speed varies normal to the wall.
#include "solver/flow/duct_grid.hpp"

#include <algorithm>

namespace pumice {
namespace {

constexpr double kNodes = 7000;        // about 95 across a circle
constexpr double kNodesPerRadius = 8;  // at least, for an outline of many narrow parts
constexpr double kMostAlongAxis = 768;
constexpr double kLeastArm = 1e-3;  // in steps. A node that is nearer counts as part of the wall.

// The first crossing that is not below a coordinate.
auto next_crossing(const std::vector<Outline::Crossing>& line, double at) {
  return std::ranges::lower_bound(line, at, {}, &Outline::Crossing::at);
}

}  // namespace

DuctGrid::DuctGrid(const Outline& outline, double area_m2) {
  double perimeter = 0;
  Outline::Point along{};  // how far the walls run along each axis
  for (const Outline::Edge& edge : outline.edges()) {
    if (!edge.is_wall) continue;
    perimeter += edge.length();
    for (const int axis : {0, 1}) along[axis] += edge.extent(axis);
  }
  const double step = std::min(std::sqrt(area_m2 / kNodes), 2 * area_m2 / perimeter / kNodesPerRadius);
  const double stretch = std::clamp(std::pow(along[0] / along[1], 0.25), 1.0 / 16, 16.0);

  Lines lines;
  for (const int axis : {0, 1}) {
    const double wanted = axis == 0 ? step * stretch : step / stretch;
    size_[axis] = static_cast<int>(std::min(std::ceil(outline.width(axis) / wanted), kMostAlongAxis));
    low_[axis] = outline.low(axis);
    step_[axis] = outline.width(axis) / size_[axis];
    for (int i = 0; i < size_[axis]; ++i) lines[1 - axis].push_back(outline.crossings(1 - axis, coordinate(axis, i)));
  }

  const auto is_inside_along = [&](int axis, const Index& index) {
    const auto& line = lines[axis][index[1 - axis]];
    const double at = coordinate(axis, index[axis]);
    const auto next = next_crossing(line, at);
    return (next - line.begin()) % 2 == 1 && next != line.end() &&
           std::min(next->at - at, at - std::prev(next)->at) > kLeastArm * step_[axis];
  };
  std::vector<Index> inside;
  for (int y = 0; y < size_[1]; ++y) {
    for (int x = 0; x < size_[0]; ++x) {
      const bool is_node = is_inside_along(0, {x, y}) && is_inside_along(1, {x, y});
      node_at_.push_back(is_node ? static_cast<int>(inside.size()) : kWall);
      if (is_node) inside.push_back({x, y});
    }
  }
  for (const Index& index : inside) connect(index, lines);
}

int DuctGrid::node_at(const Index& index) const {
  if (index[0] < 0 || index[1] < 0 || index[0] >= size_[0] || index[1] >= size_[1]) return kWall;
  return node_at_[index[1] * size_[0] + index[0]];
}

void DuctGrid::connect(const Index& index, const Lines& lines) {
  Node node{.place = {coordinate(0, index[0]), coordinate(1, index[1])}, .arms = {}, .mass = 1};
  const Outline::Edge* nearest = nullptr;
  double least = HUGE_VAL;
  for (const int axis : {0, 1}) {
    const auto above = next_crossing(lines[axis][index[1 - axis]], node.place[axis]);
    for (const int side : {0, 1}) {
      Index beside = index;
      beside[axis] += 2 * side - 1;
      const Outline::Crossing& crossing = above[side - 1];
      const double distance = std::abs(crossing.at - node.place[axis]);
      Arm& arm = node.arms[axis][side];
      if (distance >= step_[axis]) {
        arm = {node_at(beside), step_[axis]};
      } else if (!crossing.edge->is_wall) {
        arm = {node_at(index), step_[axis]};
      } else {
        arm = {kWall, distance};
        if (distance < least) nearest = crossing.edge;
        least = std::min(least, distance);
      }
    }
  }
  if (nearest != nullptr) {
    node.mass = 0;
    for (const int axis : {0, 1}) {
      const double normal = nearest->extent(1 - axis) / nearest->length();
      node.mass += normal * normal * (node.arms[axis][0].length + node.arms[axis][1].length) / (2 * step_[axis]);
    }
  }
  nodes_.push_back(node);
}

std::vector<DuctGrid::Entry> DuctGrid::stiffness() const {
  std::vector<Entry> entries;
  for (int n = 0; n < std::ssize(nodes_); ++n) {
    double diagonal = 1e-12 / node_area_m2();  // for a part that the grid finds no wall of
    for (const int axis : {0, 1}) {
      for (const Arm& arm : nodes_[n].arms[axis]) {
        const double coupling = 1 / (arm.length * step_[axis]);
        diagonal += coupling;
        if (arm.to != kWall) entries.push_back({n, arm.to, -coupling});
      }
    }
    entries.push_back({n, n, diagonal});
  }
  return entries;
}

std::optional<DuctGrid::Location> DuctGrid::locate(const Outline::Point& point) const {
  const auto below = [&](int axis) {
    return static_cast<int>(std::floor((point[axis] - low_[axis]) / step_[axis] - 0.5));
  };
  const Index corner{below(0), below(1)};
  std::optional<Location> nearest;
  double least = HUGE_VAL;
  // The four nodes around the point, and failing those the next ring.
  for (int ring = 0; ring < 2 && !nearest; ++ring) {
    for (int j = -ring; j < 2 + ring; ++j) {
      for (int i = -ring; i < 2 + ring; ++i) {
        const int n = node_at({corner[0] + i, corner[1] + j});
        if (n == kWall) continue;
        const double x = point[0] - nodes_[n].place[0];
        const double y = point[1] - nodes_[n].place[1];
        if (x * x + y * y >= least) continue;
        least = x * x + y * y;
        nearest = {n, {1, x, y, x * x / 2, y * y / 2, x * y}};
      }
    }
  }
  return nearest;
}

std::vector<DuctGrid::Taylor> DuctGrid::derivatives(std::span<const double> values) const {
  std::vector<Taylor> result(nodes_.size());
  for (std::size_t n = 0; n < nodes_.size(); ++n) {
    result[n][0] = values[n];
    const auto slope = [&](const Arm& arm) {
      return ((arm.to == kWall ? 0 : values[arm.to]) - values[n]) / arm.length;
    };
    for (const int axis : {0, 1}) {
      const auto& [down, up] = nodes_[n].arms[axis];
      result[n][1 + axis] = (slope(up) * down.length - slope(down) * up.length) / (down.length + up.length);
      result[n][3 + axis] = 2 * (slope(up) + slope(down)) / (down.length + up.length);
    }
  }
  // The mixed derivative is the mean change of each slope along the other axis.
  for (std::size_t n = 0; n < nodes_.size(); ++n) {
    int count = 0;
    for (const int axis : {0, 1}) {
      for (const int side : {0, 1}) {
        const Arm& arm = nodes_[n].arms[axis][side];
        if (arm.to == kWall) continue;
        result[n][5] += (2 * side - 1) * (result[arm.to][2 - axis] - result[n][2 - axis]) / arm.length;
        ++count;
      }
    }
    result[n][5] /= std::max(count, 1);
  }
  return result;
}

}  // namespace pumice
