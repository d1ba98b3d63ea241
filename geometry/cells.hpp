// The fluid voxels, compacted and sorted along a space-filling curve, with the maps between cells and voxels.
#pragma once

#include <cstdint>
#include <limits>
#include <memory>
#include <span>
#include <unordered_map>

#include "geometry/brick.hpp"
#include "geometry/mask.hpp"
#include "kernels/lattice.hpp"

namespace pumice {

// A cell's place in the canonical order: bricks along the curve, then a brick's pieces, then a piece's voxels by rows.
using CellIndex = std::uint32_t;
using PieceIndex = std::uint32_t;
inline constexpr CellIndex kNoCell = std::numeric_limits<CellIndex>::max();

// Back ends pad the cells, and still count them in 32 bits.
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
};

class Cells {
 public:
  // Every fluid voxel of the mask.
  Cells(const Mask& mask, Ordering ordering, Linking linking = {});

  // Some of the pieces, given in ascending order.
  Cells(const Cells& all, std::span<const PieceIndex> kept);

  [[nodiscard]] const Int3& box() const { return box_; }
  [[nodiscard]] const Linking& linking() const { return linking_; }
  [[nodiscard]] std::size_t count() const { return count_; }
  [[nodiscard]] std::span<const Piece> pieces() const { return pieces_; }

  // The brick that holds a voxel. Up to one brick outside the box is valid, and empty.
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
    const auto along = [&](Axis axis) { return static_cast<std::size_t>(voxel[axis] + kBrickEdge) / kBrickEdge; };
    return (along(kZ) * grid_[kY] + along(kY)) * grid_[kX] + along(kX);
  }

  void fill_bricks(const Mask& mask);
  void number_cells();

  Linking linking_;
  Int3 box_;
  Int3 grid_;  // bricks along each axis, with the empty border
  std::size_t count_ = 0;
  HostArray<Brick> bricks_;
  HostArray<Piece> pieces_;
};

// The fluid voxels of the brick that starts at `origin`.
VoxelBits brick_of(const Mask& mask, const Int3& origin);

// Calls body(cell, voxel) for each cell of a piece, in order.
template <class Body>
void for_each_cell(const Piece& piece, Body&& body) {
  CellIndex cell = piece.first_cell;
  for_each_bit(piece.voxels, [&](int bit) { body(cell++, voxel_of(piece.origin, bit)); });
}

}  // namespace pumice
