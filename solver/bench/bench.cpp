// The benchmark's sections and its clock.
#include "solver/bench/bench.hpp"

#include <algorithm>
#include <cmath>

#include "platform/stopwatch.hpp"

namespace pumice::bench {

const std::vector<Section>& sections() {
  static const std::vector<Section> all{
      {"kernels", time_kernels}, {"run", time_whole_run},       {"fields", time_fields}, {"flow", time_flow},
      {"tracer", time_tracer},   {"sweep", time_sweep},         {"start", time_start},   {"grey", time_grey},
      {"reading", time_reading}, {"processes", time_processes},
  };
  return all;
}

double median_seconds(Backend& backend, const std::function<void()>& work) {
  const auto time = [&](int repeats) {
    backend.finish();
    const Stopwatch watch;
    for (int i = 0; i < repeats; ++i) work();
    backend.finish();
    return watch.seconds() / repeats;
  };
  time(1);
  const int repeats = static_cast<int>(std::clamp(std::ceil(0.02 / time(1)), 1.0, 1000.0));
  std::array<double, 5> seconds{};
  std::ranges::generate(seconds, [&] { return time(repeats); });
  std::ranges::sort(seconds);
  return seconds[seconds.size() / 2];
}

double copy_bytes_per_second(Backend& backend, std::size_t bytes) {
  Buffer<std::byte> from(backend, bytes);
  Buffer<std::byte> to(backend, bytes);
  from.clear();
  return 2 * static_cast<double>(bytes) / median_seconds(backend, [&] { to.copy_from(from); });
}

}  // namespace pumice::bench
