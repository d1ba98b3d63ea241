// Cuts the curve: first between tiles, and then between the bricks of the tiles that a cut falls in.
#include "geometry/parts.hpp"

#include <algorithm>
#include <numeric>

#include "platform/team.hpp"

namespace pumice {
namespace {

// A cut that lies so many fluid voxels into a tile.
struct CutInTile {
  Int3 tile;
  std::size_t voxels;
};

std::vector<CutInTile> cuts_in_tiles(const Mask& mask, const BrickCurve& curve, const TileGrid& tiles) {
  const std::vector<std::uint32_t> counts = team::sum(fluid_by_tile(mask));
  const std::size_t total = std::reduce(counts.begin(), counts.end(), std::size_t{0});
  std::vector<CutInTile> cuts;
  const auto next_cut = [&] { return total * (cuts.size() + 1) / team::size(); };
  for (std::size_t before = 0; const Int3& tile : curve.tiles()) {
    const std::size_t after = before + counts[tiles.index(tile)];
    while (std::ssize(cuts) + 1 < team::size() && next_cut() <= after) cuts.push_back({tile, next_cut() - before});
    before = after;
  }
  return cuts;
}

}  // namespace

Parts::Parts(const Mask& mask, Ordering ordering) : box_(mask.size()), curve_(box_, ordering), tiles_(box_) {
  if (team::size() == 1) return;
  const std::vector<CutInTile> cuts = cuts_in_tiles(mask, curve_, tiles_);
  const Slab slab = own_slab(box_[kZ]);
  std::vector<std::uint32_t> counts(cuts.size() * kTileBricks);  // by cut, along the curve
  for (std::size_t c = 0; c < cuts.size(); ++c) {
    for_each_cube(cuts[c].tile, kTileEdge, kBrickEdge, box_, [&](const Int3& origin) {
      if (slab.holds(origin[kZ]))
        counts[c * kTileBricks + curve_.key(origin) % kTileBricks] = std::popcount(brick_of(mask, origin));
    });
  }
  team::combine(counts, team::Combine::sum);
  for (std::size_t c = 0; c < cuts.size(); ++c) {
    const std::span of_brick = std::span(counts).subspan(c * kTileBricks, kTileBricks);
    std::size_t brick = 0;
    for (std::size_t before = 0; brick < kTileBricks && before + of_brick[brick] / 2 < cuts[c].voxels;)
      before += of_brick[brick++];
    cuts_.push_back(curve_.key(cuts[c].tile) / kTileBricks * kTileBricks + brick);
  }

  tile_owners_.resize(tiles_.count());
  for_each_cube({}, kMaxBoxEdge, kTileEdge, box_, [&](const Int3& tile) {
    const std::uint64_t first = curve_.key(tile) / kTileBricks * kTileBricks;
    const int owner = owner_of_key(first);
    tile_owners_[tiles_.index(tile)] = owner == owner_of_key(first + kTileBricks - 1) ? owner : kShared;
  });
}

int Parts::owner_of_key(std::uint64_t key) const {
  return static_cast<int>(std::ranges::upper_bound(cuts_, key) - cuts_.begin());
}

void Parts::list_holders(const Int3& origin, const Periodic& periodic, std::vector<int>& holders) const {
  holders.assign(1, owner(origin));
  // Along each axis, a voxel of each brick within reach. A box may end in a thin brick, and wrap around.
  std::array<std::array<int, 2 * kGhostDepth + kBrickEdge>, 3> near{};
  Int3 counts{};
  for (const Axis axis : kAxes) {
    const int edge = box_[axis];
    for (int at = origin[axis] - kGhostDepth; at < std::min(origin[axis] + kBrickEdge, edge) + kGhostDepth;) {
      const bool is_inside = at >= 0 && at < edge;
      const int voxel = is_inside ? at : (at % edge + edge) % edge;
      if (is_inside || periodic[axis]) near[axis][counts[axis]++] = voxel;
      at += std::min(kBrickEdge - voxel % kBrickEdge, edge - voxel);
    }
  }
  for (const int z : std::span(near[kZ]).first(counts[kZ])) {
    for (const int y : std::span(near[kY]).first(counts[kY])) {
      for (const int x : std::span(near[kX]).first(counts[kX])) {
        const int process = owner({x, y, z});
        if (process != holders.front() && std::ranges::count(holders, process) == 0) holders.push_back(process);
      }
    }
  }
}

std::vector<BrickList> Parts::deal(const Mask& mask, const Periodic& periodic) const {
  std::vector<BrickList> to_each(team::size());
  std::vector<int> holders;
  const Slab slab = own_slab(box_[kZ]);
  for (int z = slab.first; z < slab.last; z += kBrickEdge) {
    for_each_brick_of_layer(mask, z, [&](const Int3& origin, VoxelBits voxels) {
      list_holders(origin, periodic, holders);
      for (const int process : holders) to_each[process].emplace_back(origin, voxels);
    });
  }
  return team::trade(std::move(to_each));
}

}  // namespace pumice
