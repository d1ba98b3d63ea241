// Items that are numbered through all processes.
#include "geometry/numbering.hpp"

#include <algorithm>
#include <numeric>

#include "platform/errors.hpp"
#include "platform/sorting.hpp"

namespace pumice {

Numbering::Numbering(std::size_t own) : ends_(team::from_each(own)), own_(own) {
  std::inclusive_scan(ends_.begin(), ends_.end(), ends_.begin());
  if (ends_.back() >= kNoGroup) throw ResourceError("The sample's pores are too many and too small. Crop it.");
  first_ = static_cast<std::uint32_t>(ends_[team::rank()] - own);
}

Numbering::Numbering(const Halo& halo) : Numbering(halo.own) {
  ghosts_.resize(halo.ghosts());
  halo.fetch([&](std::uint32_t place) { return first_ + place; }, std::span(ghosts_));
}

int Numbering::owner(std::uint32_t number) const {
  return static_cast<int>(std::ranges::upper_bound(ends_, number) - ends_.begin());
}

std::uint32_t Numbering::place_of(std::uint32_t number) const {
  if (is_own(number)) return number - first_;
  return static_cast<std::uint32_t>(own_ + (std::ranges::lower_bound(ghosts_, number) - ghosts_.begin()));
}

Halo Numbering::hold(std::vector<std::uint32_t> numbers) {
  std::erase_if(numbers, [&](std::uint32_t number) { return is_own(number) || number == kNoGroup; });
  sort_without_repeats(numbers);
  ghosts_.assign(numbers.begin(), numbers.end());
  std::vector<std::vector<std::uint32_t>> wanted(ends_.size());
  for (const std::uint32_t number : ghosts_) wanted[owner(number)].push_back(number);
  Halo halo{own_};
  for (int process = 0; const std::vector<std::uint32_t>& asked : team::trade(wanted)) {
    for (const std::uint32_t number : asked) halo.sent.push_back(number - first_);
    if (!asked.empty() || !wanted[process].empty())
      halo.peers.push_back({process, asked.size(), wanted[process].size()});
    ++process;
  }
  return halo;
}

}  // namespace pumice
