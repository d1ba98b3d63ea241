// The graph of the regular links between pieces.
#include "geometry/adjacency.hpp"

namespace pumice {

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
