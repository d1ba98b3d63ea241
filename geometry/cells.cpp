// Stream compaction of a mask: bricks, their pieces, and their order along the curve.
#include "geometry/cells.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "geometry/curve.hpp"
#include "platform/errors.hpp"
#include "platform/threads.hpp"

namespace pumice {
namespace {

// Both curves finish an aligned cube before they leave it, so such tiles are sorted on their own, in parallel.
constexpr int kTileEdge = 8 * kBrickEdge;

// The voxels that connect to the lowest one through faces.
VoxelBits first_piece_of(VoxelBits voxels) {
  VoxelBits piece = voxels & (~voxels + 1);
  for (VoxelBits before = 0; piece != before && piece != voxels;) {
    before = piece;
    for (const Axis axis : kAxes) {
      const VoxelBits up = (piece & ~brick_layer(axis, 3)) << kBitStride[axis];
      const VoxelBits down = (piece & ~brick_layer(axis, 0)) >> kBitStride[axis];
      piece |= (up | down) & voxels;
    }
  }
  return piece;
}

template <class Body>
void for_each_piece_of(VoxelBits voxels, const Body& body) {
  while (voxels != 0) {
    const VoxelBits piece = first_piece_of(voxels);
    body(piece);
    voxels ^= piece;
  }
}

// Calls body(origin) for the cubes of edge `step` that cover [from, from + edge) inside the box.
template <class Body>
void for_each_cube(const Int3& from, int edge, int step, const Int3& box, const Body& body) {
  for (int z = from[kZ]; z < std::min(from[kZ] + edge, box[kZ]); z += step) {
    for (int y = from[kY]; y < std::min(from[kY] + edge, box[kY]); y += step) {
      for (int x = from[kX]; x < std::min(from[kX] + edge, box[kX]); x += step) body(Int3{x, y, z});
    }
  }
}

// Cubes in the order of the curve, by their first voxel.
class CurveOrder {
 public:
  CurveOrder(const Int3& box, Ordering ordering)
      : bits_(static_cast<int>(
            std::bit_width(static_cast<unsigned>(std::max(std::ranges::max(box) - 1, kTileEdge - 1) / kBrickEdge)))),
        ordering_(ordering) {}

  void add(const Int3& origin) {
    const Int3 brick{origin[kX] / kBrickEdge, origin[kY] / kBrickEdge, origin[kZ] / kBrickEdge};
    cubes_.emplace_back(curve_key(brick, bits_, ordering_), origin);
  }

  std::vector<Int3> sorted() && {
    std::ranges::sort(cubes_, {}, &Cube::first);
    std::vector<Int3> origins(cubes_.size());
    std::ranges::transform(cubes_, origins.begin(), &Cube::second);
    return origins;
  }

