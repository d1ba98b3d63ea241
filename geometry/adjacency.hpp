// The regular links: those between neighbouring cells inside the box. Every other link is a wall, unless an irregular
// link (face_links.hpp) claims it. A diagonal link exists only if one of its paths through faces is fluid, or a
// thin slanted wall would leak.
#pragma once

#include <array>

#include "geometry/cells.hpp"
#include "geometry/graph.hpp"
#include "kernels/lattice.hpp"

namespace pumice {

// component() builds its table anew on each call unless q is known when compiling.
inline constexpr auto kSteps = [] {
  std::array<Int3, kD3Q27> steps{};
  for (int q = 0; q < kD3Q27; ++q) steps[q] = {component(q, kX), component(q, kY), component(q, kZ)};
  return steps;
}();

constexpr Int3 neighbour_of(const Int3& voxel, int q, int distance = 1) {
  const Int3& step = kSteps[q];
  return {voxel[kX] + distance * step[kX], voxel[kY] + distance * step[kY], voxel[kZ] + distance * step[kZ]};
}

// Whether a path through faces, at most one along each axis, leads through fluid to the voxel along q.
// fluid_ahead(direction) returns a bool, or a bit for each of many voxels.
template <class FluidAhead>
[[gnu::always_inline]] constexpr auto has_path(int q, const FluidAhead& fluid_ahead) {
  // For each direction and axis, the direction that keeps only that component, and the one that keeps the others.
  constexpr auto kParts = [] {
    std::array<std::array<std::array<int, 2>, 3>, kD3Q27> parts{};
    for (int whole = 0; whole < kD3Q27; ++whole) {
      for (const Axis axis : kAxes) {
        Int3 only{};
        Int3 rest = neighbour_of({}, whole);
        std::swap(only[axis], rest[axis]);
        parts[whole][axis] = {direction_of(only[kX], only[kY], only[kZ]), direction_of(rest[kX], rest[kY], rest[kZ])};
      }
    }
    return parts;
  }();
  if (!is_diagonal(q)) return fluid_ahead(q);
  decltype(fluid_ahead(q)) before{};
  UNROLL
  for (int last = 0; last < 3; ++last) {
    if (component(q, last) == 0) continue;
    auto path = fluid_ahead(kParts[q][last][1]);
    if (q >= kD3Q19) {
      auto first = fluid_ahead(kParts[q][(last + 1) % 3][0]);
      first |= fluid_ahead(kParts[q][(last + 2) % 3][0]);
      path &= first;
    }
    before |= path;
  }
  before &= fluid_ahead(q);
  return before;
}

// Links along one direction, from voxels of one piece to voxels of another, or of the same one.
struct LinkBundle {
  int direction;
  VoxelBits from;
  PieceIndex to_piece;
  int shift;  // bit b of `from` is linked to bit b + shift of the other piece
};

// The voxels that a step along `direction` takes into the brick that lies along `brick`.
struct BrickMove {
  int direction;
  int brick;
  VoxelBits from;
  int shift;
};

// The moves of the directions from `first` to before `last`. First come those that stay in the brick.
template <std::size_t count>
constexpr std::array<BrickMove, count> brick_moves(int first, int last) {
  std::array<BrickMove, count> moves{};
  std::size_t next = 0;
  for (int brick = 0; brick < last; ++brick) {
    for (int q = first; q < last; ++q) {
      BrickMove move{q, brick, ~VoxelBits{0}, 0};
      for (const Axis axis : kAxes) {
        const int step = component(q, axis);
        const int jump = component(brick, axis);
        const VoxelBits leaving = step == 0 ? 0 : brick_layer(axis, step > 0 ? kBrickEdge - 1 : 0);
        move.from &= jump == 0 ? ~leaving : jump == step ? leaving : 0;
        move.shift += (step - kBrickEdge * jump) * kBitStride[axis];
      }
      if (move.from != 0) moves.at(next++) = move;
    }
  }
  return moves;
}

// The links that leave one brick.
class BrickLinks {
 public:
  BrickLinks(const Cells& cells, const Int3& origin)
      : cells_(cells), has_corners_(cells.linking().directions == kD3Q27) {
    std::array<VoxelBits, kD3Q27> fluid_ahead{};
    find_links<1, kD3Q19>(origin, kMoves, fluid_ahead);
    if (has_corners_) find_links<kD3Q19, kD3Q27>(origin, kCornerMoves, fluid_ahead);
    if (const ThinWalls* walls = cells.linking().thin_walls.get()) {
      const ThinWalls::BrickCuts* cuts = walls->find(origin);
      for (int q = 1; cuts != nullptr && q < cells.linking().directions; ++q) linked_[q] &= ~(*cuts)[q];
    }
  }

