// The lattice on a GPU: launches the kernels of programs/lattice.h.
#include "backends/gpu/chunk_lattice.hpp"

#include <fmt/core.h>

#include "backends/gpu/chunk_layout.hpp"
#include "backends/mailbox.hpp"
#include "platform/threads.hpp"

namespace pumice::gpu {
namespace {

static_assert(kPairSums == std::tuple_size_v<PairSumArray>);

constexpr u64 kUnusedSlot = ~u64{0};

std::size_t max_threads(const GpuBackend& backend, const LatticeOptions& options) {
  return std::min<std::size_t>(
      backend.group_limits().threads,
      MAX_CHUNK_THREADS(storage_bytes(options.precision), model_of(options.collision).directions));
}

std::size_t batch_bytes(const LatticeOptions& options) {
  return storage_bytes(options.precision) * model_of(options.collision).directions * kBatchCells;
}

// The same groups for every sample, since some OpenCL drivers compile a kernel again for each size of group.
Grid chunk_grid(const GpuBackend& backend, std::size_t chunks, const LatticeOptions& options) {
  const std::size_t batches = chunk_capacity(backend, options) / kBatchCells;
  // Several small chunks share a multiprocessor, but only if their threads leave each other enough registers.
  const bool is_small = batches * batch_bytes(options) <= std::size_t{48} << 10;
  const std::size_t rounds =
      std::min<std::size_t>(divide_up(batches * kBatchCells, is_small ? 160 : max_threads(backend, options)), kRounds);
  const std::size_t threads = divide_up(batches, rounds) * kBatchCells;
  return {chunks, threads, std::max(batches * batch_bytes(options), threads * sizeof(PairSums))};
}

// Real is the type that the program computes in.
template <class Real>
class ChunkLattice final : public Lattice {
 public:
  ChunkLattice(GpuBackend& backend, const FlowDomain& domain, const LatticeOptions& options)
      : Lattice(backend, options.boundary),
        backend_(backend),
        cells_(domain.cells),
        value_bytes_(storage_bytes(options.precision)),
        program_(fmt::format(
            "{}_{}_{}", options.boundary != nullptr || !model_of(options.collision).creeping ? "walled" : "lattice",
            storage_bytes(options.precision), model_of(options.collision).name)),
        layout_(backend, domain, chunk_capacity(backend, options), options.boundary),
        chunk_grid_(chunk_grid(backend, layout_.chunks.size(), options)),
        seam_grid_{divide_up(layout_.seam_batch_count() * kBatchCells, kSeamThreads), kSeamThreads,
                   kSeamThreads * sizeof(PairSums)},
        populations_(backend, layout_.slot_count() * value_bytes_),
        group_sums_(backend, chunk_grid_.groups + seam_grid_.groups),
        corrections_(backend, layout_.tile_walls.size()) {
    corrections_.clear();
    populations_.write(std::vector<std::byte>(layout_.spare_swaps.size() * value_bytes_),
                       layout_.position_count() * layout_.directions * value_bytes_);
    if (!options.groups.empty())
      layout_.piece.write(by_position(PADDING_PIECE, [&](std::size_t cell) { return options.groups[cell]; }));
  }

  void take_corrections() override {
    backend_.launch_array(kernel("sort_corrections"), corrections_.size(), boundary().corrections,
                          layout_.tile_wall_links, corrections_);
  }

