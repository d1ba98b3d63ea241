// Compaction, the curves, and the graph of pieces.
#include <doctest/doctest.h>

#include <algorithm>
#include <map>

#include "geometry/adjacency.hpp"
#include "geometry/curve.hpp"
#include "tests/support/masks.hpp"

namespace pumice::test {
namespace {

Mask random_mask(unsigned seed) {
  std::mt19937 random(seed);
  const auto edge = [&](int most) { return 1 + static_cast<int>(random() % most); };
  return noise_mask({edge(80), edge(40), edge(12)}, 0.1 * (1 + seed % 10), seed);
}

TEST_CASE("cells and fluid voxels map onto each other") {
  for (unsigned seed = 0; seed < 20; ++seed) {
    const Mask mask = random_mask(seed);
    const Cells cells(mask, seed % 2 == 0 ? Ordering::morton : Ordering::hilbert);
    REQUIRE(cells.count() == mask.fluid_count());
    int wrong = 0;
    for_each_voxel(mask.size(), [&](const Int3& voxel) {
      const CellIndex cell = cells.cell_at(voxel);
      wrong += (mask.fluid(voxel) ? cell < cells.count() && cells.voxel_at(cell) == voxel : cell == kNoCell) ? 0 : 1;
    });
    CHECK(wrong == 0);
  }
}

TEST_CASE("a Morton key interleaves the bits of x, y and z") {
  CHECK(curve_key({1, 0, 0}, 21, Ordering::morton) == 1);
  CHECK(curve_key({0b11, 0b01, 0b10}, 21, Ordering::morton) == 0b101'011);
  CHECK(curve_key({0, 0, 1 << 20}, 21, Ordering::morton) == std::uint64_t{1} << 62);
}

TEST_CASE("bricks follow the Morton curve") {
  const Cells cells(noise_mask({70, 50, 90}, 0.3, 1), Ordering::morton);
  CHECK(std::ranges::is_sorted(cells.pieces(), {},
                               [](const Piece& p) { return curve_key(p.origin, 21, Ordering::morton); }));
}

TEST_CASE("along the Hilbert curve each brick touches the one before") {
  const Cells cells(mask_of({64, 64, 64}, [](const Int3&) { return true; }), Ordering::hilbert);
  const auto apart = [](const Piece& a, const Piece& b) {
    int distance = 0;
    for (const Axis axis : kAxes) distance += std::abs(a.origin[axis] - b.origin[axis]);
    return distance != kBrickEdge;
  };
  CHECK((std::ranges::adjacent_find(cells.pieces(), apart) == cells.pieces().end()));
}

TEST_CASE("the graph of pieces holds the weights of the links between them") {
  for (unsigned seed = 20; seed < 30; ++seed) {
    const Mask mask = random_mask(seed);
    const Cells cells(mask, Ordering::morton);
    std::map<std::pair<PieceIndex, PieceIndex>, double> expected;
    for_each_voxel(mask.size(), [&](const Int3& voxel) {
      for (int q = 1; q < kDirections && mask.fluid(voxel); ++q) {
        const Int3 next = neighbour_of(voxel, q);
        const bool has_path = std::ranges::any_of(kAxes, [&](Axis a) {
          Int3 between = voxel;
          between[a] = next[a];
          return between != voxel && cells.contains(between);
        });
        if (cells.contains(next) && has_path && cells.piece_at(next) != cells.piece_at(voxel)) {
          expected[{cells.piece_at(voxel), cells.piece_at(next)}] += weight(q);
        }
      }
    });
    const Graph graph = piece_graph(cells);
    REQUIRE(graph.edges.size() == expected.size());
    double worst = 0;
    for (PieceIndex piece = 0; piece < graph.node_count(); ++piece) {
      for (const Edge& edge : graph.row(piece))
        worst = std::max(worst, relative_error(edge.weight, expected.at({piece, edge.to})));
    }
    CHECK(worst < 1e-6);
  }
}

}  // namespace
}  // namespace pumice::test
