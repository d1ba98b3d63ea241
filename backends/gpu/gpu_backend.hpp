// What CUDA and OpenCL share: everything but memory and launches. Both compile the programs of programs/.
#pragma once

#include <string_view>
#include <type_traits>

#include "backends/backend.hpp"

namespace pumice::gpu {

// A kernel of a program that backends/gpu/CMakeLists.txt declares.
struct KernelName {
  std::string_view program;
  std::string_view kernel;
};

struct Grid {
  std::size_t groups;
  std::size_t threads;  // in each group
  std::size_t local_bytes = 0;
};

struct GroupLimits {
  std::size_t threads;
  std::size_t local_bytes;
};

class GpuBackend : public Backend {
 public:
  [[nodiscard]] virtual GroupLimits group_limits() const = 0;

  // Values are Buffers, or plain data of exactly the type that the kernel takes.
  template <class... Values>
  void launch(const KernelName& name, const Grid& grid, const Values&... values) {
    if (grid.groups > 0) launch_kernel(name, grid, std::array{argument_of(values)...});
  }

  // Launches an array kernel that returns no sums.
  template <class... Values>
  void launch_array(const KernelName& name, std::size_t items, const Values&... values) {
    launch_over_items(name, items, std::array{argument_of(values)...}, 0);
  }

  // The same for one that returns `count` sums.
  template <std::size_t count>
  Pending<std::array<double, count>> sum_array(const KernelName& name, std::size_t items,
                                               std::span<const Argument> arguments) {
    newest_sums_ = (newest_sums_ + 1) % kPendingResults;
    return [groups = launch_over_items(name, items, arguments, count), &sums = group_sums_[newest_sums_]] {
      std::vector<std::array<double, count>> shares(groups);
      sums.read(std::span(reinterpret_cast<double*>(shares.data()), groups * count));
      return add_in_order(shares);
    };
  }

  std::unique_ptr<Lattice> make_lattice(const FlowDomain& domain, const LatticeOptions& options) final;
  void run_field_task(const FieldTask& task, const Buffer<std::byte>& in, Buffer<std::byte>& out) final;

 protected:
  using Backend::Backend;

  // Buffers need the derived back end, so its destructor calls this first.
  void release_buffers() { group_sums_ = {}; }

 private:
  template <class T>
  static Argument argument_of(const Buffer<T>& buffer) {
    return buffer.argument();
  }
  template <class T>
    requires std::is_trivially_copyable_v<T>
  static Argument argument_of(const T& value) {
    return {&value, sizeof(T)};
  }

  virtual void launch_kernel(const KernelName& name, const Grid& grid, std::span<const Argument> arguments) = 0;

  Pending<ArraySums> run_array(const ArrayLaunch& launch) final;

  // Returns the number of groups.
  std::size_t launch_over_items(const KernelName& name, std::size_t items, std::span<const Argument> arguments,
                                std::size_t sums);

  std::array<Buffer<double>, kPendingResults> group_sums_;
  std::size_t newest_sums_ = 0;
};

}  // namespace pumice::gpu
