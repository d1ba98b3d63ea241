// The parts of the fluid that links hold together.
#include "geometry/regions/linked_parts.hpp"

#include "geometry/adjacency.hpp"
#include "platform/threads.hpp"

namespace pumice {

LinkedParts::LinkedParts(const Cells& cells, const Periodic& periodic)
    : pieces_(cells.held_pieces()), own_pieces_(cells.pieces().size()) {
  const ThinWalls* const walls = cells.linking().thin_walls.get();
  for (const Piece& piece : pieces_) {
    const bool is_cut = walls != nullptr && walls->find(piece.origin) != nullptr;
    first_node_.push_back(first_node_.back() + (is_cut ? piece.cell_count() : 1));
  }
  DisjointSets sets(first_node_.back());
  parallel_for(own_pieces_, 2048, [&](std::size_t index) {
    const auto p = static_cast<PieceIndex>(index);
    const Piece& piece = pieces_[p];
    BrickLinks(cells, piece.origin).for_each_bundle(p, [&](const LinkBundle& bundle) {
      // Without thin walls, a diagonal link joins nothing that the faces do not.
      if (bundle.direction % 2 == 0 || (walls == nullptr && is_diagonal(bundle.direction))) return;
      const bool by_cell = is_split(p) || is_split(bundle.to_piece);
      for_each_bit(by_cell ? bundle.from : bundle.from & -bundle.from,
                   [&](int bit) { sets.join(node(p, bit), node(bundle.to_piece, bit + bundle.shift)); });
    });
    for (const Axis axis : kAxes) {
      for_each_bit(periodic[axis] ? voxels_on_face(cells.box(), piece, axis, 1) : 0, [&](int bit) {
        const Int3 voxel = voxel_of(piece.origin, bit);
        if (!is_linked(cells, voxel, 2 * axis + 1, periodic)) return;
        const Int3 ahead = periodic_neighbour(voxel, 2 * axis + 1, cells.box(), periodic);
        sets.join(node(p, bit), node(cells.piece_at(ahead), bit_of(ahead)));
      });
    }
  });
  labels_ = joined_across_parts(std::move(sets).labels(),
                                divided(cells.piece_halo(), [&](std::size_t p) { return first_node_[p]; }));
}

Labels LinkedParts::of_pieces() const {
  DisjointSets sets(count());
  const auto first_part = [&](PieceIndex piece) { return labels_.of_node[first_node_[piece]]; };
  std::vector<std::array<std::uint32_t, 2>> in_one_piece;
  for (PieceIndex p = 0; p < own_pieces_; ++p) {
    for_each_share(p, [&](std::uint32_t part, VoxelBits) {
      if (part != first_part(p)) in_one_piece.push_back({first_part(p), part});
    });
  }
  for (const auto& [one, other] : team::joined(in_one_piece)) sets.join(one, other);
  const Labels merged = std::move(sets).labels();
  Labels labels{HostArray<std::uint32_t>(own_pieces_), merged.count};
  for (PieceIndex p = 0; p < own_pieces_; ++p) labels.of_node[p] = merged.of_node[first_part(p)];
  return labels;
}

}  // namespace pumice