  // The voxels that have a link along q.
  [[nodiscard]] VoxelBits linked(int q) const { return linked_[q]; }

  // For each direction, those of them whose link ends at a ghost.
  [[nodiscard]] std::array<VoxelBits, kD3Q27> to_ghosts() const {
    std::array<VoxelBits, kD3Q27> leaving{};
    const auto is_ghost = [&](const Brick* brick) { return brick != nullptr && cells_.is_ghost(brick->first_piece); };
    if (cells_.held_count() == cells_.count() || std::ranges::none_of(around_, is_ghost)) return leaving;
    for (const auto moves : {std::span<const BrickMove>(kMoves), std::span<const BrickMove>(kCornerMoves)}) {
      for (const BrickMove& move : moves) {
        if (is_ghost(around_[move.brick])) leaving[move.direction] |= linked_[move.direction] & move.from;
      }
    }
    return leaving;
  }

  // Calls body(bundle) for all links from these voxels that end in other bricks.
  template <class Body>
  void for_each_bundle_outside(VoxelBits voxels, Body&& body) const {
    for_each_move_outside<kD3Q19 - 1>(kMoves, voxels, body);
    if (has_corners_) for_each_move_outside<kCorners>(kCornerMoves, voxels, body);
  }

  // The same for all links of one of the brick's pieces. Those that stay in the brick stay in the piece.
  template <class Body>
  void for_each_bundle(PieceIndex piece, Body&& body) const {
    const VoxelBits voxels = cells_.pieces()[piece].voxels;
    for (const auto staying :
         {std::span(kMoves).first(kD3Q19 - 1), std::span(kCornerMoves).first(has_corners_ ? kCorners : 0)}) {
      for (const BrickMove& move : staying) {
        body(LinkBundle{move.direction, voxels & linked_[move.direction] & move.from, piece, move.shift});
      }
    }
    for_each_bundle_outside(voxels, body);
  }

 private:
  static constexpr int kCorners = kD3Q27 - kD3Q19;
  static constexpr auto kMoves = brick_moves<60>(1, kD3Q19);
  static constexpr auto kCornerMoves = brick_moves<64>(kD3Q19, kD3Q27);

  template <int first, int last, class Moves>
  [[gnu::always_inline]] void find_links(const Int3& origin, const Moves& moves,
                                         std::array<VoxelBits, kD3Q27>& fluid_ahead) {
    around_[0] = &cells_.brick(origin);
    UNROLL
    for (int q = first; q < last; ++q) around_[q] = &cells_.brick(neighbour_of(origin, q, kBrickEdge));
#pragma GCC unroll 64
    for (const BrickMove& move : moves) {
      fluid_ahead[move.direction] |= move.from & std::rotr(around_[move.brick]->voxels, move.shift);
    }
    UNROLL
    for (int q = first; q < last; ++q) {
      linked_[q] = around_[0]->voxels & has_path(q, [&](int step) { return fluid_ahead[step]; });
    }
  }

  template <std::size_t staying, class Moves, class Body>
  [[gnu::always_inline]] void for_each_move_outside(const Moves& moves, VoxelBits voxels, Body& body) const {
    std::uint64_t used = 0;
#pragma GCC unroll 64
    for (std::size_t m = staying; m < moves.size(); ++m) {
      used |= static_cast<std::uint64_t>((voxels & linked_[moves[m].direction] & moves[m].from) != 0) << m;
    }
    for_each_bit(used, [&](int m) {
      const BrickMove& move = moves[m];
      VoxelBits left = voxels & linked_[move.direction] & move.from;
      for (PieceIndex piece = around_[move.brick]->first_piece; left != 0; ++piece) {
        const VoxelBits from = left & std::rotr(cells_.held_pieces()[piece].voxels, move.shift);
        if (from != 0) body(LinkBundle{move.direction, from, piece, move.shift});
        left ^= from;
      }
    });
  }

  const Cells& cells_;
  bool has_corners_;
  std::array<const Brick*, kD3Q27> around_{};
  std::array<VoxelBits, kD3Q27> linked_{};
};

// The groups of held pieces that connect through faces inside the box, as far as this process sees.
Labels connected_pieces(const Cells& cells);

// A row for each own piece. An edge's weight is the sum of the D3Q19 weights of the links between its ends.
Graph piece_graph(const Cells& cells);

}  // namespace pumice
