// Which voxels of a box are fluid, at one bit each.
#include "geometry/mask.hpp"

#include <fmt/core.h>

#include <atomic>
#include <bit>

#include "platform/errors.hpp"
#include "platform/threads.hpp"

namespace pumice {
namespace {

constexpr std::size_t kWordsPerTask = std::size_t{1} << 18;

}  // namespace

Mask::Mask(const Int3& size) : size_(size), row_words_((static_cast<std::size_t>(size[kX]) + 63) / 64) {
  const std::string box = fmt::format("A box of {} x {} x {} voxels", size[kX], size[kY], size[kZ]);
  if (std::ranges::min(size) < 1 || std::ranges::max(size) > kMaxBoxEdge) {
    throw InputError(fmt::format("{} is not possible: each edge must be 1 to {} voxels long.", box, kMaxBoxEdge));
  }
  const std::size_t words = row_start(0, size[kZ]);
  require_host_memory(box, words * sizeof(std::uint64_t));
  words_.resize(words);
  parallel_for(words, kWordsPerTask, [&](std::size_t i) { words_[i] = 0; });
}

void Mask::add(const Mask& other) { std::ranges::transform(words_, other.words_, words_.begin(), std::bit_or()); }

void Mask::remove(const Mask& other) {
  std::ranges::transform(words_, other.words_, words_.begin(), [](auto own, auto gone) { return own & ~gone; });
}

std::size_t Mask::fluid_count() const {
  std::atomic<std::size_t> total = 0;
  parallel_ranges(words_.size(), kWordsPerTask, [&](std::size_t first, std::size_t last) {
    std::size_t count = 0;
    for (std::size_t i = first; i < last; ++i) count += std::popcount(words_[i]);
    total += count;
  });
  return total;
}

}  // namespace pumice
