// The one interface to a device: memory, array kernels, lattices and field utilities.
#pragma once

#include <algorithm>
#include <array>
#include <functional>
#include <memory>
#include <span>
#include <tuple>
#include <utility>
#include <vector>

#include "backends/device.hpp"
#include "kernels/array_kernel.hpp"
#include "platform/team.hpp"

namespace pumice {

class Lattice;
class Mailbox;
struct LatticeOptions;
struct FlowDomain;
struct FieldTask;
template <class T>
class Buffer;

// A kernel's argument, as the bytes that the device's launch call takes.
struct Argument {
  const void* value;
  std::size_t bytes;
};

struct ArrayLaunch {
  const char* name;
  std::size_t items;
  std::span<const Argument> arguments;
  std::function<void(ItemRange&)> on_host;
  bool returns_sums;
};

template <std::size_t count>
std::array<double, count> add_in_order(const std::vector<std::array<double, count>>& shares) {
  std::array<double, count> total{};
  for (const auto& share : shares) {
    for (std::size_t k = 0; k < count; ++k) total[k] += share[k];
  }
  return total;
}

// A result that the device may still be working on. Calling it waits. Asking for more work first keeps a GPU busy, but
// only the last kPendingResults stay valid.
template <class T>
using Pending = std::function<T()>;
inline constexpr std::size_t kPendingResults = 4;

// Work runs in the order in which it is asked for. Calls that return data wait for it. One thread at a time may call.
class Backend {
 public:
  Backend(const Backend&) = delete;
  Backend& operator=(const Backend&) = delete;
  virtual ~Backend() = default;

  [[nodiscard]] const DeviceInfo& device() const { return device_; }
  [[nodiscard]] virtual std::size_t free_bytes() const = 0;

  // The bytes in buffers now, and the most since reset_peak.
  [[nodiscard]] std::size_t used_bytes() const { return used_bytes_; }
  [[nodiscard]] std::size_t peak_bytes() const { return peak_bytes_; }
  void reset_peak() { peak_bytes_ = used_bytes_; }

  // The domain must outlive the lattice.
  virtual std::unique_ptr<Lattice> make_lattice(const FlowDomain& domain, const LatticeOptions& options) = 0;

  virtual std::unique_ptr<Mailbox> make_mailbox(std::size_t bytes_out, std::size_t bytes_in) = 0;

  // See backends/field_task.hpp. The two buffers must differ.
  virtual void run_field_task(const FieldTask& task, const Buffer<std::byte>& in, Buffer<std::byte>& out) = 0;

  // Runs an array kernel. Its pointer parameters take Buffers.
  template <class... Parameters, class... Values>
  void run(const ArrayKernel<Parameters...>& kernel, std::size_t items, Values&&... values) {
    bind_and_run(kernel, items, false, {static_cast<Parameters>(values)...});
  }

  // The same for a kernel that returns sums. They are added in a fixed order, and over all processes.
  template <class... Parameters, class... Values>
  Pending<ArraySums> sum(const ArrayKernel<Parameters...>& kernel, std::size_t items, Values&&... values) {
    return [own = bind_and_run(kernel, items, true, {static_cast<Parameters>(values)...})] { return team::sum(own()); };
  }

  virtual void finish() = 0;

 protected:
  explicit Backend(DeviceInfo device) : device_(std::move(device)) {}

 private:
  template <class T>
  friend class Buffer;

  // A handle is whatever the device's kernels take for a pointer. Offsets and sizes are in bytes, and sizes are not 0.
  virtual void* allocate(std::size_t bytes) = 0;
  virtual void release(void* handle, std::size_t bytes) noexcept = 0;
  virtual void upload(void* to, std::size_t offset, const void* from, std::size_t bytes) = 0;
  virtual void download(void* to, void* from, std::size_t offset, std::size_t bytes) = 0;
  virtual void copy(void* to, void* from, std::size_t bytes) = 0;
  virtual void clear(void* handle, std::size_t bytes) = 0;
  virtual Pending<ArraySums> run_array(const ArrayLaunch& launch) = 0;

  template <class... Parameters>
  Pending<ArraySums> bind_and_run(const ArrayKernel<Parameters...>& kernel, std::size_t items, bool returns_sums,
                                  const std::tuple<Parameters...>& bound) {
    const auto arguments = std::apply(
        [](const Parameters&... value) { return std::array{Argument{&value, sizeof(Parameters)}...}; }, bound);
    const auto on_host = [&](ItemRange& range) {
      std::apply([&](Parameters... value) { kernel.on_host(range, value...); }, bound);
    };
    return run_array({kernel.name, items, arguments, on_host, returns_sums});
  }

  DeviceInfo device_;
  std::size_t used_bytes_ = 0;
  std::size_t peak_bytes_ = 0;
};

// An array on a device. The back end must outlive it.
template <class T>
class Buffer {
 public:
  using value_type = T;

  Buffer() = default;

  // Uninitialised. Throws ResourceError if it does not fit.
  Buffer(Backend& backend, std::size_t size) : backend_(&backend), size_(size) {
    if (size == 0) return;
    handle_ = backend.allocate(bytes());
    backend.used_bytes_ += bytes();
    backend.peak_bytes_ = std::max(backend.peak_bytes_, backend.used_bytes_);
  }

  Buffer(Backend& backend, std::span<const T> values) : Buffer(backend, values.size()) { write(values); }

  Buffer(Buffer&& other) noexcept { swap(other); }
  Buffer& operator=(Buffer&& other) noexcept {
    Buffer(std::move(other)).swap(*this);
    return *this;
  }

  ~Buffer() {
    if (handle_ == nullptr) return;
    backend_->release(handle_, bytes());
    backend_->used_bytes_ -= bytes();
  }

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::size_t bytes() const { return size_ * sizeof(T); }

  void write(std::span<const T> values, std::size_t first = 0) {
    if (!values.empty()) backend_->upload(handle_, first * sizeof(T), values.data(), values.size_bytes());
  }

  void read(std::span<T> values, std::size_t first = 0) const {
    if (!values.empty()) backend_->download(values.data(), handle_, first * sizeof(T), values.size_bytes());
  }

  // From a buffer of the same size.
  void copy_from(const Buffer& other) {
    if (size_ > 0) backend_->copy(handle_, other.handle_, bytes());
  }

  // Sets every byte to 0.
  void clear() {
    if (size_ > 0) backend_->clear(handle_, bytes());
  }

  // For kernels. Only on the CPU back end may the host follow these pointers.
  explicit operator T*() { return static_cast<T*>(handle_); }
  explicit operator const T*() const { return static_cast<const T*>(handle_); }
  [[nodiscard]] u32* words() { return static_cast<u32*>(handle_); }
  [[nodiscard]] Argument argument() const { return {static_cast<const void*>(&handle_), sizeof handle_}; }

 private:
  void swap(Buffer& other) noexcept {
    std::swap(backend_, other.backend_);
    std::swap(size_, other.size_);
    std::swap(handle_, other.handle_);
  }

  Backend* backend_ = nullptr;
  std::size_t size_ = 0;
  void* handle_ = nullptr;
};

}  // namespace pumice
