// The lattice on the CPU. Each thread takes a slab of planes, and the second step follows one plane behind the first,
// while that plane is still in the cache.
#include "backends/cpu/plane_lattice.hpp"

#include <algorithm>

#include "backends/cpu/plane_layout.hpp"
#include "backends/cpu/storage.hpp"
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

template <class Storage>
class PlaneLattice final : public Lattice {
 public:
  PlaneLattice(Backend& backend, const Cells& cells, Sweeper sweeper)
      : sweeper_(sweeper),
        layout_(backend, cells, sweeper.walls_descend),
        slabs_(cut_into_slabs(layout_.planes(), cells.count())),
        populations_(backend, layout_.slot_count()),
        swaps_(layout_.planes().size()),
        plane_sums_(layout_.planes().size()) {}

  void connect(std::span<const IrregularLink> links) override {
    const auto slot = [&](const IrregularLink::End& end) { return layout_.slots(end.cell, false)[end.direction]; };
    swaps_.assign(swaps_.size(), {});
    for (const auto& [ends, negate] : links) {
      const std::size_t low = std::min(layout_.plane_of(ends[0].cell), layout_.plane_of(ends[1].cell));
      const std::size_t high = std::max(layout_.plane_of(ends[0].cell), layout_.plane_of(ends[1].cell));
      auto& list = high == low ? swaps_[high].within : swaps_[high == low + 1 ? high : 0].from_before;
      list.push_back({slot(ends[0]), slot(ends[1]), negate});
    }
  }

  void fill(const Populations& populations) override {
    for_each_plane([&](std::size_t index) {
      const Plane& plane = layout_.planes()[index];
      for (int q = 0; q < kDirections; ++q) {
        std::fill_n(slots() + plane.array(q), plane.stride, to_storage(populations[opposite(q)]));
      }
    });
  }

  void advance(const Dynamics& dynamics, int pairs) override {
    for (int pair = 0; pair < pairs; ++pair) take_two_steps({Pass::step, dynamics}, {Pass::step, dynamics});
  }

  Pending<PairSums> advance_and_measure(const Dynamics& dynamics, const Buffer<float>& added_density,
                                        PieceSums& mass) override {
    std::ranges::fill(plane_sums_, PairSumArray{});
    take_two_steps({.pass = Pass::first_measured_step,
                    .dynamics = dynamics,
                    .added_density = static_cast<const float*>(added_density)},
                   summing(Pass::second_measured_step, dynamics, mass));
    return [sums = std::bit_cast<PairSums>(add_in_order(plane_sums_))] { return sums; };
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
      exchange_all();  // undoes the irregular links' streaming, and then does it again
      parallel_for(cells.size(), kCellsPerTask, [&](std::size_t i) {
        const auto [density, momentum] = Physics<double>::moments_of(populations_of(cells[i], sent).data());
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
    parallel_for(cells.size(), kCellsPerTask, [&](std::size_t i) {
      const PlaneLayout::Slots at = layout_.slots(cells[i], false);
      for (int q = 0; q < kDirections; ++q) slots()[at[q]] = to_storage(populations[i][opposite(q)]);
    });
  }

 private:
  struct Swap {
    std::size_t one;
    std::size_t other;
    bool negate;
  };

  // The irregular links that can be served once a plane has stepped. The last plane counts as before the first.
  struct PlaneSwaps {
    std::vector<Swap> within;
    std::vector<Swap> from_before;
  };

  static Storage to_storage(double value) { return static_cast<Storage>(value * kStorageScale<Storage>); }

  static Sweep summing(Pass pass, const Dynamics& dynamics, PieceSums& sums) {
    return {.pass = pass,
            .dynamics = dynamics,
            .piece_sums = static_cast<i64*>(sums.values),
            .piece_sum_scale = sums.scale};
  }

  Storage* slots() { return static_cast<Storage*>(populations_); }

  // What was sent lies in the slots of the odd step that sent it.
  Populations populations_of(CellIndex cell, bool sent) {
    const PlaneLayout::Slots at = layout_.slots(cell, sent);
    Populations f;
    UNROLL
    for (int q = 0; q < kDirections; ++q) {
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
    auto* const bytes = reinterpret_cast<std::byte*>(slots());
    auto sums = std::bit_cast<PairSums>(plane_sums_[plane]);
    sweeper_.run(what, layout_.streams(plane, odd_step, bytes, sizeof(Storage)), sums);
    plane_sums_[plane] = std::bit_cast<PairSumArray>(sums);
  }

  void exchange(const std::vector<Swap>& swaps) {
    Storage* const f = slots();
    for (const auto& [one, other, negate] : swaps) {
      const Storage from_one = f[one];
      const Storage from_other = f[other];
      f[one] = negate ? -from_other : from_other;
      f[other] = negate ? -from_one : from_one;
    }
  }

  void exchange_all() {
    for_each_plane([&](std::size_t plane) {
      exchange(swaps_[plane].within);
      exchange(swaps_[plane].from_before);
    });
  }

  void take_two_steps(const Sweep& first_step, const Sweep& second_step) {
    for_each_slab([&](std::size_t first, std::size_t last) {
      for (std::size_t plane = first; plane < last; ++plane) {
        sweep(first_step, plane, false);
        exchange(swaps_[plane].within);
        if (plane > first) exchange(swaps_[plane].from_before);
        if (plane > first + 1) sweep(second_step, plane - 1, true);
      }
    });
    // The two outer planes of a slab had to wait for the slabs beside it.
    for_each_slab([&](std::size_t first, std::size_t /*last*/) { exchange(swaps_[first].from_before); });
    for_each_slab([&](std::size_t first, std::size_t last) {
      if (last > first + 1) sweep(second_step, last - 1, true);
      sweep(second_step, first, true);
    });
    exchange_all();
  }

  Sweeper sweeper_;
  PlaneLayout layout_;
  std::vector<std::size_t> slabs_;
  Buffer<Storage> populations_;
  std::vector<PlaneSwaps> swaps_;
  std::vector<PairSumArray> plane_sums_;  // added up in a fixed order, whatever the number of threads
};

}  // namespace

std::unique_ptr<Lattice> make_plane_lattice(Backend& backend, const Cells& cells, Precision precision,
                                            Sweeper sweeper) {
  return with_storage(precision, [&]<class Storage>() -> std::unique_ptr<Lattice> {
    return std::make_unique<PlaneLattice<Storage>>(backend, cells, sweeper);
  });
}

}  // namespace pumice::cpu
