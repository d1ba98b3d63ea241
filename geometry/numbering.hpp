// Items that are numbered through all processes in their order, and the halos that follow from such numbers.
#pragma once

#include "geometry/halo.hpp"

namespace pumice {

class Numbering {
 public:
  // For so many own items. All processes' together must be fewer than kNoGroup.
  explicit Numbering(std::size_t own);

  // With the numbers of a halo's ghosts.
  explicit Numbering(const Halo& halo);

  [[nodiscard]] bool is_own(std::uint32_t number) const { return number - first_ < own_; }
  [[nodiscard]] int owner(std::uint32_t number) const;

  // Between the numbers and the places of own items and ghosts in an array.
  [[nodiscard]] std::uint32_t number_at(std::size_t place) const {
    return place < own_ ? first_ + static_cast<std::uint32_t>(place) : ghosts_[place - own_];
  }
  [[nodiscard]] std::uint32_t place_of(std::uint32_t number) const;

  // Makes ghosts of those of these items that others own, and returns their halo.
  Halo hold(std::vector<std::uint32_t> numbers);

 private:
  std::vector<std::size_t> ends_;  // of each process's numbers
  std::uint32_t first_;
  std::size_t own_;
  std::vector<std::uint32_t> ghosts_;  // ascending
};

}  // namespace pumice
