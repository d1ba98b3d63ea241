// Sorts a boundary's links into those that a chunk serves in local memory and those served between the passes.
#include <algorithm>
#include <numeric>

#include "backends/gpu/chunk_layout.hpp"
#include "geometry/adjacency.hpp"
#include "platform/threads.hpp"

namespace pumice::gpu {
namespace {

constexpr u64 kSpareSlot = ~u64{0};  // until it has been given one

class ChunkFinder {
 public:
  ChunkFinder(std::span<const Chunk> chunks, const ChunkLayout& layout) : position_(layout.position) {
    for (std::size_t chunk = 0; chunk < chunks.size(); ++chunk) {
      chunk_of_batch_.resize(chunks[chunk].first_batch + divide_up(chunks[chunk].cells, kBatchCells),
                             static_cast<u32>(chunk));
    }
  }

  u32 operator()(CellIndex cell) const { return chunk_of_batch_[position_[cell] / kBatchCells]; }

 private:
  std::span<const u32> position_;
  std::vector<u32> chunk_of_batch_;
};

SeamWall seam_wall(const BoundaryLink& link, u32 index, const ChunkLayout& layout, const ChunkFinder& chunk_of) {
  const u64 slot = layout.slot(link.cell, link.direction);
  if (link.behind == kNoCell) return {slot, slot, 0, link.shares, index, 0};
  const int to_back_slot = (opposite(link.direction) - link.direction) * kBatchCells;
  if (link.behind >= layout.position.size()) return {slot, kSpareSlot, to_back_slot, link.shares, index, 0};
  // Links between chunks stream in the seam pass, and those inside one at the start of the chunk pass.
  const u32 unswapped = link.wraps ? 0 : chunk_of(link.behind) != chunk_of(link.cell) ? 1 : 2;
  return {slot, layout.slot(link.behind, link.direction), to_back_slot, link.shares, index, unswapped};
}

HostArray<u64> watched_slots(const Cells& cells, std::span<const CellIndex> watched, const ChunkLayout& layout,
                             const ChunkFinder& chunk_of) {
  HostArray<u64> slots(watched.size() * layout.directions);
  parallel_for(watched.size(), 1024, [&](std::size_t i) {
    const Int3 voxel = cells.voxel_at(watched[i]);
    for (int q = 0; q < layout.directions; ++q) {
      const CellIndex far = is_linked(cells, voxel, q, {}) ? cells.cell_at(neighbour_of(voxel, q)) : watched[i];
      slots[q * watched.size() + i] = far >= cells.count() || chunk_of(far) == chunk_of(watched[i])
                                          ? layout.slot(watched[i], q)
                                          : layout.slot(far, opposite(q));
    }
  });
  return slots;
}

}  // namespace

HostArray<VoxelBits> boundary_seam_voxels(const Cells& cells, const Boundary& boundary) {
  HostArray<VoxelBits> voxels(cells.pieces().size());
  std::ranges::fill(voxels, 0);
  const auto mark = [&](CellIndex cell) {
    const Int3 voxel = cells.voxel_at(cell);
    voxels[cells.piece_at(voxel)] |= VoxelBits{1} << bit_of(voxel);
  };
  std::ranges::for_each(boundary.watched, mark);
  for (const BoundaryLink& link : std::span(boundary.links).first(boundary.driven)) {
    mark(link.cell);
    if (link.behind < cells.count()) mark(link.behind);
  }
  return voxels;
}

void place_boundary(Backend& backend, const Cells& cells, const Boundary& boundary, std::span<Chunk> chunks,
                    ChunkLayout& layout) {
  const ChunkFinder chunk_of(chunks, layout);
  const auto between = static_cast<u32>(chunks.size());
  HostArray<u32> home(boundary.links.size());  // a chunk, or `between`
  parallel_for(home.size(), 16384, [&](std::size_t i) {
    const BoundaryLink& link = boundary.links[i];
    const bool stays = link.behind == kNoCell ||
                       (link.behind < cells.count() && !link.wraps && chunk_of(link.behind) == chunk_of(link.cell));
    home[i] = i >= boundary.driven && stays ? chunk_of(link.cell) : between;
  });
  std::vector<u32> next(chunks.size() + 1);
  for (const u32 chunk : home) ++next[chunk];
  std::exclusive_scan(next.begin(), next.end(), next.begin(), u32{0});
  for (std::size_t c = 0; c < chunks.size(); ++c) {
    chunks[c].first_wall = next[c];
    chunks[c].walls = next[c + 1] - next[c];
  }
  HostArray<TileWall> tile_walls(next.back());
  HostArray<SeamWall> seam_walls(home.size() - tile_walls.size());
  HostArray<u32> order(home.size());
  for (u32 i = 0; i < home.size(); ++i) order[next[home[i]]++] = i;

  parallel_for(order.size(), 16384, [&](std::size_t at) {
    const BoundaryLink& link = boundary.links[order[at]];
    const SeamWall wall = seam_wall(link, order[at], layout, chunk_of);
    if (at >= tile_walls.size()) {
      seam_walls[at - tile_walls.size()] = wall;
      return;
    }
    const u64 start = slot_in_lattice(chunks[home[order[at]]].first_batch * kBatchCells, layout.directions);
    tile_walls[at] = {static_cast<u16>(wall.slot - start), static_cast<u16>(wall.behind_slot - start), link.shares};
  });
  for (SeamWall& wall : seam_walls) {
    if (wall.behind_slot != kSpareSlot) continue;
    wall.behind_slot = layout.slot_count();
    layout.spare_swaps.push_back({wall.slot + wall.to_back_slot, 2 * wall.behind_slot});
  }
  layout.tile_walls = Buffer<TileWall>(backend, tile_walls);
  layout.tile_wall_links = Buffer<u32>(backend, std::span<const u32>(order).first(tile_walls.size()));
  layout.seam_walls = Buffer<SeamWall>(backend, seam_walls);
  layout.watched_slots = Buffer<u64>(backend, watched_slots(cells, boundary.watched, layout, chunk_of));
}

}  // namespace pumice::gpu
