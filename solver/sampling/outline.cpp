// Lines across a polygon, by the even-odd rule.
#include "solver/sampling/outline.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace pumice {

Outline::Outline(const Opening& opening) : centre_m_(opening.centre_m) {
  if (opening.outline.size() < 3) throw std::invalid_argument("An opening needs an outline.");
  const Opening::Edge longest = std::ranges::max(opening.outline, {}, [](const Opening::Edge& edge) {
    return std::pair(!edge.is_wall, length(edge.to - edge.from));
  });
  axes_[1] = normalised(cross(opening.normal, longest.to - longest.from));
  axes_[0] = normalised(cross(axes_[1], opening.normal));

  low_ = high_ = project(longest.from);
  for (const Opening::Edge& edge : opening.outline) {
    edges_.push_back({project(edge.from), project(edge.to), edge.is_wall});
    for (const int axis : {0, 1}) {
      low_[axis] = std::min({low_[axis], edges_.back().from[axis], edges_.back().to[axis]});
      high_[axis] = std::max({high_[axis], edges_.back().from[axis], edges_.back().to[axis]});
    }
  }
  for (const int axis : {0, 1}) {
    bands_[axis].resize(std::min<std::size_t>(edges_.size(), 1024));
    for (std::size_t e = 0; e < edges_.size(); ++e) {
      const auto [least, most] = std::minmax(edges_[e].from[1 - axis], edges_[e].to[1 - axis]);
      for (std::size_t b = band(axis, least); b <= band(axis, most); ++b) bands_[axis][b].push_back(e);
    }
  }
}

Outline::Point Outline::project(const Vector3& position_m) const {
  return {dot(position_m - centre_m_, axes_[0]), dot(position_m - centre_m_, axes_[1])};
}

Vector3 Outline::position_m(const Point& point) const { return centre_m_ + point[0] * axes_[0] + point[1] * axes_[1]; }

std::size_t Outline::band(int axis, double level) const {
  const auto count = static_cast<double>(bands_[axis].size());
  return static_cast<std::size_t>(std::clamp((level - low(1 - axis)) / width(1 - axis) * count, 0.0, count - 1));
}

template <class Body>
void Outline::for_each_crossing(int axis, double level, const Body& body) const {
  const int across = 1 - axis;
  for (const std::size_t e : bands_[axis][band(axis, level)]) {
    const Edge& edge = edges_[e];
    if ((edge.from[across] <= level) == (edge.to[across] <= level)) continue;
    const double share = (level - edge.from[across]) / (edge.to[across] - edge.from[across]);
    body(Crossing{std::lerp(edge.from[axis], edge.to[axis], share), &edge});
  }
}

std::vector<Outline::Crossing> Outline::crossings(int axis, double level) const {
  std::vector<Crossing> found;
  for_each_crossing(axis, level, [&](const Crossing& crossing) { found.push_back(crossing); });
  std::ranges::sort(found, {}, &Crossing::at);
  return found;
}

bool Outline::contains(const Point& point) const {
  bool inside = false;
  for_each_crossing(0, point[1], [&](const Crossing& crossing) { inside = inside != (crossing.at < point[0]); });
  return inside;
}

}  // namespace pumice
