// Finite differences over the cells, a brick at a time.
#include "solver/sampling/gradients.hpp"

#include "geometry/adjacency.hpp"
#include "platform/threads.hpp"

namespace pumice {
namespace {

using Derivative = std::array<float, 3>;  // of the velocity along one axis, per cell

constexpr int forwards(Axis axis) { return 2 * axis + 1; }
static_assert(forwards(kZ) == direction_of(0, 0, 1));

class Differences {
 public:
  Differences(const FlowRegion& region, const float* velocity, std::size_t stride)
      : cells_(region.cells()),
        periodic_(region.periodic),
        velocity_(velocity),
        stride_(stride),
        of_ghosts_(cells_.held_count() - cells_.count()) {
    cells_.cell_halo().fetch([&](CellIndex cell) { return Derivative{at(cell)[kX], at(cell)[kY], at(cell)[kZ]}; },
                             std::span(of_ghosts_));
  }

  // For each cell of the piece, in order.
  template <Axis axis>
  [[gnu::flatten]] void along(const Piece& piece, const BrickLinks& links, std::span<Derivative> out) const {
    constexpr int q = forwards(axis);
    const VoxelBits central = links.linked(q) & links.linked(opposite(q));
    std::array<const Piece*, 2> outside{};  // the pieces last met in the next bricks
    const auto beside = [&](int bit, int side) {
      const VoxelBits leaving = brick_layer(axis, side > 0 ? kBrickEdge - 1 : 0);
      if ((leaving >> bit & 1) == 0) return piece.cell(bit + side * kBitStride[axis]);
      const int arriving = bit - side * (kBrickEdge - 1) * kBitStride[axis];
      const Piece*& next = outside[side > 0 ? 1 : 0];
      if (next == nullptr || (next->voxels >> arriving & 1) == 0) {
        next = &cells_.held_pieces()[cells_.piece_at(neighbour_of(voxel_of(piece.origin, bit), q, side))];
      }
      return next->cell(arriving);
    };
    CellIndex cell = piece.first_cell;
    for_each_bit(piece.voxels, [&](int bit) {
      out[cell - piece.first_cell] = (central >> bit & 1) != 0 ? difference(beside(bit, 1), beside(bit, -1), 0.5F)
                                                               : at_boundary(cell, voxel_of(piece.origin, bit), q);
      ++cell;
    });
  }

 private:
  [[nodiscard]] const float* at(CellIndex cell) const {
    return cell < cells_.count() ? velocity_ + cell * stride_ : of_ghosts_[cell - cells_.count()].data();
  }

  Derivative difference(CellIndex to, CellIndex from, float factor) const {
    const float* a = at(to);
    const float* b = at(from);
    return {factor * (a[kX] - b[kX]), factor * (a[kY] - b[kY]), factor * (a[kZ] - b[kZ])};
  }

  // Moves the voxel along a link, and returns the cell there, or kNoCell.
  CellIndex step(Int3& voxel, int q) const {
    if (!is_linked(cells_, voxel, q, periodic_)) return kNoCell;
    voxel = periodic_neighbour(voxel, q, cells_.box(), periodic_);
    return cells_.cell_at(voxel);
  }

  [[gnu::noinline]] Derivative at_boundary(CellIndex cell, Int3 voxel, int q) const {
    Int3 back = voxel;
    const CellIndex ahead = step(voxel, q);
    const CellIndex behind = step(back, opposite(q));
    if (ahead == kNoCell && behind == kNoCell) return {};
    if (ahead != kNoCell && behind != kNoCell) return difference(ahead, behind, 0.5F);
    const float sign = ahead != kNoCell ? 1 : -1;
    const CellIndex first = ahead != kNoCell ? ahead : behind;
    const CellIndex second = ahead != kNoCell ? step(voxel, q) : step(back, opposite(q));
    if (second == kNoCell) return difference(first, cell, sign);
    const Derivative near = difference(first, cell, 1.5F * sign);
    const Derivative far = difference(second, first, 0.5F * sign);
    return {near[kX] - far[kX], near[kY] - far[kY], near[kZ] - far[kZ]};
  }

  const Cells& cells_;
  Periodic periodic_;
  const float* velocity_;
  std::size_t stride_;
  std::vector<std::array<float, 3>> of_ghosts_;
};

// Q = -trace(G G) / 2 for the velocity gradient G.
CellRotation rotation(const Derivative& x, const Derivative& y, const Derivative& z, float cells_per_m) {
  const float stretch = x[kX] * x[kX] + y[kY] * y[kY] + z[kZ] * z[kZ];
  const float shear = x[kY] * y[kX] + x[kZ] * z[kX] + y[kZ] * z[kY];
  return {{cells_per_m * (y[kZ] - z[kY]), cells_per_m * (z[kX] - x[kZ]), cells_per_m * (x[kY] - y[kX])},
          -(0.5F * stretch + shear) * cells_per_m * cells_per_m};
}

}  // namespace

HostArray<CellRotation> cell_rotations(const FlowRegion& region, const float* velocity_m_s, std::size_t stride) {
  const Cells& cells = region.cells();
  const Differences differences(region, velocity_m_s, stride);
  const auto cells_per_m = static_cast<float>(1 / region.placement.voxel_size_m);
  HostArray<CellRotation> rotations(cells.count());
  parallel_ranges(cells.pieces().size(), 512, [&](std::size_t first, std::size_t last) {
    std::array<std::array<Derivative, 64>, 3> by_axis{};
    for (const Piece& piece : cells.pieces().subspan(first, last - first)) {
      const BrickLinks links(cells, piece.origin);
      differences.along<kX>(piece, links, by_axis[kX]);
      differences.along<kY>(piece, links, by_axis[kY]);
      differences.along<kZ>(piece, links, by_axis[kZ]);
      for (int i = 0; i < piece.cell_count(); ++i) {
        rotations[piece.first_cell + i] = rotation(by_axis[kX][i], by_axis[kY][i], by_axis[kZ][i], cells_per_m);
      }
    }
  });
  return rotations;
}

}  // namespace pumice