 private:
  using Cube = std::pair<std::uint64_t, Int3>;
  int bits_;
  Ordering ordering_;
  std::vector<Cube> cubes_;
};

Int3 brick_grid(const Int3& box) {
  Int3 grid{};
  for (const Axis axis : kAxes) grid[axis] = (box[axis] + kBrickEdge - 1) / kBrickEdge + 2;
  return grid;
}

HostArray<Brick> empty_bricks(const Int3& grid) {
  require_host_memory("The index of the sample's voxels", voxel_count(grid) * sizeof(Brick));
  HostArray<Brick> bricks(voxel_count(grid));
  parallel_for(bricks.size(), std::size_t{1} << 17, [&](std::size_t i) { bricks[i] = {}; });
  return bricks;
}

}  // namespace

Cells::Cells(const Mask& mask, Ordering ordering, Linking linking)
    : linking_(std::move(linking)), box_(mask.size()), grid_(brick_grid(box_)) {
  if (const std::size_t fluid = mask.fluid_count(); fluid > kMaxCells) {
    throw ResourceError(
        fmt::format("The sample has {} fluid voxels, and one process holds at most {}. Crop it.", fluid, kMaxCells));
  }
  bricks_ = empty_bricks(grid_);
  fill_bricks(mask);

  CurveOrder tile_order(box_, ordering);
  for_each_cube({}, kMaxBoxEdge, kTileEdge, box_, [&](const Int3& tile) { tile_order.add(tile); });
  const std::vector<Int3> tiles = std::move(tile_order).sorted();

  std::vector<std::size_t> first_piece(tiles.size() + 1);
  parallel_for(tiles.size(), 8, [&](std::size_t t) {
    std::size_t count = 0;
    for_each_cube(tiles[t], kTileEdge, kBrickEdge, box_,
                  [&](const Int3& origin) { count += brick(origin).piece_count; });
    first_piece[t + 1] = count;
  });
  for (std::size_t t = 0; t < tiles.size(); ++t) first_piece[t + 1] += first_piece[t];

  require_host_memory("The list of the sample's pores", first_piece.back() * sizeof(Piece));
  pieces_.resize(first_piece.back());
  parallel_for(tiles.size(), 8, [&](std::size_t t) {
    CurveOrder brick_order(box_, ordering);
    for_each_cube(tiles[t], kTileEdge, kBrickEdge, box_, [&](const Int3& origin) {
      if (brick(origin).voxels != 0) brick_order.add(origin);
    });
    auto next = static_cast<PieceIndex>(first_piece[t]);
    for (const Int3& origin : std::move(brick_order).sorted()) {
      Brick& here = bricks_[brick_index(origin)];
      here.first_piece = next;
      for_each_piece_of(here.voxels, [&](VoxelBits voxels) { pieces_[next++] = {voxels, origin, 0}; });
    }
  });
  number_cells();
}

Cells::Cells(const Cells& all, std::span<const PieceIndex> kept)
    : linking_(all.linking_), box_(all.box_), grid_(all.grid_), bricks_(empty_bricks(grid_)) {
  pieces_.resize(kept.size());
  parallel_for(kept.size(), 65536, [&](std::size_t p) { pieces_[p] = all.pieces_[kept[p]]; });
  number_cells();
  // A brick's pieces are consecutive, and the first of them fills it in.
  parallel_for(pieces_.size(), 4096, [&](std::size_t first) {
    const Int3& origin = pieces_[first].origin;
    if (first > 0 && pieces_[first - 1].origin == origin) return;
    Brick& here = bricks_[brick_index(origin)];
    here.first_piece = static_cast<PieceIndex>(first);
    for (std::size_t p = first; p < pieces_.size() && pieces_[p].origin == origin; ++p) {
      here.voxels |= pieces_[p].voxels;
      ++here.piece_count;
    }
  });
}

void Cells::fill_bricks(const Mask& mask) {
  const std::size_t rows = grid_[kY] - 2;
  parallel_for(rows * (grid_[kZ] - 2), 32, [&](std::size_t row) {
    const Int3 origin{0, static_cast<int>(row % rows) * kBrickEdge, static_cast<int>(row / rows) * kBrickEdge};
    const std::span bricks(&bricks_[brick_index(origin)], grid_[kX] - 2);
    for (int z = origin[kZ]; z < std::min(origin[kZ] + kBrickEdge, box_[kZ]); ++z) {
      for (int y = origin[kY]; y < std::min(origin[kY] + kBrickEdge, box_[kY]); ++y) {
        const std::span words = mask.row(y, z);
        for (std::size_t b = 0; b < bricks.size(); ++b) {
          bricks[b].voxels |= (words[b / 16] >> (b % 16 * 4) & 0xf) << bit_of({0, y, z});
        }
      }
    }
    for (Brick& here : bricks) for_each_piece_of(here.voxels, [&](VoxelBits) { ++here.piece_count; });
  });
}

void Cells::number_cells() {
  for (Piece& piece : pieces_) {
    piece.first_cell = static_cast<CellIndex>(count_);
    count_ += piece.cell_count();
  }
}

VoxelBits brick_of(const Mask& mask, const Int3& origin) {
  VoxelBits voxels = 0;
  for (int z = origin[kZ]; z < std::min(origin[kZ] + kBrickEdge, mask.size()[kZ]); ++z) {
    for (int y = origin[kY]; y < std::min(origin[kY] + kBrickEdge, mask.size()[kY]); ++y)
      voxels |= (mask.row(y, z)[origin[kX] / 64] >> origin[kX] % 64 & 0xf) << bit_of({0, y, z});
  }
  return voxels;
}

Int3 Cells::voxel_at(CellIndex cell) const {
  const Piece& piece = *std::prev(std::ranges::upper_bound(pieces_, cell, {}, &Piece::first_cell));
  VoxelBits rest = piece.voxels;
  for (CellIndex before = piece.first_cell; before < cell; ++before) rest &= rest - 1;
  return voxel_of(piece.origin, std::countr_zero(rest));
}

}  // namespace pumice
