// Many spheres, sorted into bins, so that a link is tested against only a few.
#include "geometry/regions/sphere_grid.hpp"

#include <numeric>

#include "geometry/adjacency.hpp"
#include "geometry/regions/mask_rows.hpp"
#include "geometry/regions/round_solid.hpp"

namespace pumice {
namespace {

// How far a link reaches from the nearest voxel of the box along an axis, where it lies in the box.
constexpr double kReach = 1.01;

// About four bins for each sphere.
int bin_shift(std::size_t spheres, const Int3& box) {
  const double voxels_each = static_cast<double>(voxel_count(box)) / static_cast<double>(spheres + 1);
  return std::clamp(static_cast<int>(std::log2(voxels_each / 4) / 3), 2, 4);
}

// The whole numbers from `low` to `high` that lie below `count`, as a half-open range.
std::array<int, 2> within(double low, double high, int count) {
  return {static_cast<int>(std::clamp<double>(std::ceil(low), 0, count)),
          static_cast<int>(std::clamp<double>(std::floor(high) + 1, 0, count))};
}

}  // namespace

SphereGrid::SphereGrid(std::vector<Sphere> spheres, const Int3& box)
    : spheres_(std::move(spheres)), box_(box), shift_(bin_shift(spheres_.size(), box)) {
  for (const Axis axis : kAxes) bins_[axis] = ((box[axis] - 1) >> shift_) + 1;
  slabs_.resize(bins_[kZ]);
  for (std::uint32_t s = 0; s < spheres_.size(); ++s) {
    for (auto [z, end] = bins_near(spheres_[s], kZ); z < end; ++z) slabs_[z].spheres.push_back(s);
  }
  parallel_for(slabs_.size(), 1, [&](std::size_t z) { fill_bins(static_cast<int>(z)); });
}

std::array<int, 2> SphereGrid::bins_near(const Sphere& sphere, Axis axis) const {
  const double reach = sphere.radius + kReach;
  const auto [first, end] = within(sphere.centre[axis] - reach, sphere.centre[axis] + reach, box_[axis]);
  return {first >> shift_, first < end ? ((end - 1) >> shift_) + 1 : 0};
}

void SphereGrid::fill_bins(int z) {
  Slab& slab = slabs_[z];
  slab.starts.resize(static_cast<std::size_t>(bins_[kX]) * bins_[kY] + 1);
  const double half = ((1 << shift_) - 1) / 2.0;
  std::vector<std::array<std::uint32_t, 2>> found;
  for (const std::uint32_t s : slab.spheres) {
    const Sphere& sphere = spheres_[s];
    const auto gap2 = [&](Axis axis, int bin) {
      const double gap = std::max(0.0, std::abs((bin << shift_) + half - sphere.centre[axis]) - half - kReach);
      return gap * gap;
    };
    const auto [first_x, end_x] = bins_near(sphere, kX);
    for (auto [y, end_y] = bins_near(sphere, kY); y < end_y; ++y) {
      const double left2 = sphere.radius * sphere.radius - gap2(kZ, z) - gap2(kY, y);
      for (int x = first_x; x < end_x; ++x) {
        if (gap2(kX, x) > left2) continue;
        found.push_back({static_cast<std::uint32_t>(y * bins_[kX] + x), s});
        ++slab.starts[found.back()[0]];
      }
    }
  }
  std::partial_sum(slab.starts.begin(), slab.starts.end(), slab.starts.begin());
  slab.members.resize(found.size());
  for (const auto& [bin, s] : found) slab.members[--slab.starts[bin]] = s;
}

void SphereGrid::draw(Mask& mask) const {
  mask.for_each_plane([&](int z) {
    for (const std::uint32_t s : slabs_[z >> shift_].spheres) {
      const auto& [centre, radius] = spheres_[s];
      const double disc2 = (radius + kSkin) * (radius + kSkin) - (z - centre[kZ]) * (z - centre[kZ]);
      if (disc2 < 0) continue;
      for (auto [y, end] = within(centre[kY] - std::sqrt(disc2), centre[kY] + std::sqrt(disc2), box_[kY]); y < end;
           ++y) {
        const double half = std::sqrt(std::max(0.0, disc2 - (y - centre[kY]) * (y - centre[kY])));
        set_run(mask, y, z, centre[kX] - half, centre[kX] + half, false);
      }
    }
  });
}

std::optional<double> SphereGrid::first_hit(const Int3& voxel, int q) const {
  const auto bin = [&](Axis axis) { return std::clamp(voxel[axis], 0, box_[axis] - 1) >> shift_; };
  const Slab& slab = slabs_[bin(kZ)];
  const std::size_t index = static_cast<std::size_t>(bin(kY)) * bins_[kX] + bin(kX);
  const Vector3 from = to_vector(voxel);
  const Vector3 step = to_vector(neighbour_of({}, q));
  const double step2 = dot(step, step);
  double first = Chord::kFar;
  for (std::uint32_t m = slab.starts[index]; m < slab.starts[index + 1]; ++m) {
    const Sphere& sphere = spheres_[slab.members[m]];
    const Vector3 ahead = sphere.centre - from;
    const double along = dot(ahead, step);
    const double radius = sphere.radius + 2 * kSkin;
    const double depth2 = along * along - step2 * (dot(ahead, ahead) - radius * radius);
    if (along > 0 && depth2 >= 0) first = std::min(first, along - std::sqrt(depth2));
  }
  return first <= step2 ? std::optional(first / step2) : std::nullopt;
}

}  // namespace pumice
