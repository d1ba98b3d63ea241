// Which voxels of a box are fluid, at one bit each.
#include "geometry/mask.hpp"

#include <fmt/core.h>

#include <atomic>
#include <bit>

#include "platform/errors.hpp"
#include "platform/team.hpp"
#include "platform/threads.hpp"

namespace pumice {
namespace {

constexpr std::size_t kWordsPerTask = std::size_t{1} << 18;

std::string box_text(const Int3& size) {
  return fmt::format("A box of {} x {} x {} voxels", size[kX], size[kY], size[kZ]);
}

std::vector<int> own_planes(const Int3& size) {
  if (std::ranges::min(size) < 1 || std::ranges::max(size) > kMaxBoxEdge) {
    throw InputError(
        fmt::format("{} is not possible: each edge must be 1 to {} voxels long.", box_text(size), kMaxBoxEdge));
  }
  return planes_around(own_slab(size[kZ]), 0, size[kZ], false);
}

}  // namespace

Mask::Mask(const Int3& size) : Mask(size, own_slab(size[kZ]), team::size() > 1, own_planes(size)) {}

Mask::Mask(const Int3& size, const Slab& slab, bool is_split, std::span<const int> held)
    : size_(size),
      slab_(slab),
      is_split_(is_split),
      row_words_((static_cast<std::size_t>(size[kX]) + 63) / 64),
      plane_start_(size[kZ], held.size() * plane_words()) {
  const std::size_t words = (held.size() + (is_split ? 1 : 0)) * plane_words();
  require_host_memory(box_text(size), words * sizeof(std::uint64_t));
  for (std::size_t i = 0; i < held.size(); ++i) plane_start_[held[i]] = i * plane_words();
  words_.resize(words);
  parallel_for(words, kWordsPerTask, [&](std::size_t i) { words_[i] = 0; });
}

void Mask::for_each_plane(const std::function<void(int)>& body) const {
  parallel_for(slab_.count(), 1, [&](std::size_t i) { body(slab_.first + static_cast<int>(i)); });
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
  return is_split_ ? team::sum(total.load()) : total.load();
}

Mask Mask::box_of(const Slab& planes) const {
  const team::Alone alone;
  Mask box({size_[kX], size_[kY], planes.count()});
  std::copy_n(row(0, planes.first).data(), box.words_.size(), box.words_.begin());
  return box;
}

Mask Mask::from_slabs(const Int3& size, const std::function<Mask(const Slab&)>& make) {
  if (team::size() == 1) return make({0, size[kZ]});
  Mask split(size);
  const team::Alone alone;
  if (split.slab_.count() > 0) std::ranges::copy(make(split.slab_).words_, split.words_.begin());
  return split;
}

MaskPlanes::MaskPlanes(const Mask& mask, std::span<const int> planes) : mask_(&mask) {
  if (!mask.is_split()) return;
  copy_ = Mask(mask.size(), mask.slab(), true, planes);
  fetch_planes(
      mask.size()[kZ], mask.plane_words() * sizeof(std::uint64_t), [&](int z) { return mask.row(0, z).data(); }, planes,
      copy_->words_.data());
}

}  // namespace pumice
