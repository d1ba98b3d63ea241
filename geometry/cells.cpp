// Stream compaction of a mask: bricks, their pieces, and their order along the curve.
#include "geometry/cells.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <utility>
#include <vector>

#include "geometry/parts.hpp"
#include "platform/errors.hpp"
#include "platform/threads.hpp"

namespace pumice {

Cells::Cells(const Mask& mask, Ordering ordering, Linking linking)
    : Cells(mask, std::make_shared<Parts>(mask, ordering), std::move(linking)) {}

Cells::Cells(const Mask& mask, std::shared_ptr<const Parts> parts, Linking linking)
    : linking_(std::move(linking)), box_(mask.size()), parts_(std::move(parts)), tiles_(box_) {
  if (team::size() == 1) {
    make_tiles(fluid_by_tile(mask));
    parallel_ranges(box_[kZ], kBrickEdge, [&](std::size_t z, std::size_t) {
      for_each_brick_of_layer(mask, static_cast<int>(z), std::bind_front(&Cells::fill_brick, this));
    });
  } else {
    const std::vector<BrickList> lists = parts_->deal(mask, linking_.periodic);
    std::vector<std::uint32_t> counts(tiles_.count());
    for (const BrickList& list : lists) {
      for (const BrickVoxels& brick : list) counts[tiles_.index(brick.origin())] += std::popcount(brick.voxels);
    }
    make_tiles(counts);
    for (const BrickList& list : lists)
      parallel_for(list.size(), 4096, [&](std::size_t i) { fill_brick(list[i].origin(), list[i].voxels); });
  }
  list_pieces();
  find_ghosts();
  number_cells();
}

Cells::Cells(const Cells& all, std::span<const PieceIndex> kept)
    : linking_(all.linking_), box_(all.box_), parts_(all.parts_), tiles_(box_), pieces_(kept.size()) {
  parallel_for(kept.size(), 65536, [&](std::size_t p) { pieces_[p] = all.pieces_[kept[p]]; });
  find_ghosts();
  index_pieces();
}

Cells::Cells(const Int3& box, HostArray<Piece> pieces) : box_(box), tiles_(box), pieces_(std::move(pieces)) {
  piece_halo_.own = pieces_.size();
  index_pieces();
}

void Cells::make_tiles(std::span<const std::uint32_t> fluid) {
  if (const std::size_t count = std::reduce(fluid.begin(), fluid.end(), std::size_t{0}); count > kMaxCells) {
    throw ResourceError(fmt::format(
        "One process would hold {} fluid voxels, and can hold at most {}. Use more processes, or crop the sample.",
        count, kMaxCells));
  }
  std::uint32_t used = 1;
  tile_slots_.resize(fluid.size());
  std::ranges::transform(fluid, tile_slots_.begin(), [&](std::uint32_t count) { return count > 0 ? used++ : 0; });
  require_host_memory("The index of the sample's voxels", used * kTileBricks * sizeof(Brick));
  bricks_.resize(used * kTileBricks);
  parallel_for(bricks_.size(), std::size_t{1} << 17, [&](std::size_t i) { bricks_[i] = {}; });
}

void Cells::fill_brick(const Int3& origin, VoxelBits voxels) {
  Brick& here = bricks_[brick_index(origin)];
  here.voxels = voxels;
  for_each_connected(voxels, [&](VoxelBits) { ++here.piece_count; });
}

// Both curves finish a tile before they leave it, so tiles are sorted on their own, in parallel.
void Cells::list_pieces() {
  const BrickCurve& curve = parts_->curve();
  std::vector<Int3> tiles = curve.tiles();
  std::erase_if(tiles, [&](const Int3& tile) { return tile_slots_[tiles_.index(tile)] == 0; });
  std::vector<std::size_t> first_piece(tiles.size() + 1);
  parallel_for(tiles.size(), 8, [&](std::size_t t) {
    for (const Brick& each : std::span(&brick(tiles[t]), kTileBricks)) first_piece[t + 1] += each.piece_count;
  });
  std::inclusive_scan(first_piece.begin(), first_piece.end(), first_piece.begin());

  require_host_memory("The list of the sample's pores", first_piece.back() * sizeof(Piece));
  pieces_.resize(first_piece.back());
  parallel_for(tiles.size(), 8, [&](std::size_t t) {
    std::array<std::optional<Int3>, kTileBricks> along_curve{};
    for_each_cube(tiles[t], kTileEdge, kBrickEdge, box_, [&](const Int3& origin) {
      if (brick(origin).voxels != 0) along_curve[curve.key(origin) % kTileBricks] = origin;
    });
    std::size_t next = first_piece[t];
    for (const std::optional<Int3>& origin : along_curve) {
      if (!origin) continue;
      for_each_connected(brick(*origin).voxels, [&](VoxelBits voxels) { pieces_[next++] = {voxels, *origin, 0}; });
    }
  });

  const auto owner = [&](const Piece& piece) { return parts_->owner(piece.origin); };
  const auto own = std::ranges::equal_range(pieces_, team::rank(), {}, owner);
  std::rotate(pieces_.begin(), own.begin(), own.end());
  for_each_first_of_brick([&](std::size_t p, Brick& here) { here.first_piece = static_cast<PieceIndex>(p); });
}

// Both sides of a border work out the same lists, so nothing need be sent.
void Cells::find_ghosts() {
  const auto is_own = [&, rank = team::rank()](const Piece& piece) { return parts_->owner(piece.origin) == rank; };
  piece_halo_.own = std::ranges::partition_point(pieces_, is_own) - pieces_.begin();
  if (team::size() == 1) return;
  std::map<int, std::pair<std::vector<PieceIndex>, std::size_t>> sent_and_received;
  std::vector<int> holders;
  for (PieceIndex p = 0; p < piece_halo_.own; ++p) {
    if (p == 0 || pieces_[p].origin != pieces_[p - 1].origin)
      parts_->list_holders(pieces_[p].origin, linking_.periodic, holders);
    for (const int process : std::span(holders).subspan(1)) sent_and_received[process].first.push_back(p);
  }
  for (const Piece& ghost : std::span(pieces_).subspan(piece_halo_.own))
    ++sent_and_received[parts_->owner(ghost.origin)].second;
  for (const auto& [process, lists] : sent_and_received) {
    piece_halo_.peers.push_back({process, lists.first.size(), lists.second});
    piece_halo_.sent.insert(piece_halo_.sent.end(), lists.first.begin(), lists.first.end());
  }
}

// A brick's pieces are consecutive.
template <class Body>
void Cells::for_each_first_of_brick(const Body& body) {
  parallel_for(pieces_.size(), 4096, [&](std::size_t p) {
    if (p == 0 || pieces_[p - 1].origin != pieces_[p].origin) body(p, bricks_[brick_index(pieces_[p].origin)]);
  });
}

void Cells::index_pieces() {
  std::vector<std::uint32_t> counts(tiles_.count());
  for (const Piece& piece : pieces_) counts[tiles_.index(piece.origin)] += piece.cell_count();
  make_tiles(counts);
  for_each_first_of_brick([&](std::size_t first, Brick& here) {
    here.first_piece = static_cast<PieceIndex>(first);
    for (std::size_t p = first; p < pieces_.size() && pieces_[p].origin == pieces_[first].origin; ++p) {
      here.voxels |= pieces_[p].voxels;
      ++here.piece_count;
    }
  });
  number_cells();
}

void Cells::number_cells() {
  for (Piece& piece : pieces_) {
    piece.first_cell = static_cast<CellIndex>(held_count_);
    held_count_ += piece.cell_count();
  }
  count_ = piece_halo_.own < pieces_.size() ? pieces_[piece_halo_.own].first_cell : held_count_;
  share_ = parts_ ? team::share_of(count_) : team::Share{0, count_};
}

Halo Cells::cell_halo() const {
  return divided(piece_halo_, [&](std::size_t p) {
    return p < pieces_.size() ? pieces_[p].first_cell : static_cast<CellIndex>(held_count_);
  });
}

Int3 Cells::voxel_at(CellIndex cell) const {
  const Piece& piece = *std::prev(std::ranges::upper_bound(pieces_, cell, {}, &Piece::first_cell));
  VoxelBits rest = piece.voxels;
  for (CellIndex before = piece.first_cell; before < cell; ++before) rest &= rest - 1;
  return voxel_of(piece.origin, std::countr_zero(rest));
}

MaskAtCells::MaskAtCells(const Mask& mask, const Cells& cells) : mask_(&mask), cells_(&cells) {
  if (!mask.is_split()) return;
  by_first_piece_.resize(cells.held_pieces().size());
  for (const BrickList& list : cells.parts()->deal(mask, cells.linking().periodic)) {
    for (const BrickVoxels& found : list) {
      const Brick& brick = cells.brick(found.origin());
      if (brick.voxels != 0) by_first_piece_[brick.first_piece] = found.voxels;
    }
  }
}

VoxelBits MaskAtCells::operator()(const Piece& piece) const {
  return piece.voxels & (mask_->is_split() ? by_first_piece_[cells_->brick(piece.origin).first_piece]
                                           : brick_of(*mask_, piece.origin));
}

}  // namespace pumice
