// Builds the GPU's layout: first every cell's position, then the links, which go to the device a few chunks at a time.
#include "backends/gpu/chunk_layout.hpp"

#include <algorithm>
#include <limits>
#include <mutex>

#include "backends/gpu/partition.hpp"
#include "geometry/adjacency.hpp"
#include "platform/errors.hpp"
#include "platform/threads.hpp"

namespace pumice::gpu {
namespace {

constexpr std::size_t kCellsPerTask = 65536;

std::size_t batches_for(std::size_t cells) { return divide_up(cells, kBatchCells); }

// Where a chunk's entries begin in the seam pass's two lists.
struct SeamStart {
  std::size_t batch = 0;
  std::size_t crossing = 0;
};

// What the host knows while it builds.
struct Plan {
  const Cells& cells;
  const Graph& graph;
  Partition partition;
  std::vector<Chunk> chunks;
  std::vector<SeamStart> seam_starts;  // one more than there are chunks
  std::span<u32> position;
  HostArray<VoxelBits> boundary_seams;  // by piece, or empty

  [[nodiscard]] bool touches_other_chunk(PieceIndex piece) const {
    const auto& chunk_of = partition.chunk_of_piece;
    return std::ranges::any_of(graph.row(piece), [&](const Edge& edge) {
      return !cells.is_ghost(edge.to) && chunk_of[edge.to] != chunk_of[piece];
    });
  }
};

// Orders the cells of a chunk: the inner ones by rows, so that neighbours use different banks of local memory, then the
// seam cells by the chunk that they face, so that the seam pass finds the far cells side by side.
class CellSorter {
 public:
  explicit CellSorter(Plan& plan) : plan_(plan) {}

  // Returns the number of links that leave the chunk.
  std::size_t sort(std::size_t index) {
    const std::span own = plan_.partition.pieces_of(index);
    const std::size_t crossings = find_seams(index, own);
    Chunk& chunk = plan_.chunks[index];
    const u32 first = chunk.first_batch * kBatchCells;
    u32 next = first;
    seam_cells_.clear();
    for_each_line(own, [&](std::size_t i, const Piece& piece, VoxelBits line) {
      for_each_bit(line & ~seams_[i].voxels, [&](int bit) { plan_.position[piece.cell(bit)] = next++; });
      for_each_bit(line & seams_[i].voxels, [&](int bit) {
        seam_cells_.push_back({u64{seams_[i].faces[bit]} << 32 | seam_cells_.size(), piece.cell(bit)});
      });
    });
    chunk.inner_cells = static_cast<u16>((next - first) / kBatchCells * kBatchCells);
    std::ranges::sort(seam_cells_, {}, &SeamCell::key);
    for (const SeamCell& seam : seam_cells_) plan_.position[seam.cell] = next++;
    return crossings;
  }

 private:
  struct PieceSeam {
    VoxelBits voxels;
    std::array<u32, 64> faces;  // a chunk that each of them has a link to
  };

  struct SeamCell {
    u64 key;
    CellIndex cell;
  };

  std::size_t find_seams(std::size_t chunk, std::span<const PieceIndex> own) {
    std::size_t crossings = 0;
    seams_.resize(std::max(seams_.size(), own.size()));
    for (std::size_t i = 0; i < own.size(); ++i) {
      const Piece& piece = plan_.cells.pieces()[own[i]];
      PieceSeam& seam = seams_[i];
      seam.voxels = 0;
      const auto mark = [&](VoxelBits voxels, u32 faced) {
        for_each_bit(voxels & ~seam.voxels, [&](int bit) { seam.faces[bit] = faced; });
        seam.voxels |= voxels;
      };
      if (plan_.touches_other_chunk(own[i])) {
        BrickLinks(plan_.cells, piece.origin).for_each_bundle_outside(piece.voxels, [&](const LinkBundle& bundle) {
          if (plan_.cells.is_ghost(bundle.to_piece)) return;
          const u32 other = plan_.partition.chunk_of_piece[bundle.to_piece];
          if (other == chunk) return;
          mark(bundle.from, other);
          crossings += std::popcount(bundle.from);
        });
      }
      mark(face_voxels(plan_.cells.box(), piece), static_cast<u32>(chunk));
      if (chunk < plan_.partition.border_chunks) mark(border_voxels(plan_.cells, piece), static_cast<u32>(chunk));
      if (!plan_.boundary_seams.empty()) mark(plan_.boundary_seams[own[i]], static_cast<u32>(chunk));
    }
    return crossings;
  }

