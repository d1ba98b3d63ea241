// Connectivity, against a plain flood fill.
#include "geometry/pore_space.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <map>

#include "tests/support/masks.hpp"

namespace pumice::test {
namespace {

struct Flood {
  std::map<Int3, Int3> reached;  // each voxel, and where the walk met it in the unbounded tiling of the box
  std::array<bool, 3> crosses{};
};

Flood flood_from(const Mask& mask, Boundaries boundaries, const Int3& start) {
  const Int3& box = mask.size();
  Flood flood{{{start, start}}};
  Int3 least = start;
  Int3 most = start;
  for (std::vector<Int3> pending{start}; !pending.empty();) {
    const Int3 from = pending.back();
    pending.pop_back();
    for (int side = 0; side < 6; ++side) {
      Int3 next = from;
      next[side / 2] += side % 2 == 0 ? 1 : -1;
      Int3 voxel{};
      for (const Axis a : kAxes) voxel[a] = (next[a] % box[a] + box[a]) % box[a];
      if (!mask.fluid(voxel) || (boundaries == Boundaries::sealed && voxel != next)) continue;
      const auto [met, is_new] = flood.reached.emplace(voxel, next);
      if (is_new) pending.push_back(next);
      for (const Axis a : kAxes) {
        flood.crosses[a] = flood.crosses[a] || met->second[a] != next[a];
        least[a] = std::min(least[a], next[a]);
        most[a] = std::max(most[a], next[a]);
      }
    }
  }
  for (const Axis a : kAxes) {
    if (boundaries == Boundaries::sealed) flood.crosses[a] = most[a] - least[a] + 1 == box[a];
  }
  return flood;
}

TEST_CASE("the cells that carry flow are those that a flood fill finds") {
  for (unsigned seed = 0; seed < 60; ++seed) {
    std::mt19937 random(seed);
    const auto edge = [&] { return 1 + static_cast<int>(random() % 14); };
    const Mask mask = noise_mask({edge(), edge(), edge()}, 0.25 + 0.05 * (seed % 7), seed);
    const Boundaries boundaries = seed % 2 == 0 ? Boundaries::sealed : Boundaries::periodic;
    const PoreSpace pores(mask, boundaries, Ordering::morton);

    std::array<std::size_t, 3> paths{};
    std::map<Int3, std::array<bool, 3>> carries;
    for_each_voxel(mask.size(), [&](const Int3& voxel) {
      if (!mask.fluid(voxel) || carries.contains(voxel)) return;
      const Flood flood = flood_from(mask, boundaries, voxel);
      for (const auto& entry : flood.reached) carries[entry.first] = flood.crosses;
      for (const Axis a : kAxes) paths[a] += flood.crosses[a] ? 1 : 0;
    });
    for (const Axis a : kAxes) {
      INFO("seed ", seed, ", axis ", axis_name(a)[0]);
      const FlowDomain domain = pores.domain(a);
      CHECK(std::ranges::all_of(
          carries, [&](const auto& entry) { return domain.cells.contains(entry.first) == entry.second[a]; }));
      CHECK(pores.connected_count(a) == domain.cells.count());
      CHECK(pores.path_count(a) == paths[a]);
      CHECK(domain.paths.count == paths[a]);
    }
  }
}

TEST_CASE("a channel that touches both faces but does not meet itself carries no periodic flow") {
  const Mask mask = mask_of({8, 8, 3}, [](const Int3& v) {
    return v[kZ] == 1 && (v[kX] == 4 ? v[kY] >= 2 && v[kY] <= 5 : v[kY] == (v[kX] < 4 ? 2 : 5));
  });
  CHECK(PoreSpace(mask, Boundaries::sealed, Ordering::morton).path_count(kX) == 1);
  CHECK(PoreSpace(mask, Boundaries::periodic, Ordering::morton).path_count(kX) == 0);
  CHECK(face_mismatch(mask, kX) == 1);
}

}  // namespace
}  // namespace pumice::test