  void connect(std::span<const IrregularLink> links) override {
    set_streamed(streamed_inside_, true);
    const auto slot = [&](const IrregularLink::End& end) { return layout_.slot(end.cell, end.direction); };
    HostArray<SlotSwap> swaps(links.size());
    parallel_for(links.size(), 16384, [&](std::size_t i) {
      const auto& [ends, negate] = links[i];
      swaps[i] = cells_.is_ghost(ends[1].piece) ? SlotSwap{kUnusedSlot, 0}
                                                : SlotSwap{slot(ends[0]), 2 * slot(ends[1]) + (negate ? 1 : 0)};
    });
    std::erase_if(swaps, [](const SlotSwap& swap) { return swap.one == kUnusedSlot; });
    swaps.insert(swaps.end(), layout_.spare_swaps.begin(), layout_.spare_swaps.end());
    swaps_ = Buffer<SlotSwap>(backend_, swaps);

    const BorderLinks border(cells_, links);
    HostArray<u64> slots(border.ends.size());
    std::ranges::transform(border.ends, slots.begin(), [&](const BorderLinks::End& end) {
      return 2 * layout_.slot(end.cell, end.direction) + (end.negate ? 1 : 0);
    });
    peers_ = border.peers;
    border_slots_ = Buffer<u64>(backend_, slots);
    if (!peers_.empty()) mailbox_ = backend_.make_mailbox(slots.size() * value_bytes_, slots.size() * value_bytes_);
  }

  void fill(const Populations& populations) override {
    backend_.launch_array(kernel("fill_cells"), layout_.position_count(), populations_, populations);
    streamed_inside_ = streamed_between_ = true;
  }

  void advance(const Dynamics& dynamics, int pairs) override {
    for (Dynamics now = dynamics; pairs-- > 0; now.clock += 2) take_two_steps("chunk_pass", "seam_pass", now);
  }

  void read_states(const Dynamics& dynamics, Buffer<CellState>& states) override {
    set_streamed(true, true);
    backend_.launch_array(kernel("read_cell_states"), layout_.position_count(), populations_, dynamics.rates<Real>(),
                          rate_curve(), cell_at_position(), states);
  }

  void write_states(const Dynamics& dynamics, const Buffer<CellState>& states) override {
    backend_.launch_array(kernel("write_cell_states"), layout_.position_count(), populations_, dynamics.rates<Real>(),
                          cell_at_position(), states);
    streamed_inside_ = streamed_between_ = true;
  }

  Pending<PairSums> advance_and_measure(const Dynamics& dynamics, const Buffer<float>& added_density,
                                        PieceSums& mass) override {
    take_two_steps("measured_chunk_pass", "measured_seam_pass", dynamics, layout_.piece, added_density, mass.values,
                   mass.scale, group_sums_, static_cast<u32>(chunk_grid_.groups));
    const auto sums =
        backend_.sum_array<kPairSums>(kernel("add_pair_sums"), group_sums_.size(), std::array{group_sums_.argument()});
    return [sums] { return std::bit_cast<PairSums>(team::sum(sums())); };
  }

  void change_viscosity(const Dynamics& dynamics, double ratio) override {
    set_streamed(true, true);
    backend_.launch_array(kernel("change_cell_viscosity"), layout_.position_count(), populations_,
                          dynamics.rates<Real>(), ratio);
  }

  void add_dissipation(const Dynamics& dynamics, PieceSums& dissipation) override {
    set_streamed(true, true);
    backend_.launch_array(kernel("add_cell_dissipation"), layout_.position_count(), populations_,
                          dynamics.rates<Real>(), layout_.piece, dissipation.values, dissipation.scale);
  }

  void read_mean_moments(std::span<const CellIndex> cells, std::span<CellMoments> moments) override {
    // Each change of streaming involves the other processes, so all take as many turns.
    transfer(cells, moments, team::most(turns_for<CellMoments>(cells.size())),
             [&](std::size_t count, const auto&... buffers) {
               for (const bool sent : {true, false}) {
                 set_streamed(!sent, !sent);
                 backend_.launch_array(kernel("add_half_moments"), count, buffers..., static_cast<u32>(sent));
               }
             });
  }

  void read_populations(std::span<const CellIndex> cells, std::span<Populations> populations) override {
    transfer_populations("gather_populations", cells, populations);
  }

  void write_populations(std::span<const CellIndex> cells, std::span<const Populations> populations) override {
    transfer_populations("scatter_populations", cells, populations);
  }

