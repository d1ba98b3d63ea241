// The cells that have links to other processes. Their second step must wait for what those send, so they are set aside
// while their plane takes it, and then take it in a plane of their own that has only walls.
#pragma once

#include <algorithm>
#include <vector>

#include "backends/cpu/plane_layout.hpp"
#include "backends/cpu/storage.hpp"
#include "platform/threads.hpp"

namespace pumice::cpu {

// Its slots follow those of the layout.
template <class Storage, int directions>
class PlaneRim {
 public:
  using Slots = typename PlaneLayout<directions>::Slots;

  PlaneRim(const PlaneLayout<directions>& layout, const Cells& cells, const LatticeOptions& options)
      : layout_(layout), planes_(layout.planes().size()), end_slot_(layout.slot_count()) {
    for (PieceIndex p = 0; cells.held_count() > cells.count() && p < cells.pieces().size(); ++p) {
      const Piece& piece = cells.pieces()[p];
      for_each_bit(border_voxels(cells, piece), [&](int bit) {
        const CellIndex cell = piece.cell(bit);
        planes_[layout.plane_of(cell)].members.push_back({cell, options.groups.empty() ? p : options.groups[cell]});
      });
    }
    for (RimPlane& plane : planes_) {
      const std::size_t blocks = divide_up(plane.members.size(), kBlockCells);
      plane.first_slot = end_slot_;
      plane.stride = blocks == 0 ? 0 : blocks * kBlockCells + std::size_t{3} * kOverrun;
      end_slot_ += directions * plane.stride;
      no_links_.resize(std::max(no_links_.size(), blocks));
    }
    parallel_for(planes_.size(), 1, [&](std::size_t index) { list_slots(index); });
  }

  [[nodiscard]] bool empty() const { return end_slot_ == layout_.slot_count(); }
  [[nodiscard]] std::size_t end_slot() const { return end_slot_; }
  [[nodiscard]] std::size_t cell_count(std::size_t plane) const { return planes_[plane].members.size(); }

  // Where a cell lies while it is set aside, if it is one of these.
  [[nodiscard]] std::optional<Slots> slots(CellIndex cell) const {
    const RimPlane& plane = planes_[layout_.plane_of(cell)];
    const auto found = std::ranges::lower_bound(plane.members, layout_.position(cell), {},
                                                [&](const Member& member) { return layout_.position(member.cell); });
    if (found == plane.members.end() || found->cell != cell) return std::nullopt;
    Slots aside{};
    for (int q = 0; q < directions; ++q) aside[q] = slot(plane, found - plane.members.begin(), q);
    return aside;
  }

  // These two move what a plane's cells hold for an odd step. Zeros stand for them meanwhile.
  void set_aside(Storage* f, std::size_t plane) const {
    for_each_slot(f, plane, [](Storage& home, Storage& aside) { aside = std::exchange(home, {}); });
  }
  void put_back(Storage* f, std::size_t plane) const {
    for_each_slot(f, plane, [](Storage& home, Storage& aside) { home = aside; });
  }

  [[nodiscard]] PlaneStreams streams(std::size_t index, Storage* f) const {
    const RimPlane& plane = planes_[index];
    PlaneStreams streams{f + plane.first_slot, {}, {}, no_links_.data(), plane.pieces.data(), nullptr,
                         plane.members.size()};
    for (int q = 1; q < directions; ++q) {
      streams.links[q - 1] = f + plane.first_slot + q * plane.stride;
      streams.walls[q - 1] = f + slot(plane, 0, q) + (layout_.walls_descend() ? 1 : 0);
    }
    return streams;
  }

 private:
  static constexpr int kAhead = 48;  // a cell on a face across x has a cache line to itself

  struct Member {
    CellIndex cell;
    PieceIndex piece;
  };

  struct RimPlane {
    std::vector<Member> members;  // in row order
    std::vector<PieceIndex> pieces;
    std::vector<u32> homes;  // [direction][member], from first_home
    std::size_t first_home = 0;
    std::size_t first_slot = 0;
    std::size_t stride = 0;
  };

  [[nodiscard]] std::size_t slot(const RimPlane& plane, std::size_t member, int q) const {
    if (q == 0) return plane.first_slot + member;
    return plane.first_slot + q * plane.stride +
           (layout_.walls_descend() ? plane.stride - 1 - member : kOverrun + member);
  }

  void list_slots(std::size_t index) {
    RimPlane& plane = planes_[index];
    const std::size_t count = plane.members.size();
    if (count == 0) return;
    std::ranges::sort(plane.members, {}, [&](const Member& member) { return layout_.position(member.cell); });
    plane.first_home = layout_.planes()[std::max<std::size_t>(index, 1) - 1].first_slot;
    plane.homes.resize(directions * count + kAhead);
    plane.pieces.assign((divide_up(count, kBlockCells) + 1) * kBlockCells, plane.members.back().piece);
    for (std::size_t i = 0; i < count; ++i) {
      plane.pieces[i] = plane.members[i].piece;
      const Slots homes = layout_.slots(plane.members[i].cell, true);
      for (int q = 0; q < directions; ++q) plane.homes[q * count + i] = static_cast<u32>(homes[q] - plane.first_home);
    }
  }

  template <class Body>
  void for_each_slot(Storage* f, std::size_t index, const Body& body) const {
    const RimPlane& plane = planes_[index];
    const std::ptrdiff_t count = std::ssize(plane.members);
    Storage* const home = f + plane.first_home;
    for (int q = 0; q < directions && count > 0; ++q) {
      const u32* const homes = &plane.homes[q * count];
      Storage* const first = f + slot(plane, 0, q);
      const std::ptrdiff_t step = q > 0 && layout_.walls_descend() ? -1 : 1;
      for (std::ptrdiff_t i = 0; i < count; ++i) {
        __builtin_prefetch(home + homes[i + kAhead], 1);
        body(home[homes[i]], first[step * i]);
      }
    }
  }

  const PlaneLayout<directions>& layout_;
  std::vector<RimPlane> planes_;
  std::vector<BlockLinks<directions>> no_links_;
  std::size_t end_slot_;
};

}  // namespace pumice::cpu
