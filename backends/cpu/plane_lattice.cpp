// The lattice on the CPU. Each thread takes a slab of planes, and the second step follows one plane behind the first,
// while that plane is still in the cache.
#include "backends/cpu/plane_lattice.hpp"

#include <algorithm>

#include "backends/cpu/plane_links.hpp"
#include "platform/threads.hpp"

namespace pumice::cpu {
namespace {

constexpr std::size_t kCellsPerTask = 4096;

// The first plane of each slab, and the end of the last. Slabs hold whole bricks, so no two add to the same piece.
std::vector<std::size_t> cut_into_slabs(const std::vector<Plane>& planes, std::size_t cells) {
  const auto slabs = std::clamp<std::size_t>(cells / kCellsPerTask, 1, thread_count());
  std::vector<std::size_t> cuts{0};
  std::size_t before = 0;
  for (std::size_t first = 0; first < planes.size(); first += kBrickEdge) {
    std::size_t layer = 0;
    for (std::size_t p = first; p < std::min(first + kBrickEdge, planes.size()); ++p) layer += planes[p].cells;
    if (first > 0 && cuts.size() < slabs && (before + layer / 2) * slabs >= cuts.size() * cells) cuts.push_back(first);
    before += layer;
  }
  cuts.push_back(planes.size());
  return cuts;
}

template <class Storage, int directions>
class PlaneLattice final : public Lattice {
 public:
  PlaneLattice(Backend& backend, const Cells& cells, const LatticeOptions& options, Sweeper sweeper)
      : Lattice(backend, options.boundary),
        backend_(backend),
        sweeper_(sweeper),
        layout_(backend, cells, sweeper.walls_descend),
        slabs_(cut_into_slabs(layout_.planes(), cells.count())),
        cells_(cells.count()),
        rim_(layout_, cells, options),
        links_(cells, layout_, rim_, options.boundary),
        populations_(backend, links_.end_slot()),
        plane_sums_(layout_.planes().size()) {
    if (!options.groups.empty()) layout_.regroup(options.groups);
    std::fill(slots() + layout_.slot_count(), slots() + populations_.size(), Storage{});
  }

  void connect(std::span<const IrregularLink> links) override { links_.connect(links); }

  void fill(const Populations& populations) override {
    for_each_plane([&](std::size_t index) {
      const Plane& plane = layout_.planes()[index];
      for (int q = 0; q < directions; ++q) {
        std::fill_n(slots() + plane.array(q), plane.stride, to_storage(populations[opposite(q)]));
      }
    });
  }

  void advance(const Dynamics& dynamics, int pairs) override {
    Sweep step{.pass = Pass::step, .dynamics = dynamics, .rate_curve = static_cast<const float*>(rate_curve())};
    for (; pairs-- > 0; step.dynamics.clock += 2) take_two_steps(step, step);
  }

  void read_states(const Dynamics& dynamics, Buffer<CellState>& states) override {
    layout_.list_cells(backend_);
    const Sweep read{.pass = Pass::read_states,
                     .dynamics = dynamics,
                     .rate_curve = static_cast<const float*>(rate_curve()),
                     .states = static_cast<CellState*>(states)};
    for_each_plane([&](std::size_t plane) { sweep(read, plane, false); });
  }

  void write_states(const Dynamics& dynamics, const Buffer<CellState>& states) override {
    const auto rates = dynamics.rates<double, double, directions>();
    parallel_for(cells_, kCellsPerTask, [&](CellIndex cell) {
      Populations f{};
      Exact::populations_of_state(static_cast<const CellState*>(states)[cell], rates, f.data());
      write_cell(cell, f);
    });
  }

  Pending<PairSums> advance_and_measure(const Dynamics& dynamics, const Buffer<float>& added_density,
                                        PieceSums& mass) override {
    Sweep second = summing(Pass::second_measured_step, dynamics, mass);
    second.added_density = static_cast<const float*>(added_density);
    start_sums(second);
    take_two_steps({.pass = Pass::first_measured_step, .dynamics = dynamics, .added_density = second.added_density},
                   second);
    return [sums = add_in_order(plane_sums_)] { return std::bit_cast<PairSums>(team::sum(sums)); };
  }

  void change_viscosity(const Dynamics& dynamics, double ratio) override {
    for_each_plane([&](std::size_t plane) { sweep({Pass::change_viscosity, dynamics, ratio}, plane, false); });
  }

