// The usual sparse scheme in float32, as a baseline.
#include "solver/bench/plain_scheme.hpp"

#include "geometry/adjacency.hpp"
#include "kernels/arrays.hpp"
#include "platform/threads.hpp"

namespace pumice::bench {

PlainScheme::PlainScheme(Backend& backend, const Cells& cells)
    : backend_(backend),
      cells_(cells.count()),
      stride_((cells_ / 1024 + 1) * 1024 + 32),  // aligned, and spread over a cache's sets
      source_(backend, kDirections * stride_),
      destination_(backend, kDirections * stride_) {
  HostArray<u32> adjacency(kLinks * stride_);
  parallel_for(adjacency.size(), std::size_t{1} << 20, [&](std::size_t i) { adjacency[i] = NO_NEIGHBOUR; });
  parallel_for(cells.pieces().size(), 1024, [&](std::size_t p) {
    const Piece& piece = cells.pieces()[p];
    BrickLinks(cells, piece.origin).for_each_bundle(p, [&](const LinkBundle& bundle) {
      for_each_bit(bundle.from, [&](int bit) {
        adjacency[(bundle.direction - 1) * stride_ + piece.cell(bit)] =
            cells.pieces()[bundle.to_piece].cell(bit + bundle.shift);
      });
    });
  });
  adjacency_ = Buffer<u32>(backend, adjacency);
  source_.clear();
}

void PlainScheme::step(const Dynamics& dynamics) {
  backend_.run(kernels::gather_and_collide, cells_, adjacency_, stride_,
               std::bit_cast<kernels::Relaxation>(dynamics.rates<float>()), source_, destination_);
  std::swap(source_, destination_);
}

std::vector<float> PlainScheme::sent(int q) const {
  std::vector<float> values(cells_);
  source_.read(values, q * stride_);
  return values;
}

}  // namespace pumice::bench
