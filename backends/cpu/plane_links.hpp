// The links that the CPU serves from lists, plane by plane: irregular links, cut links, and watched cells.
// Whatever needs another process is served while its cell is set aside in the rim.
#pragma once

#include <algorithm>
#include <vector>

#include "backends/cpu/plane_rim.hpp"

namespace pumice::cpu {

// The links that can be served once a plane has stepped: those within it, and those to the plane before. The last plane
// counts as before the first. Those of its rim wait for other processes.
enum Reach : std::uint8_t { kWithin, kFromBefore, kInRim, kReaches };

template <class Storage, int directions>
class PlaneLinks {
 public:
  using Scalar = ScalarOf<Storage>;
  using Rules = CutLinkRules<Scalar>;

  // Its arguments must outlive it, except for the boundary.
  PlaneLinks(const Cells& cells, const PlaneLayout<directions>& layout, const PlaneRim<Storage, directions>& rim,
             const Boundary* boundary)
      : cells_(cells),
        layout_(layout),
        rim_(rim),
        groups_(kReaches * layout.planes().size()),
        watched_(groups_.size()),
        end_slot_(rim.end_slot()) {
    if (boundary == nullptr) return;
    HostArray<Wall> walls(boundary->links.size());
    HostArray<u32> group(walls.size());
    parallel_for(walls.size(), 4096, [&](std::size_t i) {
      const BoundaryLink& link = boundary->links[i];
      walls[i] = wall_of(link, static_cast<u32>(i));
      group[i] = group_of(link.cell, link.behind == kNoCell ? link.cell : link.behind);
    });
    for (std::size_t i = 0; i < walls.size(); ++i) {
      if (group[i] % kReaches == kInRim) {
        // A spare slot stands for the ghost's, and keeps what was sent there.
        walls[i].link_slots[1] = end_slot_++;
        groups_[group[i]].swaps.push_back({walls[i].link_slots[0], walls[i].link_slots[1], false});
      }
      groups_[group[i]].walls.push_back(walls[i]);
    }
    for (std::size_t i = 0; i < boundary->watched.size(); ++i) {
      const CellIndex cell = boundary->watched[i];
      const std::optional aside = rim.slots(cell);
      watched_[kReaches * layout.plane_of(cell) + (aside ? kInRim : kWithin)].push_back(
          {i, aside.value_or(layout.slots(cell, true))});
    }
  }

  [[nodiscard]] std::size_t end_slot() const { return end_slot_; }

  void connect(std::span<const IrregularLink> links) {
    const auto slot = [&](const IrregularLink::End& end) { return layout_.even_slot(end.cell, end.direction); };
    for (std::size_t group = 0; group < groups_.size(); ++group) {
      if (group % kReaches != kInRim) groups_[group].swaps = {};
    }
    for (const auto& [ends, negate] : links) {
      if (cells_.is_ghost(ends[1].piece)) continue;
      groups_[group_of(ends[0].cell, ends[1].cell)].swaps.push_back({slot(ends[0]), slot(ends[1]), negate});
    }
    const BorderLinks border(cells_, links);
    peers_ = border.peers;
    for (auto* values : {&outgoing_, &incoming_}) values->resize(border.ends.size());
    for (auto* slots : {&border_homes_, &border_slots_}) slots->resize(border.ends.size());
    parallel_for(border.ends.size(), 4096, [&](std::size_t i) {
      const auto [cell, direction, negate] = border.ends[i];
      border_slots_[i] = 2 * rim_.slots(cell).value()[direction] + (negate ? 1 : 0);
      border_homes_[i] = 2 * layout_.even_slot(cell, direction) + (negate ? 1 : 0);
    });
  }

  void swap_irregular(Storage* f, std::size_t plane, Reach reach) const {
    for (const auto& [one, other, negate] : groups_[kReaches * plane + reach].swaps) {
      const Storage from_one = f[one];
      const Storage from_other = f[other];
      f[one] = negate ? -from_other : from_other;
      f[other] = negate ? -from_one : from_one;
    }
  }

  // Streams the links to other processes, while the rim is set aside.
  void swap_border(Storage* f) {
    trade(f, border_slots_, [&] {
      for (std::size_t plane = 0; plane < layout_.planes().size(); ++plane) swap_irregular(f, plane, kInRim);
    });
  }

  // The same between pairs of steps, which undoes it or does it again.
  void swap_border_at_home(Storage* f) {
    trade(f, border_homes_, [] {});
  }

