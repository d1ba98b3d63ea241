// Where each population lies on the CPU: cells in row order, plane by plane, with the streams of sweep.hpp.
#pragma once

#include <array>
#include <vector>

#include "backends/cpu/sweep.hpp"

namespace pumice::cpu {

// A plane's populations are an array of `stride` values for each direction. Array q > 0 holds the links along q, a gap,
// and the walls. On even steps a plane uses its own links, and on odd steps those of its neighbours. That is all the
// streaming.
struct Plane {
  std::size_t cells = 0;
  std::size_t first_block = 0;
  std::size_t first_slot = 0;
  std::size_t stride = 0;
  std::array<u32, kD3Q27 - 1> link_count{};

  [[nodiscard]] std::size_t array(int q) const { return first_slot + q * stride; }
};

template <int directions>
class PlaneLayout {
 public:
  static constexpr int kDirections = directions;
  static constexpr int kLinks = directions - 1;

  PlaneLayout(Backend& backend, const Cells& cells, bool walls_descend);

  [[nodiscard]] const std::vector<Plane>& planes() const { return planes_; }
  [[nodiscard]] std::size_t slot_count() const { return slot_count_; }

  [[nodiscard]] PlaneStreams streams(std::size_t index, bool odd_step, std::byte* populations,
                                     std::size_t value_bytes) const;

  // Adds what Pass::read_states needs to the streams.
  void list_cells(Backend& backend);

  // Puts a group in the place of each cell's piece.
  void regroup(std::span<const PieceIndex> groups);

  [[nodiscard]] bool walls_descend() const { return walls_descend_; }

  // A cell's place in row order.
  [[nodiscard]] std::size_t position(CellIndex cell) const { return static_cast<const u32*>(position_)[cell]; }

  // Which plane a cell lies in.
  [[nodiscard]] std::size_t plane_of(CellIndex cell) const {
    return block_starts()[position(cell) / kBlockCells].plane;
  }

  // The slots that a cell uses on an even or an odd step. Those of its walls are the same on both.
  using Slots = std::array<std::size_t, kDirections>;
  [[nodiscard]] Slots slots(CellIndex cell, bool odd_step) const;
  [[nodiscard]] std::size_t even_slot(CellIndex cell, int q) const;

 private:
  struct BlockStart {
    u32 plane;
    u32 links_before[kBlockWords][kLinks];  // in the plane
  };

  [[nodiscard]] std::size_t slot_at(std::size_t position, int q, bool odd_step) const;
  [[nodiscard]] std::size_t first_link(std::size_t plane, int q, bool odd_step) const;
  [[nodiscard]] std::size_t first_wall(const Plane& plane, int q) const {
    return walls_descend_ ? plane.stride : plane.link_count[q - 1] + kOverrun;
  }
  [[nodiscard]] const BlockLinks<directions>* block_links() const {
    return static_cast<const BlockLinks<directions>*>(block_links_);
  }
  [[nodiscard]] const BlockStart* block_starts() const { return static_cast<const BlockStart*>(block_starts_); }

  void size_planes(const Cells& cells);
  void place_cells(const Cells& cells, int first_plane);
  void count_links(std::size_t index);

  Axis across_;  // the longer of y and z, so that a flat box still has many planes to share out
  bool walls_descend_;
  std::vector<Plane> planes_;
  std::size_t block_count_ = 0;
  std::size_t slot_count_ = 0;
  Buffer<BlockLinks<directions>> block_links_;
  Buffer<BlockStart> block_starts_;
  Buffer<PieceIndex> piece_;  // by position
  Buffer<CellIndex> cell_;    // the same, once listed
  Buffer<u32> position_;      // by cell
};

}  // namespace pumice::cpu
