// Which voxels of a box are fluid, at one bit each. Where several processes make a mask, each holds a slab of it.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "geometry/box.hpp"
#include "geometry/slabs.hpp"
#include "platform/host_memory.hpp"

namespace pumice {

class Mask {
 public:
  // All solid. Throws InputError for an edge outside 1 to kMaxBoxEdge, and ResourceError if the box does not fit.
  explicit Mask(const Int3& size);

  [[nodiscard]] const Int3& size() const { return size_; }

  // Whether other processes hold the rest. The planes outside the slab then read as solid, and must not be written.
  [[nodiscard]] bool is_split() const { return is_split_; }
  [[nodiscard]] const Slab& slab() const { return slab_; }

  // Calls body(z) for each plane of the slab, in parallel.
  void for_each_plane(const std::function<void(int)>& body) const;

  // Voxel x of the row is bit x % 64 of word x / 64. Bits past the row's end must stay 0. Rows share no words, so
  // threads may fill different rows at once.
  [[nodiscard]] std::span<std::uint64_t> row(int y, int z) { return {&words_[row_start(y, z)], row_words_}; }
  [[nodiscard]] std::span<const std::uint64_t> row(int y, int z) const {
    return {&words_[row_start(y, z)], row_words_};
  }

  [[nodiscard]] bool fluid(const Int3& voxel) const {
    return (row(voxel[kY], voxel[kZ])[voxel[kX] / 64] >> (voxel[kX] % 64) & 1) != 0;
  }

  void set(const Int3& voxel, bool fluid) {
    std::uint64_t& word = row(voxel[kY], voxel[kZ])[voxel[kX] / 64];
    const std::uint64_t bit = std::uint64_t{1} << (voxel[kX] % 64);
    word = fluid ? word | bit : word & ~bit;
  }

  // In the whole box.
  [[nodiscard]] std::size_t fluid_count() const;

  // Make the fluid voxels of a mask of the same size fluid, or solid.
  void add(const Mask& other);
  void remove(const Mask& other);

  // Some planes of the slab, as a whole box of their own.
  [[nodiscard]] Mask box_of(const Slab& planes) const;

  // The reverse. make(slab) is called by each process alone, unless its slab is empty.
  static Mask from_slabs(const Int3& size, const std::function<Mask(const Slab&)>& make);

  bool operator==(const Mask&) const = default;

 private:
  friend class MaskPlanes;

  Mask(const Int3& size, const Slab& slab, bool is_split, std::span<const int> held);

  [[nodiscard]] std::size_t plane_words() const { return row_words_ * size_[kY]; }
  [[nodiscard]] std::size_t row_start(int y, int z) const { return plane_start_[z] + y * row_words_; }

  Int3 size_;
  Slab slab_;
  bool is_split_;
  std::size_t row_words_;
  std::vector<std::size_t> plane_start_;
  HostArray<std::uint64_t> words_;  // if it is split, the last plane stands for those that it does not hold
};

// A mask in which some planes can be read, whoever holds them. The mask must outlive it.
class MaskPlanes {
 public:
  MaskPlanes(const Mask& mask, std::span<const int> planes);

  // The slab, and so many planes on both sides, around the box.
  MaskPlanes(const Mask& mask, int margin)
      : MaskPlanes(mask, planes_around(mask.slab(), margin, mask.size()[kZ], true)) {}

  const Mask& operator*() const { return copy_ ? *copy_ : *mask_; }
  const Mask* operator->() const { return &**this; }

 private:
  const Mask* mask_;
  std::optional<Mask> copy_;
};

}  // namespace pumice
