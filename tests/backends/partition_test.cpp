// The cut into a GPU's chunks.
#include "backends/gpu/partition.hpp"

#include <doctest/doctest.h>

#include "geometry/shapes.hpp"
#include "tests/support/domains.hpp"
#include "tests/support/masks.hpp"

namespace pumice::test {
namespace {

TEST_CASE("chunks hold every piece once, and are nearly full") {
  for (const Mask& mask : {random_pack({90, 80, 70}, 5, 0.25, 1), noise_mask({70, 70, 70}, 0.3, 2)}) {
    const FlowDomain domain = whole_domain(mask);
    for (const int capacity : {64, 640, 3040}) {
      const gpu::Partition partition = gpu::partition_into_chunks(domain, capacity);
      std::vector<int> uses(domain.cells.pieces().size());
      int largest = 0;
      int loose = 0;
      for (std::size_t chunk = 0; chunk < partition.chunk_count(); ++chunk) {
        int cells = 0;
        for (const PieceIndex piece : partition.pieces_of(chunk)) {
          uses[piece] += partition.chunk_of_piece[piece] == chunk ? 1 : 2;
          cells += domain.cells.pieces()[piece].cell_count();
        }
        largest = std::max(largest, cells);
        loose += cells + 64 <= capacity ? 1 : 0;
      }
      CHECK(std::ranges::count(uses, 1) == std::ssize(uses));
      CHECK(largest <= capacity);
      CHECK(loose <= 1 + std::ssize(uses) / 16384);  // the last of each run of the curve
    }
  }
}

}  // namespace
}  // namespace pumice::test
