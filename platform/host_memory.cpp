// Large arrays on the host, and how much room there is for them, on Linux.
#include "platform/host_memory.hpp"

#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/resource.h>

#include <algorithm>

#include "platform/errors.hpp"
#include "platform/memory_limits.hpp"
#include "platform/team.hpp"

namespace pumice {
namespace {

constexpr std::size_t kHugePage = std::size_t{2} << 20;
constexpr std::align_val_t kCacheLine{64};

// Whole huge pages, which the kernel then aligns.
std::size_t mapped_size(std::size_t bytes) { return (bytes + kHugePage - 1) / kHugePage * kHugePage; }

}  // namespace

std::size_t available_host_bytes() {
  std::size_t available = room_in_control_groups("/proc/self/cgroup", "/sys/fs/cgroup");
  if (const auto kib = status_number("/proc/meminfo", "MemAvailable:")) available = std::min(available, *kib * 1024);
  if (rlimit limit{}; getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY) {
    const std::size_t mapped = status_number("/proc/self/status", "VmSize:").value_or(0) * 1024;
    available = std::min(available, limit.rlim_cur - std::min<std::size_t>(limit.rlim_cur, mapped));
  }
  return available;
}

std::size_t peak_host_bytes() { return status_number("/proc/self/status", "VmHWM:").value_or(0) * 1024; }

void require_memory(std::string_view purpose, std::size_t needed, std::string_view place, std::size_t available) {
  if (needed <= available) return;
  throw ResourceError(
      fmt::format("{} needs {} of memory, but {} has {} free. Crop the sample or use a machine with more memory.",
                  purpose, format_bytes(needed), place, format_bytes(available)));
}

void require_host_memory(std::string_view purpose, std::size_t needed) {
  // The other processes on this machine are about to ask for as much.
  const std::size_t sharing = team::place().local_size;
  require_memory(purpose, std::min(needed, SIZE_MAX / sharing) * sharing, "this machine", available_host_bytes());
}

std::string format_bytes(std::size_t bytes) {
  auto size = static_cast<double>(bytes);
  for (const char* unit : {"B", "kB", "MB", "GB", "TB"}) {
    if (size < 999.5) return fmt::format("{:.3g} {}", size, unit);
    size /= 1000;
  }
  return fmt::format("{:.3g} PB", size);
}

void* allocate_host(std::size_t bytes) {
  if (bytes < kHugePage) return ::operator new(bytes, kCacheLine);
  void* block = mmap(nullptr, mapped_size(bytes), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (block == MAP_FAILED) {
    require_host_memory("An array", bytes);
    throw std::bad_alloc();
  }
  madvise(block, mapped_size(bytes), MADV_HUGEPAGE);
  return block;
}

void free_host(void* block, std::size_t bytes) noexcept {
  if (bytes < kHugePage) {
    ::operator delete(block, kCacheLine);
  } else {
    munmap(block, mapped_size(bytes));
  }
}

}  // namespace pumice