  // Finishes the streaming after step 0 or 1 of a pair. In the rim it follows swap_border.
  void serve(Storage* f, std::size_t plane, Reach reach, const typename Rules::CutLinkData data, u32 step,
             float clock) const {
    if (reach != kInRim) swap_irregular(f, plane, reach);
    for (const Wall& wall : groups_[kReaches * plane + reach].walls) {
      // The two slots of a regular link change owners with each step.
      const bool changed = step == 0 && !wall.wraps;
      const Scalar sent = load(f[wall.slot]);
      const Scalar reflected =
          Rules::bounced(wall.shares, sent, load(f[wall.link_slots[changed]]), load(f[wall.link_slots[!changed]]));
      f[wall.slot] = static_cast<Storage>(Rules::serve_cut_link(data, wall.link, step, clock, sent, reflected) *
                                          kStorageScale<Storage>);
    }
  }

  // Just before the second step of a plane, or of its rim.
  void watch(const Storage* f, std::size_t plane, Reach reach, const Sweep& step, CellState* states) const {
    using P = Physics<Scalar, Scalar, directions>;
    if (watched_[kReaches * plane + reach].empty()) return;
    const auto rates = step.dynamics.rates<Scalar, Scalar, directions>();
    for (const Watched& cell : watched_[kReaches * plane + reach]) {
      Scalar arrived[directions];
      for (int q = 0; q < directions; ++q) arrived[opposite(q)] = load(f[cell.slots[q]]);
      states[cell.index] = P::state_in_lane(P::local_flow(arrived, rates, P::plain_medium(step.rate_curve)), 0);
    }
  }

 private:
  struct Swap {
    std::size_t one;
    std::size_t other;
    bool negate;
  };

  struct Wall {
    std::size_t slot;
    std::size_t link_slots[2];  // of the link to the cell behind, on even steps: at this cell, and at that one
    LinkShares shares;
    u32 link : 31;
    u32 wraps : 1;
  };

  struct Group {
    std::vector<Swap> swaps;
    std::vector<Wall> walls;
  };

  struct Watched {
    std::size_t index;
    typename PlaneLayout<directions>::Slots slots;
  };

  static Scalar load(Storage value) { return static_cast<Scalar>(value) / kStorageScale<Storage>; }

  template <class Meanwhile>
  void trade(Storage* f, std::span<const std::size_t> slots, const Meanwhile& meanwhile) {
    constexpr std::size_t kLinksPerTask = 16384;
    parallel_for(slots.size(), kLinksPerTask, [=, out = outgoing_.data()](std::size_t i) {
      out[i] = slots[i] % 2 == 0 ? f[slots[i] / 2] : -f[slots[i] / 2];
    });
    meanwhile();
    exchange_with(peers_, outgoing_.data(), incoming_.data(), sizeof(Storage));
    parallel_for(slots.size(), kLinksPerTask, [=, in = incoming_.data()](std::size_t i) { f[slots[i] / 2] = in[i]; });
  }

  [[nodiscard]] u32 group_of(CellIndex one, CellIndex other) const {
    if (other >= cells_.count()) return static_cast<u32>(kReaches * layout_.plane_of(one) + kInRim);
    const auto [low, high] = std::minmax({layout_.plane_of(one), layout_.plane_of(other)});
    return static_cast<u32>(high == low ? kReaches * high + kWithin
                                        : kReaches * (high == low + 1 ? high : 0) + kFromBefore);
  }

  [[nodiscard]] Wall wall_of(const BoundaryLink& link, u32 index) const {
    if (link.behind != kNoCell && link.behind >= cells_.count()) {
      const auto aside = rim_.slots(link.cell).value();
      return {aside[link.direction], {aside[opposite(link.direction)]}, link.shares, index, 1};
    }
    const std::size_t slot = layout_.even_slot(link.cell, link.direction);
    if (link.behind == kNoCell) return {slot, {slot, slot}, link.shares, index, 0};
    return {slot,
            {layout_.even_slot(link.cell, opposite(link.direction)), layout_.even_slot(link.behind, link.direction)},
            link.shares,
            index,
            link.wraps};
  }

  const Cells& cells_;
  const PlaneLayout<directions>& layout_;
  const PlaneRim<Storage, directions>& rim_;
  std::vector<Group> groups_;  // these two by plane and reach
  std::vector<std::vector<Watched>> watched_;
  std::size_t end_slot_;
  std::vector<Peer> peers_;
  HostArray<std::size_t> border_slots_;  // times 2, plus 1 to reverse the sign
  HostArray<std::size_t> border_homes_;  // the same, where they lie when they are not set aside
  HostArray<Storage> outgoing_;
  HostArray<Storage> incoming_;
};

}  // namespace pumice::cpu
