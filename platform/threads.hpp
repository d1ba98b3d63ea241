// Loops over the host's cores.
#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>

namespace pumice {

int thread_count();
void set_thread_count(int threads);

// Calls body(worker) for each worker. Where it can, it gives a worker to the same thread each time.
void for_each_worker(std::size_t workers, const std::function<void(std::size_t)>& body);

// Calls body(first, last) on ranges of `grain` items that cover [0, count). The ranges do not depend on the number of
// threads. If a call throws, the ranges not yet begun are dropped and the exception is rethrown.
void parallel_ranges(std::size_t count, std::size_t grain, const std::function<void(std::size_t, std::size_t)>& body);

// Calls body(i) for each i in [0, count), handing `grain` items to a thread at a time.
template <class Body>
void parallel_for(std::size_t count, std::size_t grain, const Body& body) {
  parallel_ranges(count, grain, [&](std::size_t first, std::size_t last) {
    for (std::size_t i = first; i < last; ++i) body(i);
  });
}

}  // namespace pumice