  void add_dissipation(const Dynamics& dynamics, PieceSums& dissipation) override {
    for_each_plane(
        [&](std::size_t plane) { sweep(summing(Pass::add_dissipation, dynamics, dissipation), plane, false); });
  }

  void read_mean_moments(std::span<const CellIndex> cells, std::span<CellMoments> moments) override {
    for (const bool sent : {true, false}) {
      // This undoes the irregular links' streaming, and then does it again.
      for_each_plane([&](std::size_t plane) {
        for (const Reach reach : {kWithin, kFromBefore}) links_.swap_irregular(slots(), plane, reach);
      });
      links_.swap_border_at_home(slots());
      parallel_for(cells.size(), kCellsPerTask / 8, [&](std::size_t i) {
        const auto [density, momentum] = Exact::moments_of(populations_of(cells[i], sent).data());
        if (sent) moments[i] = {};
        moments[i].density += density / 2;
        for (const Axis a : kAxes) moments[i].momentum[a] += momentum[a] / 2;
      });
    }
  }

  void read_populations(std::span<const CellIndex> cells, std::span<Populations> populations) override {
    parallel_for(cells.size(), kCellsPerTask, [&](std::size_t i) { populations[i] = populations_of(cells[i], false); });
  }

  void write_populations(std::span<const CellIndex> cells, std::span<const Populations> populations) override {
    parallel_for(cells.size(), kCellsPerTask, [&](std::size_t i) { write_cell(cells[i], populations[i]); });
  }

 private:
  using Exact = Physics<double, double, directions>;
  using Links = PlaneLinks<Storage, directions>;

  static Storage to_storage(double value) { return static_cast<Storage>(value * kStorageScale<Storage>); }

  static Sweep summing(Pass pass, const Dynamics& dynamics, PieceSums& sums) {
    return {.pass = pass,
            .dynamics = dynamics,
            .piece_sums = static_cast<i64*>(sums.values),
            .piece_sum_scale = sums.scale};
  }

  Storage* slots() { return static_cast<Storage*>(populations_); }

  void write_cell(CellIndex cell, const Populations& f) {
    const auto at = layout_.slots(cell, false);
    for (int q = 0; q < directions; ++q) slots()[at[q]] = to_storage(f[opposite(q)]);
  }

  // What was sent lies in the slots of the odd step that sent it.
  Populations populations_of(CellIndex cell, bool sent) {
    const auto at = layout_.slots(cell, sent);
    Populations f{};
    UNROLL
    for (int q = 0; q < directions; ++q) {
      f[sent ? q : opposite(q)] = static_cast<ScalarOf<Storage>>(slots()[at[q]]) / kStorageScale<Storage>;
    }
    return f;
  }

  // A slab stays with its thread, and so in that core's cache and memory.
  template <class Body>
  void for_each_slab(const Body& body) {
    for_each_worker(slabs_.size() - 1, [&](std::size_t slab) { body(slabs_[slab], slabs_[slab + 1]); });
  }

  template <class Body>
  void for_each_plane(const Body& body) {
    for_each_slab([&](std::size_t first, std::size_t last) {
      for (std::size_t plane = first; plane < last; ++plane) body(plane);
    });
  }

  void sweep(const Sweep& what, std::size_t plane, bool odd_step) {
    if (layout_.planes()[plane].cells == 0) return;
    sweep(what, layout_.streams(plane, odd_step, reinterpret_cast<std::byte*>(slots()), sizeof(Storage)),
          plane_sums_[plane]);
  }

  void sweep(const Sweep& what, const PlaneStreams& streams, PairSumArray& total) const {
    auto sums = std::bit_cast<PairSums>(total);
    sweeper_.run(what, streams, sums);
    total = std::bit_cast<PairSumArray>(sums);
  }

  // Each plane starts from minus what the zeros that stand for its rim will add, which depends on the dynamics alone.
  void start_sums(const Sweep& step) {
    const auto dynamics = std::pair(step.dynamics.relaxation_time, std::to_array(step.dynamics.force));
    if (std::exchange(first_sums_dynamics_, dynamics) != dynamics) {
      std::fill(slots() + layout_.slot_count(), slots() + rim_.end_slot(), Storage{});
      first_sums_.assign(plane_sums_.size(), {});
      for_each_plane([&](std::size_t plane) {
        if (rim_.cell_count(plane) == 0) return;
        sweep(step, rim_.streams(plane, slots()), first_sums_[plane]);
        std::ranges::transform(first_sums_[plane], first_sums_[plane].begin(), std::negate());
      });
    }
    plane_sums_ = first_sums_;
  }