  // Calls body(index in `own`, piece, voxels) for each piece's share of each row of voxels, in row order.
  template <class Body>
  void for_each_line(std::span<const PieceIndex> own, const Body& body) const {
    const auto origin = [&](std::size_t i) -> const Int3& { return plan_.cells.pieces()[own[i]].origin; };
    const auto end_of_equal = [&](std::size_t i, std::size_t limit, Axis axis) {
      const int value = origin(i)[axis];
      while (i < limit && origin(i)[axis] == value) ++i;
      return i;
    };
    for (std::size_t slab = 0, slab_end = 0; slab < own.size(); slab = slab_end) {
      slab_end = end_of_equal(slab, own.size(), kZ);
      for (int z = 0; z < kBrickEdge; ++z) {
        for (std::size_t row = slab, row_end = 0; row < slab_end; row = row_end) {
          row_end = end_of_equal(row, slab_end, kY);
          for (int y = 0; y < kBrickEdge; ++y) {
            for (std::size_t i = row; i < row_end; ++i) {
              const Piece& piece = plan_.cells.pieces()[own[i]];
              body(i, piece, piece.voxels & brick_layer(kZ, z) & brick_layer(kY, y));
            }
          }
        }
      }
    }
  }

  Plan& plan_;
  std::vector<PieceSeam> seams_;
  std::vector<SeamCell> seam_cells_;
};

// The tables of some consecutive chunks.
class LinkTables {
 public:
  LinkTables(const Plan& plan, std::size_t first, std::size_t last)
      : plan_(plan),
        first_(first),
        directions_(plan.cells.linking().directions),
        more_(more_links_per_cell(directions_)) {
    eight_links_.reserve(8 * kCellsPerTask);
    more_links_.reserve(more_ * kCellsPerTask);
    piece_.reserve(kCellsPerTask);
    far_positions_.reserve(plan.seam_starts[last].crossing - plan.seam_starts[first].crossing);
    for (std::size_t chunk = first; chunk < last; ++chunk) add_chunk(chunk);
  }

  void upload(ChunkLayout& layout) const {
    const std::size_t position = std::size_t{plan_.chunks[first_].first_batch} * kBatchCells;
    layout.eight_links.write(eight_links_, 8 * position);
    layout.more_links.write(more_links_, more_ * position);
    layout.piece.write(piece_, position);
    layout.seam_batches.write(seam_batches_, batch_words() * plan_.seam_starts[first_].batch);
    layout.far_positions.write(far_positions_, plan_.seam_starts[first_].crossing);
  }

 private:
  [[nodiscard]] std::size_t batch_words() const { return 1 + directions_; }

  void add_chunk(std::size_t index) {
    const Chunk chunk = plan_.chunks[index];
    const u32 first_position = chunk.first_batch * kBatchCells;
    const std::size_t start = piece_.size();
    const std::size_t end = start + batches_for(chunk.cells) * kBatchCells;
    eight_links_.resize(8 * end, kNoLink);
    more_links_.resize(more_ * end, kNoLink);
    piece_.resize(end, PADDING_PIECE);
    const std::size_t first_seam = seam_batches_.size();
    seam_batches_.resize(first_seam + batch_words() * batches_for(chunk.cells - chunk.inner_cells));
    far_by_cell_.resize(std::max<std::size_t>(far_by_cell_.size(), chunk.cells - chunk.inner_cells));

    for (const PieceIndex p : plan_.partition.pieces_of(index)) {
      const Piece piece = plan_.cells.pieces()[p];
      std::array<u32, 64> in_chunk;  // by bit
      CellIndex cell = piece.first_cell;
      for_each_bit(piece.voxels, [&](int bit) {
        in_chunk[bit] = plan_.position[cell++] - first_position;
        piece_[start + in_chunk[bit]] = p;
      });
      BrickLinks(plan_.cells, piece.origin).for_each_bundle(p, [&](const LinkBundle& bundle) {
        if (plan_.cells.is_ghost(bundle.to_piece)) return;
        const int q = bundle.direction;
        const Piece other = plan_.cells.pieces()[bundle.to_piece];
        const auto far_position = [&](int bit) { return plan_.position[other.cell(bit + bundle.shift)]; };
        if (plan_.partition.chunk_of_piece[bundle.to_piece] != index) {
          for_each_bit(bundle.from, [&](int bit) {
            const u32 seam = in_chunk[bit] - chunk.inner_cells;
            seam_batches_[first_seam + seam / kBatchCells * batch_words() + kCrossingLanes + q - 1] |=
                1U << seam % kBatchCells;
            far_by_cell_[seam][q - 1] = far_position(bit);
          });
        } else if (q % 2 == 1) {
          for_each_bit(bundle.from, [&](int bit) {
            const std::size_t at = start + in_chunk[bit];
            u16& link = q / 2 < 8 ? eight_links_[8 * at + q / 2] : more_links_[more_ * at + q / 2 - 8];
            link = static_cast<u16>(slot_in_chunk(far_position(bit) - first_position, directions_));
          });
        }
      });
    }
    list_crossings(chunk, std::span(seam_batches_).subspan(first_seam));
  }

