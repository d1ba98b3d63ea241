// Which voxels of a box are fluid, at one bit each.
#pragma once

#include <cstdint>
#include <span>

#include "geometry/box.hpp"
#include "platform/host_memory.hpp"

namespace pumice {

class Mask {
 public:
  // All solid. Throws InputError for an edge outside 1 to kMaxBoxEdge, and ResourceError if the box does not fit.
  explicit Mask(const Int3& size);

  [[nodiscard]] const Int3& size() const { return size_; }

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

  [[nodiscard]] std::size_t fluid_count() const;

  // Make the fluid voxels of a mask of the same size fluid, or solid.
  void add(const Mask& other);
  void remove(const Mask& other);

  bool operator==(const Mask&) const = default;

 private:
  [[nodiscard]] std::size_t row_start(int y, int z) const {
    return (static_cast<std::size_t>(z) * size_[kY] + y) * row_words_;
  }

  Int3 size_;
  std::size_t row_words_;
  HostArray<std::uint64_t> words_;
};

}  // namespace pumice
