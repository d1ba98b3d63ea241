// The field utilities, each as a share of the speed of a copy that moves as many bytes.
#include <fmt/core.h>

#include <random>

#include "backends/field_task.hpp"
#include "platform/threads.hpp"
#include "solver/bench/bench.hpp"
#include "solver/post/options.hpp"

namespace pumice::bench {
namespace {

constexpr std::size_t kFrameValues = std::size_t{2560} * 2048;

struct Job {
  FieldTask task;
  std::size_t bytes;  // read and written
};

Int3 cube(int edge) { return {edge, edge, edge}; }

class FieldBench {
 public:
  FieldBench(Backend& backend, int edge)
      : backend_(backend),
        edge_(edge),
        in_(backend, std::max(voxel_count(cube(edge + 1)) * sizeof(double), 17 * kFrameValues * sizeof(u16))),
        out_(backend, in_.size()) {
    // Ordinary numbers in every element type.
    std::vector<float> values(std::size_t{1} << 20);
    std::ranges::generate(values, [random = std::minstd_rand()]() mutable { return static_cast<float>(random()); });
    const std::span<const std::byte> bytes = std::as_bytes(std::span(values));
    for (std::size_t at = 0; at < in_.size(); at += bytes.size()) {
      in_.write(bytes.first(std::min(bytes.size(), in_.size() - at)), at);
    }
  }

  Row one(std::string name, const Job& job) {
    copy_speed_ = copy_bytes_per_second(backend_, job.bytes / 2);
    const double seconds = time(job);
    return {std::move(name), {{"ms", 1e3 * seconds}, {"copy_percent", percent(job, seconds)}}};
  }

  // Also with an edge of one voxel less and one more.
  Row three(std::string name, const std::function<Job(int)>& job_for) {
    Row row = one(std::move(name), job_for(edge_));
    for (const auto& [key, edge] : {std::pair{"smaller_percent", edge_ - 1}, std::pair{"larger_percent", edge_ + 1}}) {
      row.figures.push_back({key, percent(job_for(edge), time(job_for(edge)))});
    }
    return row;
  }

 private:
  double time(const Job& job) {
    return median_seconds(backend_, [&] { backend_.run_field_task(job.task, in_, out_); });
  }

  [[nodiscard]] double percent(const Job& job, double seconds) const {
    return 100 * static_cast<double>(job.bytes) / seconds / copy_speed_;
  }

  Backend& backend_;
  int edge_;
  double copy_speed_ = 0;
  Buffer<std::byte> in_;
  Buffer<std::byte> out_;
};

Job stencil(StencilKind kind, std::size_t bytes, int edge) {
  return {{Stencil{kind, bytes, {edge, 1, edge, edge, ZERO_BORDERS}}}, 2 * bytes * voxel_count(cube(edge))};
}

Job frames(int count) {
  const std::size_t result_bytes = count % 2 == 0 ? sizeof(float) : sizeof(u16);
  return {{frame_stack(sizeof(u16), kFrameValues, count)}, (count * sizeof(u16) + result_bytes) * kFrameValues};
}

Job transposition(const std::string& order, std::size_t bytes, int edge) {
  return {{Transposition{cube(edge), axis_order(order), bytes}}, 2 * bytes * voxel_count(cube(edge))};
}

}  // namespace

Table time_fields(const Setup& setup) {
  Backend& backend = setup.backend;
  constexpr std::size_t kLargeBytes = std::size_t{4} << 30;
  const bool large = (backend.device().is_gpu || thread_count() >= 8) && backend.free_bytes() > kLargeBytes;
  const int edge = large ? 512 : 256;
  const Int3 inner = cube(edge * 25 / 32);
  FieldBench bench(backend, edge);
  std::vector<Row> rows{bench.three("filter", [](int n) { return stencil(StencilKind::triangle, 4, n); }),
                        bench.one("filter, float64", stencil(StencilKind::triangle, 8, edge)),
                        bench.one("filter, fluid only", stencil(StencilKind::fluid_triangle, 4, edge)),
                        bench.three("median 3 x 3 x 3", [](int n) { return stencil(StencilKind::median, 4, n); }),
                        bench.one("median of 15 frames", frames(15)),
                        bench.one("median of 16 frames", frames(16)),
                        bench.three("extension", [&](int n) {
                          return Job{{Extension{inner, cube(n), {}, 4}},
                                     4 * (voxel_count(inner) + voxel_count(cube(n)))};
                        })};
  for (const std::string& order : order_names()) {
    rows.push_back(bench.three("transpose " + order, [&](int n) { return transposition(order, 4, n); }));
  }
  for (const std::size_t bytes : {1, 2, 8}) {
    rows.push_back(
        bench.three(fmt::format("transpose xyz, {} B", bytes), [=](int n) { return transposition("xyz", bytes, n); }));
  }
  return {"fields",
          fmt::format("{0}^3 float32, extended from {1}^3, and with edges of {2} and {3}; frames of 2560 x 2048 uint16",
                      edge, inner[kX], edge - 1, edge + 1),
          std::move(rows)};
}

}  // namespace pumice::bench
