// Array kernels on a GPU.
#include "backends/gpu/gpu_backend.hpp"

#include "backends/gpu/chunk_lattice.hpp"
#include "backends/gpu/field_launches.hpp"

namespace pumice::gpu {
namespace {

constexpr std::size_t kArrayThreads = 256;
constexpr std::size_t kMaxGroups = std::size_t{1} << 20;
constexpr std::size_t kMaxSummingGroups = 1024;
constexpr std::size_t kMaxSums = 8;

}  // namespace

std::unique_ptr<Lattice> GpuBackend::make_lattice(const FlowDomain& domain, const LatticeOptions& options) {
  return make_chunk_lattice(*this, domain, options);
}

void GpuBackend::run_field_task(const FieldTask& task, const Buffer<std::byte>& in, Buffer<std::byte>& out) {
  launch_field_task(*this, task, in, out);
}

Pending<ArraySums> GpuBackend::run_array(const ArrayLaunch& launch) {
  const KernelName name{"arrays", launch.name};
  if (launch.returns_sums) return sum_array<std::tuple_size_v<ArraySums>>(name, launch.items, launch.arguments);
  launch_over_items(name, launch.items, launch.arguments, 0);
  return {};
}

std::size_t GpuBackend::launch_over_items(const KernelName& name, std::size_t items,
                                          std::span<const Argument> arguments, std::size_t sums) {
  if (items == 0) return 0;
  Buffer<double>& group_sums = group_sums_[newest_sums_];
  if (group_sums.size() == 0) group_sums = Buffer<double>(*this, kMaxSummingGroups * kMaxSums);
  const u64 item_count = items;
  std::vector<Argument> all{argument_of(item_count), group_sums.argument()};
  all.insert(all.end(), arguments.begin(), arguments.end());
  const std::size_t threads = std::min(kArrayThreads, group_limits().threads);
  const std::size_t groups = std::min((items + threads - 1) / threads, sums > 0 ? kMaxSummingGroups : kMaxGroups);
  launch_kernel(name, {groups, threads, sums * threads * sizeof(double)}, all);
  return groups;
}

}  // namespace pumice::gpu
