// The links that the CPU serves from lists, plane by plane: irregular links, cut links, and watched cells.
#pragma once

#include <algorithm>
#include <vector>

#include "backends/cpu/plane_layout.hpp"
#include "backends/cpu/storage.hpp"
#include "platform/threads.hpp"

namespace pumice::cpu {

// The links that can be served once a plane has stepped: those within it, and those to the plane before. The last plane
// counts as before the first.
enum Reach : std::uint8_t { kWithin, kFromBefore };

template <class Storage, int directions>
class PlaneLinks {
 public:
  using Scalar = ScalarOf<Storage>;
  using Rules = CutLinkRules<Scalar>;

  PlaneLinks(const PlaneLayout<directions>& layout, const Boundary* boundary)
      : layout_(layout), groups_(2 * layout.planes().size()), watched_(layout.planes().size()) {
    if (boundary == nullptr) return;
    HostArray<Wall> walls(boundary->links.size());
    HostArray<u32> group(walls.size());
    parallel_for(walls.size(), 4096, [&](std::size_t i) {
      const BoundaryLink& link = boundary->links[i];
      walls[i] = wall_of(link, static_cast<u32>(i));
      group[i] = group_of(link.cell, link.behind == kNoCell ? link.cell : link.behind);
    });
    for (std::size_t i = 0; i < walls.size(); ++i) groups_[group[i]].walls.push_back(walls[i]);
    for (std::size_t i = 0; i < boundary->watched.size(); ++i) {
      const CellIndex cell = boundary->watched[i];
      watched_[layout.plane_of(cell)].push_back({i, layout.slots(cell, true)});
    }
  }

  void connect(std::span<const IrregularLink> links) {
    const auto slot = [&](const IrregularLink::End& end) { return layout_.slots(end.cell, false)[end.direction]; };
    for (Group& group : groups_) group.swaps = {};
    for (const auto& [ends, negate] : links) {
      groups_[group_of(ends[0].cell, ends[1].cell)].swaps.push_back({slot(ends[0]), slot(ends[1]), negate});
    }
  }

  void swap_irregular(Storage* f, std::size_t plane, Reach reach) const {
    for (const auto& [one, other, negate] : groups_[2 * plane + reach].swaps) {
      const Storage from_one = f[one];
      const Storage from_other = f[other];
      f[one] = negate ? -from_other : from_other;
      f[other] = negate ? -from_one : from_one;
    }
  }

  // Finishes the streaming after step 0 or 1 of a pair.
  void serve(Storage* f, std::size_t plane, Reach reach, const typename Rules::CutLinkData data, u32 step,
             float clock) const {
    swap_irregular(f, plane, reach);
    for (const Wall& wall : groups_[2 * plane + reach].walls) {
      // The two slots of a regular link change owners with each step.
      const bool changed = step == 0 && !wall.wraps;
      const Scalar sent = load(f[wall.slot]);
      const Scalar reflected =
          Rules::bounced(wall.shares, sent, load(f[wall.link_slots[changed]]), load(f[wall.link_slots[!changed]]));
      f[wall.slot] = static_cast<Storage>(Rules::serve_cut_link(data, wall.link, step, clock, sent, reflected) *
                                          kStorageScale<Storage>);
    }
  }

  // Just before the plane's second step.
  void watch(const Storage* f, std::size_t plane, const Sweep& step, CellState* states) const {
    using P = Physics<Scalar, Scalar, directions>;
    if (watched_[plane].empty()) return;
    const auto rates = step.dynamics.rates<Scalar, Scalar, directions>();
    for (const Watched& cell : watched_[plane]) {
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

  [[nodiscard]] u32 group_of(CellIndex one, CellIndex other) const {
    const auto [low, high] = std::minmax({layout_.plane_of(one), layout_.plane_of(other)});
    return static_cast<u32>(high == low ? 2 * high + kWithin : 2 * (high == low + 1 ? high : 0) + kFromBefore);
  }

  [[nodiscard]] Wall wall_of(const BoundaryLink& link, u32 index) const {
    const auto own = layout_.slots(link.cell, false);
    const std::size_t slot = own[link.direction];
    if (link.behind == kNoCell) return {slot, {slot, slot}, link.shares, index, 0};
    return {slot,
            {own[opposite(link.direction)], layout_.slots(link.behind, false)[link.direction]},
            link.shares,
            index,
            link.wraps};
  }

  const PlaneLayout<directions>& layout_;
  std::vector<Group> groups_;  // by plane and reach
  std::vector<std::vector<Watched>> watched_;
};

}  // namespace pumice::cpu