 private:
  [[nodiscard]] KernelName kernel(std::string_view name) const { return {program_, name}; }

  template <class... Measures>
  void take_two_steps(std::string_view chunk_pass, std::string_view seam_pass, const Dynamics& dynamics,
                      const Measures&... measures) {
    set_streamed(streamed_inside_, true);
    const auto rates = dynamics.rates<Real>();
    const auto streamed = static_cast<u32>(std::exchange(streamed_inside_, false));
    border_first(chunk_grid_, layout_.border_chunks, [&](const Grid& grid, u32 first) {
      launch_on_chunks(chunk_pass, grid, first, streamed, rates, rate_curve(), measures...);
    });
    serve_other_links(0, dynamics);
    backend_.launch_array(kernel("watch_cells"), boundary().watched.size(), populations_, layout_.watched_slots, rates,
                          rate_curve(), boundary().watched);
    const std::size_t border_groups = divide_up(layout_.border_seam_batches * kBatchCells, kSeamThreads);
    border_first(seam_grid_, border_groups, [&](const Grid& grid, u32 first) {
      backend_.launch(kernel(seam_pass), grid, populations_, layout_.seam_batches,
                      static_cast<u32>(layout_.seam_batch_count()), layout_.far_positions, first, rates, rate_curve(),
                      measures...);
    });
    serve_other_links(1, dynamics);
  }

  // What the first groups send to other processes travels while the rest are at work.
  template <class Launch>
  void border_first(const Grid& all, std::size_t border_groups, const Launch& launch) {
    launch(Grid{border_groups, all.threads, all.local_bytes}, 0);
    post_border();
    launch(Grid{all.groups - border_groups, all.threads, all.local_bytes}, static_cast<u32>(border_groups));
  }

  void post_border() {
    if (peers_.empty()) return;
    backend_.launch_array(kernel("pack_slots"), border_slots_.size(), populations_, border_slots_, mailbox_->outbox());
    mailbox_->post();
  }

  void serve_other_links(u32 step, const Dynamics& dynamics) {
    swap_irregular_links();
    const BoundaryBuffers& cut = boundary();
    backend_.launch_array(kernel("serve_seam_walls"), layout_.seam_walls.size(), populations_, layout_.seam_walls, step,
                          static_cast<float>(dynamics.clock + step + 0.5), cut.outlets(), cut.openings(),
                          static_cast<u32>(cut.sources.size()), cut.sources, cut.corrections, cut.sent, cut.even_parts,
                          cut.exchanged);
  }

  const Buffer<CellIndex>& cell_at_position() {
    if (cell_at_position_.size() > 0) return cell_at_position_;
    return cell_at_position_ = Buffer<CellIndex>(backend_, by_position(PADDING_CELL, std::identity()));
  }

  template <class OfCell>
  [[nodiscard]] HostArray<u32> by_position(u32 padding, const OfCell& of_cell) const {
    HostArray<u32> values(layout_.position_count());
    parallel_for(values.size(), 65536, [&](std::size_t position) { values[position] = padding; });
    parallel_for(layout_.position.size(), 65536,
                 [&](std::size_t cell) { values[layout_.position[cell]] = static_cast<u32>(of_cell(cell)); });
    return values;
  }

  template <class... Values>
  void launch_on_chunks(std::string_view name, const Grid& grid, const Values&... values) {
    backend_.launch(kernel(name), grid, populations_, layout_.chunks, layout_.eight_links, layout_.more_links,
                    layout_.tile_walls, corrections_, values...);
  }

  // After post_border.
  void swap_irregular_links() {
    backend_.launch_array(kernel("swap_slots"), swaps_.size(), populations_, swaps_);
    if (peers_.empty()) return;
    mailbox_->exchange(peers_, value_bytes_);
    backend_.launch_array(kernel("unpack_slots"), border_slots_.size(), populations_, border_slots_, mailbox_->inbox());
  }

