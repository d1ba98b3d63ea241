// Large arrays on the host, and how much room there is for them, on Linux.
#include "platform/host_memory.hpp"

#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/resource.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <limits>
#include <optional>

#include "platform/errors.hpp"

namespace pumice {
namespace {

constexpr std::size_t kHugePage = std::size_t{2} << 20;
constexpr std::align_val_t kCacheLine{64};

// Whole huge pages, which the kernel then aligns.
std::size_t mapped_size(std::size_t bytes) { return (bytes + kHugePage - 1) / kHugePage * kHugePage; }

// The number after `key` in one of the kernel's status files, or the first word if there is no key.
std::optional<std::size_t> status_number(const std::filesystem::path& file, std::string_view key = {}) {
  std::ifstream in(file);
  for (std::string word; !key.empty() && word != key && in >> word;) {
  }
  std::size_t number = 0;
  return in >> number ? std::optional(number) : std::nullopt;
}

std::size_t room(std::size_t limit, std::size_t used) { return limit - std::min(limit, used); }

// The least room in this process's control group and those above it. Cached files do not count: they give way.
std::size_t room_in_control_groups() {
  std::size_t least = std::numeric_limits<std::size_t>::max();
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    if (!line.starts_with("0::")) continue;
    for (std::filesystem::path group = line.substr(3);; group = group.parent_path()) {
      const std::filesystem::path folder = "/sys/fs/cgroup" / group.relative_path();
      if (const auto limit = status_number(folder / "memory.max")) {
        least = std::min(least, room(*limit, status_number(folder / "memory.stat", "anon").value_or(0)));
      }
      if (!group.has_relative_path()) break;
    }
  }
  return least;
}

}  // namespace

std::size_t available_host_bytes() {
  std::size_t available = room_in_control_groups();
  if (const auto kib = status_number("/proc/meminfo", "MemAvailable:")) available = std::min(available, *kib * 1024);
  if (rlimit limit{}; getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY) {
    const std::size_t mapped = status_number("/proc/self/status", "VmSize:").value_or(0) * 1024;
    available = std::min(available, room(limit.rlim_cur, mapped));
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
  require_memory(purpose, needed, "this machine", available_host_bytes());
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
