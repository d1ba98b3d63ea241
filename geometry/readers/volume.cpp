// Reads the slices of a volume on several threads.
#include "geometry/readers/volume.hpp"

#include <fmt/format.h>

#include <atomic>
#include <mutex>

#include "geometry/rearrange.hpp"
#include "platform/errors.hpp"
#include "platform/threads.hpp"

namespace pumice {

Volume::Volume(VolumeInfo info) : info_(std::move(info)) {
  constexpr int kMaxComponents = 64;
  if (std::ranges::min(info_.size) < 1 || std::ranges::max(info_.size) > kMaxBoxEdge) {
    throw InputError(fmt::format("{}: a size of {} is not possible: each edge must be a whole number from 1 to {}.",
                                 info_.name, fmt::join(info_.size, " x "), kMaxBoxEdge));
  }
  if (info_.components < 1 || info_.components > kMaxComponents) {
    throw InputError(fmt::format("{}: has {} values a voxel, where 1 to {} can be read. Save one of them alone.",
                                 info_.name, info_.components, kMaxComponents));
  }
}

void Volume::for_each_slice(int first, int last, const std::function<void(int, std::span<const std::byte>)>& body) {
  // Every thread holds a slice, so a volume of a few large slices gets fewer threads.
  const std::size_t budget = std::max(info_.bytes() / 8, std::size_t{1} << 28);
  const auto threads = static_cast<std::size_t>(std::clamp(last - first, 1, thread_count()));
  const std::size_t readers = std::clamp<std::size_t>(budget / info_.slice_bytes(), 1, threads);
  require_host_memory("Reading " + info_.name, readers * info_.slice_bytes());
  std::atomic<int> next = first;
  std::mutex turn;
  parallel_for(readers, 1, [&](std::size_t) {
    HostArray<std::byte> values(info_.slice_bytes());
    while (true) {
      std::unique_lock lock(turn, std::defer_lock);
      if (is_stream()) lock.lock();
      const int index = next++;
      if (index >= last) return;
      try {
        read_slice(index, values);
        if (lock) lock.unlock();
        body(index, values);
      } catch (...) {
        next = last;
        throw;
      }
    }
  });
  check_end();
}

HostArray<std::byte> Volume::read_all() {
  require_host_memory(info_.name, info_.bytes());
  HostArray<std::byte> all(info_.bytes());
  read_into(all);
  return all;
}

void Volume::read_into(std::span<std::byte> all) {
  const bool turned = info_.stored_order == IndexOrder::xyz;
  if (turned) require_host_memory(info_.name, 2 * info_.bytes());
  HostArray<std::byte> as_stored(turned ? info_.bytes() : 0);
  const std::span<std::byte> slices = turned ? as_stored : all;
  const std::size_t bytes = info_.slice_bytes();
  const std::size_t count = info_.stored_size()[2];
  parallel_for(count, is_stream() ? count : 1,
               [&](std::size_t i) { read_slice(static_cast<int>(i), slices.subspan(i * bytes, bytes)); });
  check_end();
  if (!turned) return;
  rearrange(Transposition{info_.stored_size(), {kZ, kY, kX}, element_bytes(info_.type), info_.components},
            as_stored.data(), all.data());
}

}  // namespace pumice
