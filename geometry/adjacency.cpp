// How the pieces connect.
#include "geometry/adjacency.hpp"

#include "platform/threads.hpp"

namespace pumice {

Labels connected_pieces(const Cells& cells) {
  const std::span pieces = cells.held_pieces();
  DisjointSets sets(pieces.size());
  parallel_for(cells.pieces().size(), 8192, [&](std::size_t p) {
    for (const Axis axis : kAxes) {
      const VoxelBits facing = (pieces[p].voxels & brick_layer(axis, 0)) << (kBrickEdge - 1) * kBitStride[axis];
      Int3 behind = pieces[p].origin;
      --behind[axis];
      const Brick& brick = cells.brick(behind);
      for (PieceIndex other = brick.first_piece; other < brick.first_piece + brick.piece_count; ++other) {
        if ((facing & pieces[other].voxels) != 0) sets.join(static_cast<PieceIndex>(p), other);
      }
    }
  });
  return std::move(sets).labels();
}

Graph piece_graph(const Cells& cells) {
  return build_graph(cells.pieces().size(), [&](PieceIndex p, RowBuilder& row) {
    const Piece& piece = cells.pieces()[p];
    // The bundles to one brick come together, so most of them only add to the weight in hand.
    PieceIndex to = p;
    int weight_36ths = 0;
    const auto finish_edge = [&] {
      if (weight_36ths > 0) row.add(to, static_cast<float>(weight_36ths) / 36);
    };
    BrickLinks(cells, piece.origin).for_each_bundle_outside(piece.voxels, [&](const LinkBundle& bundle) {
      if (bundle.to_piece != to) {
        finish_edge();
        to = bundle.to_piece;
        weight_36ths = 0;
      }
      weight_36ths += std::popcount(bundle.from) * static_cast<int>(36 * weight(bundle.direction));
    });
    finish_edge();
  });
}

}  // namespace pumice
