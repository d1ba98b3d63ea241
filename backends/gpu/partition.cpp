// Greedy graph growing: Karypis and Kumar (1998), SIAM J. Sci. Comput. 20, 359. A chunk always takes the piece that
// adds least to its cut, so it fills a pore before it squeezes through a throat.
#include "backends/gpu/partition.hpp"

#include <algorithm>
#include <optional>
#include <queue>
#include <tuple>

#include "platform/threads.hpp"

namespace pumice::gpu {
namespace {

// Grows the chunks of one run of the curve. Runs are independent, and so parallel.
class ChunkGrower {
 public:
  ChunkGrower(const FlowDomain& domain, PieceIndex first, PieceIndex last)
      : domain_(domain), first_(first), nodes_(last - first) {
    for (PieceIndex p = first; p < last; ++p) {
      for (const Edge& edge : domain.graph.row(p)) node(p).to_free += is_free(edge.to) ? edge.weight : 0;
    }
  }

  // Writes the run's pieces chunk by chunk, and returns how many each chunk has.
  std::vector<std::size_t> grow(int max_cells, PieceIndex* ordered) {
    std::vector<std::size_t> sizes;
    while (next_piece()) {
      const PieceIndex* const start = ordered;
      for (int room = max_cells; const std::optional<PieceIndex> piece = next_piece();) {
        room -= domain_.cells.pieces()[*piece].cell_count();
        if (room < 0) break;
        take(*piece);
        *ordered++ = *piece;
      }
      sizes.push_back(ordered - start);
      for (const PieceIndex piece : touched_) node(piece).to_chunk = 0;
      touched_.clear();
      candidates_ = {};
    }
    return sizes;
  }

 private:
  struct Node {
    float to_chunk = 0;  // the weight of its links to the growing chunk
    float to_free = 0;   // and to the pieces not yet taken
    bool taken = false;
  };

  struct Candidate {
    float gain;
    PieceIndex piece;
    bool operator<(const Candidate& other) const {
      return gain != other.gain ? gain < other.gain : piece > other.piece;
    }
  };

  Node& node(PieceIndex piece) { return nodes_[piece - first_]; }
  bool is_free(PieceIndex piece) { return piece - first_ < nodes_.size() && !node(piece).taken; }

  // The best neighbour of the growing chunk, or else the first free piece along the curve.
  std::optional<PieceIndex> next_piece() {
    // Gains only rise, so a piece's newest entry comes up before its stale ones.
    for (; !candidates_.empty(); candidates_.pop()) {
      if (!node(candidates_.top().piece).taken) return candidates_.top().piece;
    }
    while (seed_ < nodes_.size() && nodes_[seed_].taken) ++seed_;
    return seed_ < nodes_.size() ? std::optional(first_ + seed_) : std::nullopt;
  }

  void take(PieceIndex piece) {
    node(piece).taken = true;
    for (const Edge& edge : domain_.graph.row(piece)) {
      if (!is_free(edge.to)) continue;
      Node& next = node(edge.to);
      if (next.to_chunk == 0) touched_.push_back(edge.to);
      next.to_chunk += edge.weight;
      next.to_free -= edge.weight;
      candidates_.push({next.to_chunk - next.to_free, edge.to});
    }
  }

  const FlowDomain& domain_;
  PieceIndex first_;
  PieceIndex seed_ = 0;  // counted from first_
  std::vector<Node> nodes_;
  std::vector<PieceIndex> touched_;
  std::priority_queue<Candidate> candidates_;
};

// Their links can then travel while the other chunks are stepped.
void put_border_first(const Cells& cells, Partition& partition) {
  std::vector<bool> is_on_border(cells.pieces().size());
  for (const PieceIndex piece : cells.piece_halo().sent) is_on_border[piece] = true;
  Partition sorted{{}, {0}, std::move(partition.chunk_of_piece)};
  sorted.pieces.reserve(partition.pieces.size());
  for (const bool border : {true, false}) {
    sorted.border_chunks = sorted.chunk_count();
    for (std::size_t chunk = 0; chunk < partition.chunk_count(); ++chunk) {
      const std::span own = partition.pieces_of(chunk);
      if (std::ranges::any_of(own, [&](PieceIndex piece) { return is_on_border[piece]; }) != border) continue;
      sorted.pieces.insert(sorted.pieces.end(), own.begin(), own.end());
      sorted.first_piece.push_back(sorted.pieces.size());
    }
  }
  partition = std::move(sorted);
}

}  // namespace

Partition partition_into_chunks(const FlowDomain& domain, int max_cells) {
  const std::span pieces = domain.cells.pieces();
  // The ends of a run cut through pores, so runs are long. They do not depend on the number of threads.
  const std::size_t run_pieces = std::max<std::size_t>(pieces.size() / 64 + 1, 16384);
  std::vector<std::vector<std::size_t>> sizes(pieces.size() / run_pieces + 1);
  Partition partition{HostArray<PieceIndex>(pieces.size()), {0}, HostArray<std::uint32_t>(pieces.size())};
  parallel_ranges(pieces.size(), run_pieces, [&](std::size_t first, std::size_t last) {
    sizes[first / run_pieces] = ChunkGrower(domain, first, last).grow(max_cells, &partition.pieces[first]);
  });
  for (const auto& run : sizes) {
    for (const std::size_t size : run) partition.first_piece.push_back(partition.first_piece.back() + size);
  }
  if (!domain.cells.piece_halo().sent.empty()) put_border_first(domain.cells, partition);

  parallel_for(partition.chunk_count(), 64, [&](std::size_t chunk) {
    PieceIndex* const first = &partition.pieces[partition.first_piece[chunk]];
    const std::span own(first, partition.pieces_of(chunk).size());
    std::ranges::sort(own, {}, [&](PieceIndex p) {
      return std::tuple(pieces[p].origin[kZ], pieces[p].origin[kY], pieces[p].origin[kX], p);
    });
    for (const PieceIndex piece : own) partition.chunk_of_piece[piece] = static_cast<std::uint32_t>(chunk);
  });
  return partition;
}

}  // namespace pumice::gpu
