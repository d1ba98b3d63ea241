// A plane with unit normal n has |nx| + |ny| + |nz| voxel faces for each unit of area. So all faces are counted, and a
// sample of them gives the mean of that factor.
#include "geometry/surface.hpp"

#include <cmath>
#include <numeric>
#include <random>
#include <vector>

#include "geometry/brick.hpp"
#include "platform/stratified_sample.hpp"
#include "platform/team.hpp"

namespace pumice {
namespace {

constexpr std::size_t kSamples = 4000;
constexpr int kReach = kWallAreaReach - 1;  // of the window that a normal is taken over

class Faces {
 public:
  Faces(const Mask& mask, Boundaries boundaries) : mask_(mask), periodic_(boundaries == Boundaries::periodic) {}

  // Calls body(axis, voxel, bits) for plane z. Bit b is set if voxel + (b, 0, 0) differs from the next along the axis.
  template <class Body>
  void for_each_word(int z, const Body& body) const {
    const Int3& size = mask_.size();
    for (int y = 0; y < size[kY]; ++y) {
      const std::span row = mask_.row(y, z);
      const std::span row_y = mask_.row(next(y, kY), z);
      const std::span row_z = mask_.row(y, next(z, kZ));
      for (std::size_t w = 0; w < row.size(); ++w) {
        const Int3 first{static_cast<int>(64 * w), y, z};
        const int last = std::min(first[kX] + 63, size[kX] - 1);
        const auto beyond = static_cast<std::uint64_t>(mask_.fluid({next(last, kX), y, z}));
        body(kX, first, row[w] ^ (row[w] >> 1 | beyond << last % 64));
        body(kY, first, row[w] ^ row_y[w]);
        body(kZ, first, row[w] ^ row_z[w]);
      }
    }
  }

  // The true area that the face after `voxel` along `axis` stands for. The faces around it add up to the wall's normal.
  // Those that look the opposite way are left out: they are the far side of a thin pore or grain.
  [[nodiscard]] double area_of(const Int3& voxel, Axis axis) const {
    const int own_step = step(voxel, axis);
    if (own_step == 0) return 1;
    std::array<double, 3> normal{};
    constexpr int kWidth = 2 * kReach + 1;
    for (int i = 0; i < kWidth * kWidth * kWidth; ++i) {
      const Int3 offset{i % kWidth - kReach, i / kWidth % kWidth - kReach, i / kWidth / kWidth - kReach};
      Int3 near{};
      for (const Axis a : kAxes) near[a] = inside(voxel[a] + offset[a], a);
      for (const Axis facing : kAxes) {
        const int sign = periodic_ || near[facing] == voxel[facing] + offset[facing] ? step(near, facing) : 0;
        if (sign == 0 || (facing == axis && sign != own_step)) continue;
        double weight = 1;
        for (const Axis a : kAxes)
          weight *= std::max(0.0, kReach - std::abs(offset[a] + (a == facing ? 0.5 : 0) - (a == axis ? 0.5 : 0)));
        normal[facing] += sign * weight;
      }
    }
    return std::hypot(normal[kX], normal[kY], normal[kZ]) /
           (std::abs(normal[kX]) + std::abs(normal[kY]) + std::abs(normal[kZ]));
  }

 private:
  // Outside a sealed box its outermost voxels go on.
  [[nodiscard]] int inside(int coordinate, Axis axis) const {
    const int size = mask_.size()[axis];
    if (coordinate >= 0 && coordinate < size) return coordinate;
    return periodic_ ? (coordinate % size + size) % size : std::clamp(coordinate, 0, size - 1);
  }

  [[nodiscard]] int next(int coordinate, Axis axis) const { return inside(coordinate + 1, axis); }

  // 1 from solid into fluid, -1 from fluid into solid, else 0.
  [[nodiscard]] int step(const Int3& voxel, Axis axis) const {
    Int3 after = voxel;
    after[axis] = next(voxel[axis], axis);
    return static_cast<int>(mask_.fluid(after)) - static_cast<int>(mask_.fluid(voxel));
  }

  const Mask& mask_;
  bool periodic_;
};

}  // namespace

double wall_face_area(const Mask& mask, Boundaries boundaries, const Int3& voxel, Axis axis) {
  return Faces(mask, boundaries).area_of(voxel, axis);
}

double wall_area(const Mask& mask, Boundaries boundaries) {
  const MaskPlanes held(mask, kWallAreaReach);
  const Faces faces(*held, boundaries);
  std::vector<std::size_t> before(mask.size()[kZ] + 1);
  mask.for_each_plane([&](int z) {
    std::size_t count = 0;
    faces.for_each_word(z, [&](Axis, const Int3&, std::uint64_t bits) { count += std::popcount(bits); });
    before[z + 1] = count;
  });
  team::combine(before, team::Combine::sum);
  std::inclusive_scan(before.begin(), before.end(), before.begin());
  const std::size_t total = before.back();

  const auto drawn = stratified_sample<std::size_t>(total, kSamples, std::mt19937_64(1));
  std::vector<double> areas(drawn.size());
  mask.for_each_plane([&](int z) {
    std::size_t seen = before[z];
    std::size_t i = std::ranges::lower_bound(drawn, seen) - drawn.begin();
    faces.for_each_word(z, [&](Axis axis, const Int3& first, std::uint64_t bits) {
      if (i == drawn.size() || drawn[i] >= seen + std::popcount(bits)) {
        seen += std::popcount(bits);
        return;
      }
      for_each_bit(bits, [&](int bit) {
        if (i < drawn.size() && drawn[i] == seen)
          areas[i++] = faces.area_of({first[kX] + bit, first[kY], first[kZ]}, axis);
        ++seen;
      });
    });
  });
  team::combine(areas, team::Combine::sum);
  return total == 0
             ? 0
             : std::reduce(areas.begin(), areas.end()) / static_cast<double>(areas.size()) * static_cast<double>(total);
}

}  // namespace pumice