  void list_crossings(const Chunk& chunk, std::span<u32> batches) {
    for (std::size_t b = 0; b < batches.size() / batch_words(); ++b) {
      const std::span batch = batches.subspan(b * batch_words(), batch_words());
      const std::size_t last_cell = std::min<std::size_t>(chunk.inner_cells + (b + 1) * kBatchCells, chunk.cells) - 1;
      batch[kLastPosition] = static_cast<u32>(std::size_t{chunk.first_batch} * kBatchCells + last_cell);
      batch[kFirstCrossing] = static_cast<u32>(plan_.seam_starts[first_].crossing + far_positions_.size());
      for (int k = 0; k < directions_ - 1; ++k) {
        for_each_bit(batch[kCrossingLanes + k],
                     [&](int lane) { far_positions_.push_back(far_by_cell_[b * kBatchCells + lane][k]); });
      }
    }
  }

  const Plan& plan_;
  std::size_t first_;
  int directions_;
  std::size_t more_;
  std::vector<u16> eight_links_;
  std::vector<u16> more_links_;
  std::vector<PieceIndex> piece_;
  std::vector<u32> seam_batches_;
  std::vector<u32> far_positions_;
  std::vector<std::array<u32, kD3Q27 - 1>> far_by_cell_;  // for the seam cells of the chunk in hand
};

// Returns the number of batches.
std::size_t size_chunks(Plan& plan) {
  parallel_for(plan.chunks.size(), 256, [&](std::size_t chunk) {
    for (const PieceIndex p : plan.partition.pieces_of(chunk))
      plan.chunks[chunk].cells += plan.cells.pieces()[p].cell_count();
  });
  std::size_t batches = 0;
  for (Chunk& chunk : plan.chunks) {
    chunk.first_batch = static_cast<u32>(batches);
    batches += batches_for(chunk.cells);
  }
  return batches;
}

}  // namespace

ChunkLayout::ChunkLayout(Backend& backend, const FlowDomain& domain, int max_cells, const Boundary* boundary)
    : directions(domain.cells.linking().directions), position(domain.cells.count()) {
  Plan plan{domain.cells, domain.graph, partition_into_chunks(domain, max_cells), {}, {}, position, {}};
  if (boundary != nullptr) plan.boundary_seams = boundary_seam_voxels(domain.cells, *boundary);
  const std::size_t count = plan.partition.chunk_count();
  plan.chunks.resize(count);
  plan.seam_starts.resize(count + 1);
  const std::size_t positions = size_chunks(plan) * kBatchCells;

  const std::size_t chunks_per_task = kCellsPerTask / max_cells;
  parallel_ranges(count, chunks_per_task, [&](std::size_t first, std::size_t last) {
    CellSorter sorter(plan);
    for (std::size_t chunk = first; chunk < last; ++chunk) plan.seam_starts[chunk + 1].crossing = sorter.sort(chunk);
  });
  for (std::size_t c = 0; c < count; ++c) {
    const Chunk& chunk = plan.chunks[c];
    plan.seam_starts[c + 1].batch = plan.seam_starts[c].batch + batches_for(chunk.cells - chunk.inner_cells);
    plan.seam_starts[c + 1].crossing += plan.seam_starts[c].crossing;
  }
  if (std::max(positions, plan.seam_starts.back().crossing) > std::numeric_limits<u32>::max()) {
    throw ResourceError("The sample has too many cells for one GPU. Use more processes, or crop it.");
  }

  border_chunks = plan.partition.border_chunks;
  border_seam_batches = plan.seam_starts[border_chunks].batch;
  piece = Buffer<PieceIndex>(backend, positions);
  if (boundary != nullptr) place_boundary(backend, domain.cells, *boundary, plan.chunks, *this);
  chunks = Buffer<Chunk>(backend, plan.chunks);
  eight_links = Buffer<u16>(backend, 8 * positions);
  more_links = Buffer<u16>(backend, more_links_per_cell(directions) * positions);
  seam_batches = Buffer<u32>(backend, (1 + directions) * plan.seam_starts.back().batch);
  far_positions = Buffer<u32>(backend, plan.seam_starts.back().crossing);
  std::mutex device;
  parallel_ranges(count, chunks_per_task, [&](std::size_t first, std::size_t last) {
    const LinkTables tables(plan, first, last);
    const std::scoped_lock lock(device);
    tables.upload(*this);
  });
}

}  // namespace pumice::gpu
