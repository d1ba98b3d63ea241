// Builds the CPU's layout from the bricks.
#include "backends/cpu/plane_layout.hpp"

#include <algorithm>

#include "geometry/adjacency.hpp"
#include "platform/threads.hpp"

namespace pumice::cpu {
namespace {

std::size_t blocks_for(std::size_t cells) { return divide_up(cells, kBlockCells); }

// The links of one brick of a row of bricks.
struct RowBrick {
  VoxelBits voxels;
  Int3 origin;
  std::array<VoxelBits, kD3Q27 - 1> linked;
};

void read_brick_row(const Cells& cells, Int3 origin, std::vector<RowBrick>& row) {
  row.clear();
  for (origin[kX] = 0; origin[kX] < cells.box()[kX]; origin[kX] += kBrickEdge) {
    if (cells.brick(origin).voxels == 0 || cells.is_ghost(cells.brick(origin).first_piece)) continue;
    const BrickLinks links(cells, origin);
    const std::array<VoxelBits, kD3Q27> to_ghosts = links.to_ghosts();
    RowBrick& brick = row.emplace_back(RowBrick{cells.brick(origin).voxels, origin, {}});
    for (int q = 1; q < cells.linking().directions; ++q) brick.linked[q - 1] = links.linked(q) & ~to_ghosts[q];
  }
}

// Appends to each direction's word, at bit `at`, the link bits of `count` voxels from `bit` on.
template <std::size_t links>
void append_links(u64 (&words)[links], std::size_t at, const RowBrick& brick, int bit, int count) {
  const u64 run = (u64{1} << count) - 1;
  for (std::size_t k = 0; k < links; ++k) words[k] |= (brick.linked[k] >> bit & run) << at;
}

}  // namespace

template <int directions>
PlaneLayout<directions>::PlaneLayout(Backend& backend, const Cells& cells, bool walls_descend)
    : across_(cells.box()[kY] > cells.box()[kZ] ? kY : kZ), walls_descend_(walls_descend) {
  size_planes(cells);
  block_links_ = Buffer<BlockLinks<directions>>(backend, block_count_);
  block_starts_ = Buffer<BlockStart>(backend, block_count_);
  piece_ = Buffer<PieceIndex>(backend, (block_count_ + 1) * kBlockCells);
  piece_.write(std::array<PieceIndex, kBlockCells>{}, block_count_ * kBlockCells);
  position_ = Buffer<u32>(backend, cells.count());
  block_links_.clear();
  parallel_ranges(planes_.size(), kBrickEdge, [&](std::size_t first, std::size_t last) {
    if (std::ranges::none_of(std::span(planes_).subspan(first, last - first), &Plane::cells)) return;
    place_cells(cells, static_cast<int>(first));
    for (std::size_t plane = first; plane < last; ++plane) count_links(plane);
  });
}

template <int directions>
void PlaneLayout<directions>::size_planes(const Cells& cells) {
  planes_.resize(cells.box()[across_]);
  for (const Piece& piece : cells.pieces()) {
    const int first = piece.origin[across_];
    for (int plane = first; plane < std::min(first + kBrickEdge, cells.box()[across_]); ++plane) {
      planes_[plane].cells += std::popcount(piece.voxels & brick_layer(across_, plane - first));
    }
  }
  for (Plane& plane : planes_) {
    plane.first_block = block_count_;
    plane.first_slot = slot_count_;
    // The odd multiple of kOverrun keeps the arrays in different cache sets.
    plane.stride = blocks_for(plane.cells) * kBlockCells + std::size_t{3} * kOverrun;
    block_count_ += blocks_for(plane.cells);
    slot_count_ += kDirections * plane.stride;
  }
}

template <int directions>
void PlaneLayout<directions>::place_cells(const Cells& cells, int first_plane) {
  const Axis rows = across_ == kZ ? kY : kZ;
  auto* const blocks = static_cast<BlockLinks<directions>*>(block_links_);
  auto* const piece_at = static_cast<PieceIndex*>(piece_);
  auto* const position_of = static_cast<u32*>(position_);
  const int layers = std::min(kBrickEdge, cells.box()[across_] - first_plane);
  std::array<std::size_t, kBrickEdge> next{};
  for (int layer = 0; layer < layers; ++layer) next[layer] = planes_[first_plane + layer].first_block * kBlockCells;

  // Takes the brick's voxels among `line`, which lie along x, a run of neighbours at a time.
  const auto place = [&](const RowBrick& brick, VoxelBits line, std::size_t& at) {
    for (VoxelBits left = brick.voxels & line; left != 0;) {
      const int bit = std::countr_zero(left);
      const int count = std::min(std::countr_one(left >> bit), static_cast<int>(64 - at % 64));
      append_links(blocks[at / kBlockCells].linked[at % kBlockCells / 64], at % 64, brick, bit, count);
      const PieceIndex piece = cells.piece_at(voxel_of(brick.origin, bit));
      const CellIndex first_cell = cells.pieces()[piece].cell(bit);
      for (int i = 0; i < count; ++i, ++at) {
        piece_at[at] = piece;
        position_of[first_cell + i] = static_cast<u32>(at);
      }
      left ^= ((u64{1} << count) - 1) << bit;
    }
  };

  std::vector<RowBrick> brick_row;
  Int3 origin{};
  origin[across_] = first_plane;
  for (; origin[rows] < cells.box()[rows]; origin[rows] += kBrickEdge) {
    read_brick_row(cells, origin, brick_row);
    for (int layer = 0; layer < layers; ++layer) {
      for (int row = 0; row < kBrickEdge; ++row) {
        const VoxelBits line = brick_layer(across_, layer) & brick_layer(rows, row);
        for (const RowBrick& brick : brick_row) place(brick, line, next[layer]);
      }
    }
  }
  // Padding adds zeros to a piece, which must be one that no other thread is adding to.
  for (std::size_t at : std::span(next).first(layers)) {
    for (; at % kBlockCells != 0; ++at) piece_at[at] = piece_at[at - 1];
  }
}

template <int directions>
void PlaneLayout<directions>::count_links(std::size_t index) {
  Plane& plane = planes_[index];
  for (std::size_t block = plane.first_block; block < plane.first_block + blocks_for(plane.cells); ++block) {
    BlockStart& start = static_cast<BlockStart*>(block_starts_)[block];
    start.plane = static_cast<u32>(index);
    for (int word = 0; word < kBlockWords; ++word) {
      for (int k = 0; k < kLinks; ++k) {
        start.links_before[word][k] = plane.link_count[k];
        plane.link_count[k] += std::popcount(block_links()[block].linked[word][k]);
      }
    }
  }
}

template <int directions>
[[gnu::always_inline]] inline std::size_t PlaneLayout<directions>::first_link(std::size_t plane, int q,
                                                                              bool odd_step) const {
  const bool from_neighbour = odd_step && planes_[plane].link_count[q - 1] > 0;
  return from_neighbour ? planes_[plane + kSteps[q][across_]].array(opposite(q)) : planes_[plane].array(q);
}

template <int directions>
[[gnu::always_inline]] inline std::size_t PlaneLayout<directions>::slot_at(std::size_t position, int q,
                                                                           bool odd_step) const {
  const std::size_t word = position % kBlockCells / 64;
  const BlockStart& start = block_starts()[position / kBlockCells];
  const Plane& plane = planes_[start.plane];
  const std::size_t in_plane = position - plane.first_block * kBlockCells;
  if (q == 0) return plane.first_slot + in_plane;
  const u64 linked = block_links()[position / kBlockCells].linked[word][q - 1];
  const std::size_t links_before = start.links_before[word][q - 1] + rank_of(linked, static_cast<int>(position % 64));
  const std::size_t walls_before = in_plane - links_before;
  const std::size_t link = first_link(start.plane, q, odd_step) + links_before;
  const std::size_t wall = plane.array(q) + first_wall(plane, q) + (walls_descend_ ? -1 - walls_before : walls_before);
  const std::size_t is_linked = linked >> (position % 64) & 1;
  return wall + is_linked * (link - wall);  // a branch here would be a toss of a coin
}

template <int directions>
typename PlaneLayout<directions>::Slots PlaneLayout<directions>::slots(CellIndex cell, bool odd_step) const {
  const std::size_t at = position(cell);
  Slots slots{};
  UNROLL
  for (int q = 0; q < kDirections; ++q) slots[q] = slot_at(at, q, odd_step);
  return slots;
}

template <int directions>
std::size_t PlaneLayout<directions>::even_slot(CellIndex cell, int q) const {
  return slot_at(position(cell), q, false);
}

template <int directions>
PlaneStreams PlaneLayout<directions>::streams(std::size_t index, bool odd_step, std::byte* populations,
                                              std::size_t value_bytes) const {
  const Plane& plane = planes_[index];
  const auto address = [&](std::size_t slot) { return populations + slot * value_bytes; };
  PlaneStreams streams{
      address(plane.first_slot),
      {},
      {},
      block_links() + plane.first_block,
      static_cast<const PieceIndex*>(piece_) + plane.first_block * kBlockCells,
      cell_.size() == 0 ? nullptr : static_cast<const CellIndex*>(cell_) + plane.first_block * kBlockCells,
      plane.cells};
  for (int q = 1; q < kDirections; ++q) {
    streams.links[q - 1] = address(first_link(index, q, odd_step));
    streams.walls[q - 1] = address(plane.array(q) + first_wall(plane, q));
  }
  return streams;
}

template <int directions>
void PlaneLayout<directions>::list_cells(Backend& backend) {
  if (cell_.size() > 0) return;
  cell_ = Buffer<CellIndex>(backend, block_count_ * kBlockCells);
  parallel_for(position_.size(), 65536, [&](CellIndex cell) { static_cast<CellIndex*>(cell_)[position(cell)] = cell; });
}

template <int directions>
void PlaneLayout<directions>::regroup(std::span<const PieceIndex> groups) {
  auto* const group_at = static_cast<PieceIndex*>(piece_);
  parallel_for(groups.size(), 65536, [&](CellIndex cell) { group_at[position(cell)] = groups[cell]; });
  for (const Plane& plane : planes_) {
    for (std::size_t at = plane.first_block * kBlockCells + plane.cells; at % kBlockCells != 0; ++at)
      group_at[at] = group_at[at - 1];
  }
}

template class PlaneLayout<kD3Q19>;
template class PlaneLayout<kD3Q27>;

}  // namespace pumice::cpu
