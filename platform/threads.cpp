// Loops over the host's cores, on oneTBB. A loop never waits for a thread that has not begun, so runs that share their
// cores with other programs slow down only in proportion.
#include "platform/threads.hpp"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>

#include <atomic>
#include <optional>

namespace pumice {
namespace {

std::atomic<int>& chosen_threads() {
  static std::atomic<int> threads = tbb::info::default_concurrency();
  return threads;
}

}  // namespace

int thread_count() { return chosen_threads(); }

void set_thread_count(int threads) {
  static std::optional<tbb::global_control> limit;
  limit.emplace(tbb::global_control::max_allowed_parallelism, threads);
  chosen_threads() = threads;
}

void for_each_worker(std::size_t workers, const std::function<void(std::size_t)>& body) {
  if (workers == 1) {
    body(0);
  } else {
    tbb::parallel_for(std::size_t{0}, workers, body, tbb::static_partitioner());
  }
}

void parallel_ranges(std::size_t count, std::size_t grain, const std::function<void(std::size_t, std::size_t)>& body) {
  std::atomic<std::size_t> next = 0;
  for_each_worker(std::min<std::size_t>((count + grain - 1) / grain, thread_count()), [&](std::size_t /*worker*/) {
    try {
      for (std::size_t first = 0; (first = next.fetch_add(grain)) < count;) body(first, std::min(first + grain, count));
    } catch (...) {
      next = count;
      throw;
    }
  });
}

}  // namespace pumice
