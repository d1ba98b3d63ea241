// The regular links: those between neighbouring cells inside the box. Every other link is a wall, unless an irregular
// link (face_links.hpp) claims it. A diagonal link exists only if one of its two paths through faces is fluid, or a
// thin slanted wall would leak.
#pragma once

#include <array>

#include "geometry/cells.hpp"
#include "geometry/graph.hpp"
#include "kernels/lattice.hpp"

namespace pumice {

constexpr Int3 neighbour_of(const Int3& voxel, int q, int distance = 1) {
  return {voxel[kX] + distance * component(q, kX), voxel[kY] + distance * component(q, kY),
          voxel[kZ] + distance * component(q, kZ)};
}

// The two directions through faces that add up to a diagonal one.
constexpr std::array<int, 2> face_steps(int q) {
  const int x = component(q, kX);
  const int y = component(q, kY);
  const int z = component(q, kZ);
  return {x != 0 ? direction_of(x, 0, 0) : direction_of(0, y, 0),
          z != 0 ? direction_of(0, 0, z) : direction_of(0, y, 0)};
}

// Links along one direction, from voxels of one piece to voxels of another, or of the same one.
struct LinkBundle {
  int direction;
  VoxelBits from;
  PieceIndex to_piece;
  int shift;  // bit b of `from` is linked to bit b + shift of the other piece
};

// The links that leave one brick.
class BrickLinks {
 public:
  BrickLinks(const Cells& cells, const Int3& origin) : cells_(cells) {
    UNROLL
    for (int q = 0; q < kDirections; ++q) around_[q] = &cells.brick(neighbour_of(origin, q, kBrickEdge));
    std::array<VoxelBits, kDirections> fluid_ahead{};
#pragma GCC unroll 64
    for (const Move& move : kMoves) {
      fluid_ahead[move.direction] |= move.from & std::rotr(around_[move.brick]->voxels, move.shift);
    }
    UNROLL
    for (int q = 1; q < kDirections; ++q) {
      linked_[q] = around_[0]->voxels & fluid_ahead[q];
      if (is_diagonal(q)) linked_[q] &= fluid_ahead[kFaceSteps[q][0]] | fluid_ahead[kFaceSteps[q][1]];
    }
  }

  // The voxels that have a link along q.
  [[nodiscard]] VoxelBits linked(int q) const { return linked_[q]; }

  // Calls body(bundle) for all links from these voxels that end in other bricks.
  template <class Body>
  void for_each_bundle_outside(VoxelBits voxels, Body&& body) const {
    std::uint64_t used = 0;
#pragma GCC unroll 64
    for (std::size_t m = kLinks; m < kMoves.size(); ++m) {
      used |= static_cast<std::uint64_t>((voxels & linked_[kMoves[m].direction] & kMoves[m].from) != 0) << m;
    }
    for_each_bit(used, [&](int m) {
      const Move& move = kMoves[m];
      VoxelBits left = voxels & linked_[move.direction] & move.from;
      for (PieceIndex piece = around_[move.brick]->first_piece; left != 0; ++piece) {
        const VoxelBits from = left & std::rotr(cells_.pieces()[piece].voxels, move.shift);
        if (from != 0) body(LinkBundle{move.direction, from, piece, move.shift});
        left ^= from;
      }
    });
  }

  // The same for all links of one of the brick's pieces. Those that stay in the brick stay in the piece.
  template <class Body>
  void for_each_bundle(PieceIndex piece, Body&& body) const {
    const VoxelBits voxels = cells_.pieces()[piece].voxels;
    for (const Move& move : std::span(kMoves).first(kLinks)) {
      body(LinkBundle{move.direction, voxels & linked_[move.direction] & move.from, piece, move.shift});
    }
    for_each_bundle_outside(voxels, body);
  }

 private:
  // The voxels that a step along `direction` takes into the brick that lies along `brick`. First those that stay.
  struct Move {
    int direction;
    int brick;
    VoxelBits from;
    int shift;
  };

  static constexpr std::array<Move, 60> kMoves = [] {
    std::array<Move, 60> moves{};
    std::size_t count = 0;
    for (int brick = 0; brick < kDirections; ++brick) {
      for (int q = 1; q < kDirections; ++q) {
        Move move{q, brick, ~VoxelBits{0}, 0};
        for (const Axis axis : kAxes) {
          const int step = component(q, axis);
          const int jump = component(brick, axis);
          const VoxelBits leaving = step == 0 ? 0 : brick_layer(axis, step > 0 ? kBrickEdge - 1 : 0);
          move.from &= jump == 0 ? ~leaving : jump == step ? leaving : 0;
          move.shift += (step - kBrickEdge * jump) * kBitStride[axis];
        }
        if (move.from != 0) moves.at(count++) = move;
      }
    }
    return moves;
  }();

  static constexpr auto kFaceSteps = [] {
    std::array<std::array<int, 2>, kDirections> steps{};
    for (int q = 1; q < kDirections; ++q) steps[q] = face_steps(q);
    return steps;
  }();

  const Cells& cells_;
  std::array<const Brick*, kDirections> around_{};
  std::array<VoxelBits, kDirections> linked_{};
};

// The groups of pieces that connect through faces inside the box.
Labels connected_pieces(const Cells& cells);

// The pieces as nodes. An edge's weight is the sum of the lattice weights of the links between its ends.
Graph piece_graph(const Cells& cells);

}  // namespace pumice
