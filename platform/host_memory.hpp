// Large arrays on the host, and how much room there is for them.
#pragma once

#include <cstddef>
#include <new>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace pumice {

// What this process can still take without swapping, within its container's and its own limits.
std::size_t available_host_bytes();

// The most that this process has held in memory so far.
std::size_t peak_host_bytes();

// Throws ResourceError, naming both sizes, if `needed` is more than `available`.
void require_memory(std::string_view purpose, std::size_t needed, std::string_view place, std::size_t available);

// The same for the host's memory. `purpose` reads like "The image".
void require_host_memory(std::string_view purpose, std::size_t needed);

// For example "1.25 GB".
std::string format_bytes(std::size_t bytes);

// Aligned to a cache line. Large blocks lie on huge pages, which are several times quicker to touch first.
void* allocate_host(std::size_t bytes);
void free_host(void* block, std::size_t bytes) noexcept;

template <class T>
struct HostAllocator {
  using value_type = T;

  HostAllocator() = default;
  template <class U>
  explicit HostAllocator(const HostAllocator<U>& /*other*/) {}

  T* allocate(std::size_t count) { return static_cast<T*>(allocate_host(count * sizeof(T))); }
  void deallocate(T* block, std::size_t count) noexcept { free_host(block, count * sizeof(T)); }
  template <class U>
  void construct(U* place) {
    ::new (static_cast<void*>(place)) U;
  }
  bool operator==(const HostAllocator&) const = default;
};

// A vector whose new elements are left uninitialised, so that the threads that fill it are the first to touch it.
template <class T>
using HostArray = std::vector<T, HostAllocator<T>>;

}  // namespace pumice
