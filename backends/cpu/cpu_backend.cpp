// The back end on the host's own cores.
#include "backends/cpu/cpu_backend.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cstring>
#include <fstream>

#include "backends/cpu/field_sweeps.hpp"
#include "backends/cpu/plane_lattice.hpp"
#include "backends/mailbox.hpp"
#include "platform/host_memory.hpp"
#include "platform/threads.hpp"

namespace pumice::cpu {
namespace {

constexpr std::size_t kItemsPerTask = 2048;
constexpr std::size_t kBytesPerTask = std::size_t{2} << 20;

Sweeper sweeper_for(const LatticeOptions& options) {
#ifdef __x86_64__
  const InstructionSet set =
      std::min(best_instruction_set(), options.max_instruction_set.value_or(InstructionSet::avx512));
  if (set == InstructionSet::avx512) return sweeper_avx512(options.precision, options.collision);
  if (set == InstructionSet::avx2) return sweeper_avx2(options.precision, options.collision);
#endif
  return sweeper_basic(options.precision, options.collision);
}

FieldSweeps field_sweeps_for([[maybe_unused]] const FieldTask& task) {
#ifdef __x86_64__
  const InstructionSet set =
      std::min(best_instruction_set(), task.max_instruction_set.value_or(InstructionSet::avx512));
  if (set == InstructionSet::avx512) return field_sweeps_avx512();
  if (set == InstructionSet::avx2) return field_sweeps_avx2();
#endif
  return field_sweeps_basic();
}

std::string processor_name() {
  std::ifstream file("/proc/cpuinfo");
  for (std::string line; std::getline(file, line);) {
    if (const std::size_t colon = line.find(": "); line.starts_with("model name") && colon != std::string::npos) {
      return line.substr(colon + 2);
    }
  }
  return "CPU";
}

class CpuBackend final : public Backend {
 public:
  explicit CpuBackend(const DeviceInfo& device) : Backend(device) {}

  [[nodiscard]] std::size_t free_bytes() const override { return available_host_bytes(); }

  std::unique_ptr<Lattice> make_lattice(const FlowDomain& domain, const LatticeOptions& options) override {
    return make_plane_lattice(*this, domain.cells, options, sweeper_for(options));
  }

  std::unique_ptr<Mailbox> make_mailbox(std::size_t bytes_out, std::size_t bytes_in) override {
    return std::make_unique<Mailbox>(*this, bytes_out, bytes_in);
  }

  void run_field_task(const FieldTask& task, const Buffer<std::byte>& in, Buffer<std::byte>& out) override {
    const auto* from = static_cast<const std::byte*>(in);
    auto* to = static_cast<std::byte*>(out);
    if (const auto* work = std::get_if<Stencil>(&task.work)) field_sweeps_for(task).stencil(*work, from, to);
    if (const auto* work = std::get_if<FrameMedian>(&task.work)) field_sweeps_for(task).frame_median(*work, from, to);
    if (const auto* work = std::get_if<Transposition>(&task.work)) rearrange(*work, from, to);
    if (const auto* work = std::get_if<Extension>(&task.work)) rearrange(*work, from, to);
  }

  void finish() override {}

 private:
  static std::byte* at(void* handle, std::size_t offset) { return static_cast<std::byte*>(handle) + offset; }

  static void copy_bytes(void* to, const void* from, std::size_t bytes) {
    parallel_ranges(bytes, kBytesPerTask, [&](std::size_t first, std::size_t last) {
      std::memcpy(at(to, first), static_cast<const std::byte*>(from) + first, last - first);
    });
  }

  void* allocate(std::size_t bytes) override { return allocate_host(bytes); }
  void release(void* handle, std::size_t bytes) noexcept override { free_host(handle, bytes); }
  void upload(void* to, std::size_t offset, const void* from, std::size_t bytes) override {
    copy_bytes(at(to, offset), from, bytes);
  }
  void download(void* to, void* from, std::size_t offset, std::size_t bytes) override {
    copy_bytes(to, at(from, offset), bytes);
  }
  void copy(void* to, void* from, std::size_t bytes) override { copy_bytes(to, from, bytes); }

  void clear(void* handle, std::size_t bytes) override {
    parallel_ranges(bytes, kBytesPerTask,
                    [&](std::size_t first, std::size_t last) { std::memset(at(handle, first), 0, last - first); });
  }

  Pending<ArraySums> run_array(const ArrayLaunch& launch) override {
    std::vector<ArraySums> shares(launch.returns_sums ? launch.items / kItemsPerTask + 1 : 0);
    parallel_ranges(launch.items, kItemsPerTask, [&](std::size_t first, std::size_t last) {
      ItemRange range{first, last, {}};
      launch.on_host(range);
      if (launch.returns_sums) shares[first / kItemsPerTask] = range.sums;
    });
    return [total = add_in_order(shares)] { return total; };
  }
};

}  // namespace

InstructionSet best_instruction_set() {
#ifdef __x86_64__
  if (__builtin_cpu_supports("x86-64-v4")) return InstructionSet::avx512;
  if (__builtin_cpu_supports("x86-64-v3")) return InstructionSet::avx2;
#endif
  return InstructionSet::basic;
}

const char* instruction_set_name(InstructionSet set) {
#ifdef __x86_64__
  return std::array{"SSE4.2", "AVX2", "AVX-512"}[static_cast<int>(set)];
#else
  return std::array{"NEON"}[static_cast<int>(set)];
#endif
}

DeviceList list_devices() {
  const auto memory = static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  const std::string detail = fmt::format("{} thread{}, {}", thread_count(), thread_count() == 1 ? "" : "s",
                                         instruction_set_name(best_instruction_set()));
  return {{{BackendKind::cpu, 0, processor_name(), detail, memory, false}}, {}};
}

std::shared_ptr<Backend> open(const DeviceInfo& device) { return std::make_shared<CpuBackend>(device); }

}  // namespace pumice::cpu