  void take_two_steps(const Sweep& first_step, const Sweep& second_step) {
    BoundaryBuffers& cut = boundary();
    const typename Links::Rules::CutLinkData data{cut.outlets(),
                                                  cut.openings(),
                                                  static_cast<u32>(cut.sources.size()),
                                                  static_cast<const LinkSource*>(cut.sources),
                                                  static_cast<const float*>(cut.corrections),
                                                  static_cast<float*>(cut.sent),
                                                  static_cast<float*>(cut.even_parts),
                                                  static_cast<float*>(cut.exchanged)};
    const auto serve = [&](std::size_t plane, Reach reach, u32 step) {
      links_.serve(slots(), plane, reach, data, step, static_cast<float>(first_step.dynamics.clock + step + 0.5));
    };
    const auto serve_unless_late = [&](std::size_t plane, Reach reach) {
      if (rim_.empty()) serve(plane, reach, 1);
    };
    const auto step_again = [&](std::size_t plane) {
      rim_.set_aside(slots(), plane);
      links_.watch(slots(), plane, kWithin, second_step, static_cast<CellState*>(cut.watched));
      sweep(second_step, plane, true);
      serve_unless_late(plane, kWithin);
    };
    for_each_slab([&](std::size_t first, std::size_t last) {
      for (std::size_t plane = first; plane < last; ++plane) {
        sweep(first_step, plane, false);
        serve(plane, kWithin, 0);
        if (plane > first) serve(plane, kFromBefore, 0);
        if (plane > first + 1) step_again(plane - 1);
        if (plane > first + 2) serve_unless_late(plane - 1, kFromBefore);
      }
    });
    // The two outer planes of a slab had to wait for the slabs beside it.
    for_each_slab([&](std::size_t first, std::size_t /*last*/) { serve(first, kFromBefore, 0); });
    for_each_slab([&](std::size_t first, std::size_t last) {
      if (last > first + 1) step_again(last - 1);
      step_again(first);
      if (last > first + 1) serve_unless_late(first + 1, kFromBefore);
      if (last > first + 2) serve_unless_late(last - 1, kFromBefore);
    });
    if (rim_.empty()) {
      for_each_slab([&](std::size_t first, std::size_t /*last*/) { serve(first, kFromBefore, 1); });
      return;
    }

    links_.swap_border(slots());
    for_each_plane([&](std::size_t plane) {
      if (rim_.cell_count(plane) == 0) return;
      serve(plane, kInRim, 0);
      links_.watch(slots(), plane, kInRim, second_step, static_cast<CellState*>(cut.watched));
      sweep(second_step, rim_.streams(plane, slots()), plane_sums_[plane]);
    });
    links_.swap_border(slots());
    for_each_plane([&](std::size_t plane) {
      serve(plane, kInRim, 1);
      rim_.put_back(slots(), plane);
    });
    for_each_plane([&](std::size_t plane) {
      for (const Reach reach : {kWithin, kFromBefore}) serve(plane, reach, 1);
    });
  }

  Backend& backend_;
  Sweeper sweeper_;
  PlaneLayout<directions> layout_;
  std::vector<std::size_t> slabs_;
  std::size_t cells_;
  PlaneRim<Storage, directions> rim_;
  Links links_;
  Buffer<Storage> populations_;
  std::vector<PairSumArray> plane_sums_;  // added up in a fixed order, whatever the number of threads
  std::vector<PairSumArray> first_sums_;
  std::pair<double, std::array<double, 3>> first_sums_dynamics_{};
};

}  // namespace

std::unique_ptr<Lattice> make_plane_lattice(Backend& backend, const Cells& cells, const LatticeOptions& options,
                                            Sweeper sweeper) {
  return with_storage(options.precision, [&]<class Storage>() -> std::unique_ptr<Lattice> {
    if constexpr (!std::is_same_v<Storage, Half>) {
      if (cells.linking().directions == kD3Q27)
        return std::make_unique<PlaneLattice<Storage, kD3Q27>>(backend, cells, options, sweeper);
    }
    return std::make_unique<PlaneLattice<Storage, kD3Q19>>(backend, cells, options, sweeper);
  });
}

}  // namespace pumice::cpu
