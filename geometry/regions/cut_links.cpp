// The links that reach no other cell, and where they end.
#include "geometry/regions/cut_links.hpp"

#include "geometry/adjacency.hpp"
#include "platform/threads.hpp"

namespace pumice {
namespace {

constexpr std::size_t kPiecesPerTask = 512;

// For each direction, the piece's voxels that are not linked along it.
std::array<VoxelBits, kD3Q27> unlinked(const Cells& cells, const Piece& piece, const Periodic& periodic) {
  const BrickLinks regular(cells, piece.origin);
  std::array<VoxelBits, kD3Q27> cut{};
  for (int q = 1; q < cells.linking().directions; ++q) {
    cut[q] = piece.voxels & ~regular.linked(q);
    if (cut[q] == 0) continue;
    const Int3 step = neighbour_of({}, q);
    VoxelBits wrapping = 0;
    for (const Axis axis : kAxes) {
      if (periodic[axis] && step[axis] != 0) wrapping |= voxels_on_face(cells.box(), piece, axis, (step[axis] + 1) / 2);
    }
    for_each_bit(cut[q] & wrapping, [&](int bit) {
      if (is_linked(cells, voxel_of(piece.origin, bit), q, periodic)) cut[q] ^= VoxelBits{1} << bit;
    });
  }
  return cut;
}

BoundaryHit link_end(const BoundaryQuery& first_hit, const Int3& voxel, int q) {
  if (const std::optional<BoundaryHit> hit = first_hit(voxel, q)) return *hit;
  // It slips between solid voxels, and takes the wall of one of them.
  for (const Axis axis : kAxes) {
    if (component(q, axis) == 0) continue;
    const std::optional<BoundaryHit> beside = first_hit(voxel, 2 * axis + (component(q, axis) > 0 ? 1 : 2));
    if (beside && !beside->part.is_opening) return {0.5, beside->part};
  }
  return {0.5, BoundaryPart::wall(0)};
}

}  // namespace

HostArray<CutLink> cut_links(const Cells& cells, const Periodic& periodic, const BoundaryQuery& first_hit) {
  std::vector<std::vector<CutLink>> lists(cells.pieces().size() / kPiecesPerTask + 1);
  parallel_ranges(cells.pieces().size(), kPiecesPerTask, [&](std::size_t first, std::size_t last) {
    std::vector<CutLink> list;
    for (const Piece& piece : cells.pieces().subspan(first, last - first)) {
      const std::array<VoxelBits, kD3Q27> cut = unlinked(cells, piece, periodic);
      VoxelBits any = 0;
      for (const VoxelBits voxels : cut) any |= voxels;
      for_each_bit(any, [&](int bit) {
        const Int3 voxel = voxel_of(piece.origin, bit);
        std::uint64_t directions = 0;
        for (int q = 1; q < kD3Q27; ++q) directions |= (cut[q] >> bit & 1) << q;
        for_each_bit(directions, [&](int q) {
          const BoundaryHit end = link_end(first_hit, voxel, q);
          const CellIndex behind = (directions >> opposite(q) & 1) != 0
                                       ? kNoCell
                                       : cells.cell_at(periodic_neighbour(voxel, opposite(q), cells.box(), periodic));
          list.push_back({piece.cell(bit), behind, static_cast<float>(std::clamp(end.distance, 0.0, 1.0)),
                          static_cast<std::uint8_t>(q), end.part.is_opening, end.part.index});
        });
      });
    }
    lists[first / kPiecesPerTask] = std::move(list);
  });
  std::vector<std::size_t> starts{0};
  for (const std::vector<CutLink>& list : lists) starts.push_back(starts.back() + list.size());
  HostArray<CutLink> links(starts.back());
  parallel_for(lists.size(), 4,
               [&](std::size_t t) { std::ranges::copy(std::exchange(lists[t], {}), links.data() + starts[t]); });
  return links;
}

}  // namespace pumice