  // Streaming is a swap, so doing it again undoes it.
  void set_streamed(bool inside, bool between) {
    if (std::exchange(streamed_inside_, inside) != inside)
      launch_on_chunks("stream_chunks", chunk_grid_, layout_.tile_wall_links, boundary().exchanged);
    if (std::exchange(streamed_between_, between) == between) return;
    backend_.launch_array(kernel("stream_seams"), layout_.seam_batch_count() * kBatchCells, populations_,
                          layout_.seam_batches, layout_.far_positions);
    post_border();
    swap_irregular_links();
  }

  template <class Value>
  [[nodiscard]] std::size_t turns_for(std::size_t cells) const {
    return divide_up(cells, std::max<std::size_t>(2 * layout_.position_count() / sizeof(Value), 32768));
  }

  // Moves one value for each cell to the device if the values are const, and otherwise from it, through a small buffer.
  template <class Value, class Launch>
  void transfer(std::span<const CellIndex> cells, std::span<Value> values, std::size_t turns, const Launch& launch) {
    if (turns == 0) return;
    const std::size_t most = divide_up(cells.size(), turns);
    Buffer<u32> on_device(backend_, most);
    Buffer<std::remove_const_t<Value>> staged(backend_, most);
    HostArray<u32> positions;
    for (std::size_t first = 0; turns-- > 0; first += positions.size()) {
      positions.resize(std::min(most, cells.size() - first));
      parallel_for(positions.size(), 16384, [&](std::size_t i) { positions[i] = layout_.position[cells[first + i]]; });
      on_device.write(positions);
      if constexpr (std::is_const_v<Value>) staged.write(values.subspan(first, positions.size()));
      launch(positions.size(), populations_, on_device, staged);
      if constexpr (!std::is_const_v<Value>) staged.read(values.subspan(first, positions.size()));
    }
  }

  template <class Value>
  void transfer_populations(std::string_view name, std::span<const CellIndex> cells, std::span<Value> values) {
    set_streamed(true, true);
    transfer(cells, values, turns_for<Value>(cells.size()), [&](std::size_t count, const auto&... buffers) {
      backend_.launch_array(kernel(name), count, buffers...);
    });
  }

  GpuBackend& backend_;
  const Cells& cells_;
  std::size_t value_bytes_;
  std::string program_;
  ChunkLayout layout_;
  Grid chunk_grid_;
  Grid seam_grid_;
  Buffer<std::byte> populations_;
  Buffer<SlotSwap> swaps_;
  std::vector<Peer> peers_;
  Buffer<u64> border_slots_;
  std::unique_ptr<Mailbox> mailbox_;
  Buffer<CellIndex> cell_at_position_;
  Buffer<PairSumArray> group_sums_;
  Buffer<float> corrections_;  // by tile wall
  // Whether the links have been swapped since the last collision: those inside the chunks, and all others.
  bool streamed_inside_ = true;
  bool streamed_between_ = true;
};

}  // namespace

int chunk_capacity(const GpuBackend& backend, const LatticeOptions& options) {
  const std::size_t available = backend.group_limits().local_bytes;
  const std::size_t bytes = std::min(available, options.max_chunk_bytes.value_or(available));
  const std::size_t batches =
      std::min(bytes / batch_bytes(options), max_threads(backend, options) * kRounds / kBatchCells);
  return static_cast<int>(std::max<std::size_t>(batches, 2) * kBatchCells);
}

std::unique_ptr<Lattice> make_chunk_lattice(GpuBackend& backend, const FlowDomain& domain,
                                            const LatticeOptions& options) {
  if (options.precision == Precision::float64) return std::make_unique<ChunkLattice<double>>(backend, domain, options);
  return std::make_unique<ChunkLattice<float>>(backend, domain, options);
}

}  // namespace pumice::gpu
