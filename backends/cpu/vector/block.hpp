// A block of cells, unpacked from a plane's streams into the first-level cache and packed back again.
#pragma once

#include "backends/cpu/sweep.hpp"
#include "backends/cpu/vector/lanes.hpp"

namespace pumice::cpu {
namespace {  // NOLINT(misc-anonymous-namespace-in-header)

template <class Storage, int directions>
class Block {
 public:
  static constexpr int kDirections = directions;
  static constexpr int kLinks = directions - 1;
  using Links = BlockLinks<directions>;
  using L = Lanes<Storage>;
  using Vector = typename L::Vector;
  static constexpr int kVectors = kBlockCells / L::kCount;

  explicit Block(const PlaneStreams& plane)
      : rest_(static_cast<Storage*>(plane.rest)), links_(static_cast<const Links*>(plane.blocks)) {
    for (int k = 0; k < kLinks; ++k) {
      end_[k] = {static_cast<Storage*>(plane.links[k]), static_cast<Storage*>(plane.walls[k])};
    }
  }

  // The populations of vector `v` of the block: those that arrive, until a collision replaces them.
  Vector* cells(int v) { return f_[v]; }

  // Takes the next block, of which `cells` are not padding. The padding is set to 0.
  void unpack(std::size_t cells) {
    constexpr auto kScale = 1 / kStorageScale<Storage>;
    for (int v = 0; v < kVectors; ++v) f_[v][0] = L::load(rest_ + v * L::kCount) * kScale;
    for (int k = 0; k < kLinks; ++k) {
      Vector* const arriving = &f_[0][opposite(k + 1)];
      start_[k] = end_[k];
      end_[k] = for_each_vector(k, [&](int v, unsigned linked, const Cursor& at) {
        arriving[v * kDirections] = L::merge(linked, at.links, at.walls) * kScale;
      });
    }
    for (std::size_t cell = cells; cell < kBlockCells; ++cell) {
      for (Vector& f : f_[cell / L::kCount]) f[cell % L::kCount] = 0;
    }
  }

  // Stores the populations as sent, or else as still arriving.
  void pack(bool sent) {
    for (int v = 0; v < kVectors; ++v) L::store(rest_ + v * L::kCount, f_[v][0] * kStorageScale<Storage>);
    for (int k = 0; k < kLinks; ++k) {
      Storage* const links_after = end_[k].links;
      Storage* const walls_after = L::kWallStep > 0 ? end_[k].walls : end_[k].walls - L::kCount;
      Storage overrun[2][L::kCount];
      std::memcpy(overrun[0], links_after, sizeof overrun[0]);
      std::memcpy(overrun[1], walls_after, sizeof overrun[1]);
      const Vector* const leaving = &f_[0][sent ? k + 1 : opposite(k + 1)];
      for_each_vector(k, [&](int v, unsigned linked, const Cursor& at) {
        L::split(linked, leaving[v * kDirections] * kStorageScale<Storage>, at.links, at.walls);
      });
      std::memcpy(links_after, overrun[0], sizeof overrun[0]);
      std::memcpy(walls_after, overrun[1], sizeof overrun[1]);
    }
  }

  void step_past() {
    rest_ += kBlockCells;
    ++links_;
  }

  // Asks for share `v` of the next block. The streams are more than a hardware prefetcher follows.
  [[gnu::always_inline]] void prefetch(int v) const {
    constexpr int kLine = 64 / sizeof(Storage);
    constexpr int kLines = kBlockCells / kLine;
    constexpr int kShares = kVectors / kLines;  // of one line of every stream
    const int offset = (v / kShares + 1) * kLine;
    __builtin_prefetch(rest_ + kBlockCells + offset, 1);
    __builtin_prefetch(reinterpret_cast<const std::byte*>(links_ + 2) + v * sizeof(Links) / kVectors);
    const Cursor* const share = end_ + v % kShares * (kLinks / kShares);
    UNROLL
    for (int k = 0; k < kLinks / kShares; ++k) __builtin_prefetch(share[k].links + offset, 1);
    if (offset > kBlockCells / 2) return;
    UNROLL
    for (int k = 0; k < kLinks / kShares; ++k) __builtin_prefetch(share[k].walls + L::kWallStep * offset, 1);
  }

 private:
  struct Cursor {
    Storage* links;
    Storage* walls;
  };

  // Calls body(v, link bits, where its values lie) for each vector of direction k + 1. Returns where the block ends.
  template <class Body>
  [[gnu::always_inline]] Cursor for_each_vector(int k, const Body& body) const {
    using Bits = std::conditional_t<(L::kCount > 8), u16, u8>;
    const Cursor start = start_[k];
    const auto* const words = reinterpret_cast<const std::byte*>(&links_->linked[0][k]);
    std::ptrdiff_t links = 0;  // one count serves both streams
    const auto cursor = [&](int v) {
      return Cursor{start.links + links, start.walls + L::kWallStep * (v * L::kCount - links)};
    };
    UNROLL
    for (int v = 0; v < kVectors; ++v) {
      const int cell = v * L::kCount;
      Bits bits = 0;
      std::memcpy(&bits, words + cell / 64 * sizeof links_->linked[0] + cell % 64 / 8, sizeof bits);
      const unsigned linked = bits >> cell % 8 & ((1U << L::kCount) - 1);
      body(v, linked, cursor(v));
      links += __builtin_popcountl(linked);
    }
    return cursor(kVectors);
  }

  Vector f_[kVectors][kDirections];
  Cursor start_[kLinks];
  Cursor end_[kLinks];
  Storage* rest_;
  const Links* links_;
};

}  // namespace
}  // namespace pumice::cpu
