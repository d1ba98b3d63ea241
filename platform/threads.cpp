// Loops over the host's cores, on OpenMP.
#include "platform/threads.hpp"

#include <omp.h>

#include <atomic>
#include <exception>

namespace pumice {
namespace {

// OpenMP's own setting holds for the calling thread only, and loops are also started from background threads.
std::atomic<int>& chosen_threads() {
  static std::atomic<int> threads = omp_get_max_threads();
  return threads;
}

}  // namespace

int thread_count() { return chosen_threads(); }

void set_thread_count(int threads) { chosen_threads() = threads; }

void parallel_ranges(std::size_t count, std::size_t grain, const std::function<void(std::size_t, std::size_t)>& body) {
  if (count <= grain) {
    if (count > 0) body(0, count);
    return;
  }
  std::exception_ptr failure;
  std::atomic<bool> failed = false;
#pragma omp parallel for schedule(dynamic) num_threads(thread_count())
  for (std::size_t first = 0; first < count; first += grain) {
    if (failed) continue;
    try {
      body(first, std::min(first + grain, count));
    } catch (...) {
      if (!failed.exchange(true)) failure = std::current_exception();
    }
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace pumice
