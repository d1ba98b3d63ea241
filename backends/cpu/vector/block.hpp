// A block of cells, unpacked from a plane's streams into the first-level cache and packed back again.
#pragma once

#include "backends/cpu/sweep.hpp"
#include "backends/cpu/vector/lanes.hpp"

namespace pumice::cpu {
namespace {  // NOLINT(misc-anonymous-namespace-in-header)

template <class Storage>
class Block {
 public:
  using L = Lanes<Storage>;
  using Vector = typename L::Vector;
  static constexpr int kVectors = kBlockCells / L::kCount;

  explicit Block(const PlaneStreams& plane) : rest_(static_cast<Storage*>(plane.rest)), links_(plane.blocks) {
    for (int k = 0; k < kLinks; ++k)
      end_[k] = {static_cast<Storage*>(plane.links[k]), static_cast<Storage*>(plane.walls[k])};
  }

  // Moves on to the next block, of which `cells` are not padding. The padding is set to 0.
  void unpack(std::size_t cells) {
    for (int v = 0; v < kVectors; ++v) slots_[v][0] = L::load(rest_ + v * L::kCount);
    for (int k = 0; k < kLinks; ++k) {
      Cursor at = start_[k] = end_[k];
      for_each_vector(k, [&](int v, unsigned linked) {
        slots_[v][k + 1] = L::merge(linked, at.links, at.walls);
        at.skip(linked);
      });
      end_[k] = at;
    }
    for (std::size_t cell = cells; cell < kBlockCells; ++cell) {
      for (Vector& slot : slots_[cell / L::kCount]) slot[cell % L::kCount] = 0;
    }
  }

  void pack() {
    for (int v = 0; v < kVectors; ++v) L::store(rest_ + v * L::kCount, slots_[v][0]);
    for (int k = 0; k < kLinks; ++k) {
      Storage* const links_after = end_[k].links;
      Storage* const walls_after = L::kWallStep > 0 ? end_[k].walls : end_[k].walls - L::kCount;
      Storage overrun[2][L::kCount];
      std::memcpy(overrun[0], links_after, sizeof overrun[0]);
      std::memcpy(overrun[1], walls_after, sizeof overrun[1]);
      Cursor at = start_[k];
      for_each_vector(k, [&](int v, unsigned linked) {
        L::split(linked, slots_[v][k + 1], at.links, at.walls);
        at.skip(linked);
      });
      std::memcpy(links_after, overrun[0], sizeof overrun[0]);
      std::memcpy(walls_after, overrun[1], sizeof overrun[1]);
    }
  }

  void step_past() {
    rest_ += kBlockCells;
    ++links_;
  }

  // Asks for share `v` of the next block. The 37 streams are more than a hardware prefetcher follows.
  [[gnu::always_inline]] void prefetch(int v) const {
    constexpr int kLine = 64 / sizeof(Storage);
    constexpr int kLines = kBlockCells / kLine;
    constexpr int kShares = kVectors / kLines;  // of one line of every stream
    const int offset = (v / kShares + 1) * kLine;
    __builtin_prefetch(rest_ + kBlockCells + offset, 1);
    const Cursor* const share = end_ + v % kShares * (kLinks / kShares);
    UNROLL
    for (int k = 0; k < kLinks / kShares; ++k) __builtin_prefetch(share[k].links + offset, 1);
    if (offset > kBlockCells / 2) return;
    UNROLL
    for (int k = 0; k < kLinks / kShares; ++k) __builtin_prefetch(share[k].walls + L::kWallStep * offset, 1);
  }

  // The populations that arrived at vector `v` of the block.
  [[gnu::always_inline]] void arrived(int v, Vector (&f)[kDirections]) const {
    UNROLL
    for (int q = 0; q < kDirections; ++q) f[opposite(q)] = slots_[v][q] * (1 / kStorageScale<Storage>);
  }

  // Stores them as sent, or else as still arriving.
  template <bool sent>
  [[gnu::always_inline]] void put(int v, const Vector (&f)[kDirections]) {
    UNROLL
    for (int q = 0; q < kDirections; ++q) slots_[v][q] = f[sent ? q : opposite(q)] * kStorageScale<Storage>;
  }

 private:
  struct Cursor {
    Storage* links;
    Storage* walls;

    [[gnu::always_inline]] void skip(unsigned linked) {
      const std::ptrdiff_t count = __builtin_popcount(linked);
      links += count;
      walls += L::kWallStep * (L::kCount - count);
    }
  };

  template <class Body>
  [[gnu::always_inline]] void for_each_vector(int k, const Body& body) const {
    constexpr int kPerWord = 64 / L::kCount;
    UNROLL
    for (int word = 0; word < kBlockWords; ++word) {
      const u64 linked = links_->linked[word][k];
      UNROLL
      for (int v = 0; v < kPerWord; ++v) body(word * kPerWord + v, linked >> (v * L::kCount) & ((1U << L::kCount) - 1));
    }
  }

  Vector slots_[kVectors][kDirections];
  Cursor start_[kLinks];
  Cursor end_[kLinks];
  Storage* rest_;
  const BlockLinks* links_;
};

}  // namespace
}  // namespace pumice::cpu
