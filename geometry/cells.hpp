// The fluid voxels, compacted and sorted along a space-filling curve, with the maps between cells and voxels.
// Of several processes each has a part of them, and ghosts of the others' cells around it.
#pragma once

#include <cstdint>
#include <limits>
#include <memory>
#include <span>
#include <unordered_map>

#include "geometry/brick.hpp"
#include "geometry/halo.hpp"
#include "geometry/mask.hpp"
#include "kernels/lattice.hpp"

namespace pumice {

// A cell's place in the canonical order: bricks along the curve, then a brick's pieces, then a piece's voxels by rows.
// Each process counts from its own first cell, and its ghosts follow its last.
using CellIndex = std::uint32_t;
using PieceIndex = std::uint32_t;
inline constexpr CellIndex kNoCell = std::numeric_limits<CellIndex>::max();

// For one process. Back ends pad the cells, and still count them in 32 bits.
inline constexpr std::size_t kMaxCells = 3'500'000'000;

// The voxels of one brick that connect through faces inside it. Pieces are the nodes of every coarse view of the
// pores: connectivity, a GPU's chunks, and the aggregates of the pressure correction.
struct Piece {
  VoxelBits voxels;
  Int3 origin;  // the brick's first voxel
  CellIndex first_cell;

  [[nodiscard]] int cell_count() const { return std::popcount(voxels); }
  [[nodiscard]] CellIndex cell(int bit) const { return first_cell + rank_of(voxels, bit); }
};

struct Brick {
  VoxelBits voxels;
  PieceIndex first_piece;
  std::uint32_t piece_count;
};

// The links between fluid voxels that a wall thinner than a cell cuts.
class ThinWalls {
 public:
  using BrickCuts = std::array<VoxelBits, kD3Q27>;  // by direction

  // Cuts the link from a voxel along q, at this end only.
  void cut(const Int3& voxel, int q) { bricks_[key(voxel)][q] |= VoxelBits{1} << bit_of(voxel); }

  // Of the brick that holds a voxel, or null if it has none.
  [[nodiscard]] const BrickCuts* find(const Int3& voxel) const {
    const auto found = bricks_.find(key(voxel));
    return found == bricks_.end() ? nullptr : &found->second;
  }

 private:
  static std::uint64_t key(const Int3& voxel) {
    const auto along = [&](Axis axis) { return static_cast<std::uint64_t>(voxel[axis] / kBrickEdge); };
    return along(kZ) << 32 | along(kY) << 16 | along(kX);
  }

  std::unordered_map<std::uint64_t, BrickCuts> bricks_;
};

// Which neighbouring cells are linked.
struct Linking {
  int directions = kD3Q19;
  std::shared_ptr<const ThinWalls> thin_walls{};  // with both ends of each link cut
  Periodic periodic{};                            // where ghosts are also kept across the faces of the box
};

class Parts;

class Cells {
 public:
  // Every fluid voxel of the mask.
  Cells(const Mask& mask, Ordering ordering, Linking linking = {});

  // The same, in parts that are given.
  Cells(const Mask& mask, std::shared_ptr<const Parts> parts, Linking linking);

  // Some of the held pieces, given in ascending order. A ghost is kept if its owner keeps it.
  Cells(const Cells& all, std::span<const PieceIndex> kept);

  // These pieces, for this process alone. Those of a brick are consecutive.
  Cells(const Int3& box, HostArray<Piece> pieces);

  [[nodiscard]] const Int3& box() const { return box_; }
  [[nodiscard]] const Linking& linking() const { return linking_; }
  [[nodiscard]] const std::shared_ptr<const Parts>& parts() const { return parts_; }

  // This process's own.
  [[nodiscard]] std::size_t count() const { return count_; }
  [[nodiscard]] std::span<const Piece> pieces() const { return std::span(pieces_).first(piece_halo_.own); }

  // With its ghosts.
  [[nodiscard]] std::size_t held_count() const { return held_count_; }
  [[nodiscard]] std::span<const Piece> held_pieces() const { return pieces_; }
  [[nodiscard]] bool is_ghost(PieceIndex piece) const { return piece >= piece_halo_.own; }
  [[nodiscard]] const Halo& piece_halo() const { return piece_halo_; }
  [[nodiscard]] Halo cell_halo() const;

  // Of all processes, and of those before this one.
  [[nodiscard]] std::size_t total_count() const { return share_.total; }
  [[nodiscard]] std::size_t count_before() const { return share_.first; }

  // The brick that holds a voxel. Up to one brick outside the box is valid, and empty, as are those not held.
  [[nodiscard]] const Brick& brick(const Int3& voxel) const { return bricks_[brick_index(voxel)]; }

  [[nodiscard]] bool contains(const Int3& voxel) const { return (brick(voxel).voxels >> bit_of(voxel) & 1) != 0; }

  // The piece that holds a voxel, which must be a cell.
  [[nodiscard]] PieceIndex piece_at(const Int3& voxel) const {
    PieceIndex piece = brick(voxel).first_piece;
    while ((pieces_[piece].voxels >> bit_of(voxel) & 1) == 0) ++piece;
    return piece;
  }

  // The cell at a voxel, or kNoCell.
  [[nodiscard]] CellIndex cell_at(const Int3& voxel) const {
    return contains(voxel) ? pieces_[piece_at(voxel)].cell(bit_of(voxel)) : kNoCell;
  }

  // By bisection. To visit many cells, use for_each_cell.
  [[nodiscard]] Int3 voxel_at(CellIndex cell) const;

 private:
  [[nodiscard]] std::size_t brick_index(const Int3& voxel) const {
    const auto along = [&](Axis axis) { return static_cast<unsigned>(voxel[axis]) % kTileEdge / kBrickEdge; };
    return tile_slots_[tiles_.index(voxel)] * kTileBricks + (along(kZ) << 6 | along(kY) << 3 | along(kX));
  }

  void make_tiles(std::span<const std::uint32_t> fluid);
  void fill_brick(const Int3& origin, VoxelBits voxels);
  void list_pieces();
  void find_ghosts();
  template <class Body>
  void for_each_first_of_brick(const Body& body);
  void index_pieces();
  void number_cells();

  Linking linking_;
  Int3 box_;
  std::shared_ptr<const Parts> parts_;
  TileGrid tiles_;
  std::vector<std::uint32_t> tile_slots_;  // where in bricks_ each tile lies. Those with no cells share the first.
  HostArray<Brick> bricks_;
  HostArray<Piece> pieces_;
  Halo piece_halo_;
  std::size_t count_ = 0;
  std::size_t held_count_ = 0;
  team::Share share_;
};

// Which voxels of the held pieces are fluid in another mask. Its arguments must outlive it.
class MaskAtCells {
 public:
  MaskAtCells(const Mask& mask, const Cells& cells);

  // For any voxels of a brick that has cells.
  VoxelBits operator()(const Piece& piece) const;

 private:
  const Mask* mask_;
  const Cells* cells_;
  std::vector<VoxelBits> by_first_piece_;
};

// Calls body(cell, voxel) for each cell of a piece, in order.
template <class Body>
void for_each_cell(const Piece& piece, Body&& body) {
  CellIndex cell = piece.first_cell;
  for_each_bit(piece.voxels, [&](int bit) { body(cell++, voxel_of(piece.origin, bit)); });
}

}  // namespace pumice
