// The two ways in which a file numbers a mask's voxels, both by rows: all of them, or the fluid alone.
#pragma once

#include <algorithm>

#include "geometry/brick.hpp"
#include "geometry/mask.hpp"

namespace pumice::vtk {

// In both lists, for_each_fluid(first, count, body) calls body(i, voxel) for each fluid voxel whose number is first +
// i, with i below count.
class BoxVoxels {
 public:
  explicit BoxVoxels(const Mask& mask) : mask_(mask) {}

  [[nodiscard]] std::size_t count() const { return voxel_count(mask_.size()); }

  template <class Body>
  void for_each_fluid(std::size_t first, std::size_t count, const Body& body) const {
    const std::size_t nx = mask_.size()[kX];
    for (std::size_t row = first / nx; row * nx < first + count; ++row) {
      const auto y = static_cast<int>(row % mask_.size()[kY]);
      const auto z = static_cast<int>(row / mask_.size()[kY]);
      for (int x = 0; const std::uint64_t word : mask_.row(y, z)) {
        for_each_bit(word, [&](int bit) {
          const std::size_t i = row * nx + x + bit - first;  // wraps around before `first`
          if (i < count) body(i, Int3{x + bit, y, z});
        });
        x += 64;
      }
    }
  }

 private:
  const Mask& mask_;
};

class FluidVoxels {
 public:
  explicit FluidVoxels(const Mask& mask) : mask_(mask), row_words_(mask.row(0, 0).size()) {
    before_.reserve(row_words_ * mask.size()[kY] * mask.size()[kZ]);
    for (int z = 0; z < mask.size()[kZ]; ++z) {
      for (int y = 0; y < mask.size()[kY]; ++y) {
        for (const std::uint64_t word : mask.row(y, z)) {
          before_.push_back(count_);
          count_ += std::popcount(word);
        }
      }
    }
  }

  [[nodiscard]] std::size_t count() const { return count_; }

  [[nodiscard]] std::size_t number_of(const Int3& voxel) const {
    const std::size_t row = static_cast<std::size_t>(voxel[kZ]) * mask_.size()[kY] + voxel[kY];
    const int word = voxel[kX] >> 6;
    return before_[row * row_words_ + word] + rank_of(mask_.row(voxel[kY], voxel[kZ])[word], voxel[kX] & 63);
  }

  template <class Body>
  void for_each_fluid(std::size_t first, std::size_t count, const Body& body) const {
    std::size_t word = std::ranges::upper_bound(before_, first) - before_.begin() - 1;
    for (; word < before_.size() && before_[word] < first + count; ++word) {
      const auto x = static_cast<int>(word % row_words_ * 64);
      const auto y = static_cast<int>(word / row_words_ % mask_.size()[kY]);
      const auto z = static_cast<int>(word / row_words_ / mask_.size()[kY]);
      std::size_t i = before_[word] - first;  // wraps around before `first`
      for_each_bit(mask_.row(y, z)[x / 64], [&](int bit) {
        if (i < count) body(i, Int3{x + bit, y, z});
        ++i;
      });
    }
  }

 private:
  const Mask& mask_;
  std::size_t row_words_;
  std::size_t count_ = 0;
  HostArray<std::size_t> before_;  // the fluid voxels before each word of the mask
};

}  // namespace pumice::vtk
