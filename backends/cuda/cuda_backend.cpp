// Memory and launches on CUDA. The runtime is linked statically and loads the driver itself, so the program also starts
// where there is none.
#include "backends/cuda/cuda_backend.hpp"

#include <cuda_runtime_api.h>
#include <fmt/core.h>

#include <map>

#include "backends/cuda/kernel_table.hpp"
#include "backends/gpu/gpu_backend.hpp"
#include "backends/mailbox.hpp"
#include "platform/errors.hpp"
#include "platform/host_memory.hpp"

namespace pumice::cuda {
namespace {

// Left over for the kernels' own variables in shared memory.
constexpr std::size_t kStaticSharedBytes = 128;
constexpr std::size_t kSharedBytesWithoutAsking = (std::size_t{48} << 10) - kStaticSharedBytes;

void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // or it would be reported again by the next call
  throw ResourceError(fmt::format("CUDA failed: {}. Another --backend may work.", cudaGetErrorString(status)));
}

int attribute(cudaDeviceAttr which, int device) {
  int value = 0;
  check(cudaDeviceGetAttribute(&value, which, device));
  return value;
}

template <auto destroy>
struct Destroyer {
  void operator()(auto* resource) const { destroy(resource); }
};

template <class Handle, auto destroy>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Destroyer<destroy>>;

template <class Handle, auto destroy, class Create>
Owned<Handle, destroy> create_owned(const Create& create) {
  Handle handle = nullptr;
  check(create(&handle));
  return Owned<Handle, destroy>(handle);
}

// MPI reads the device's memory itself if it can. Otherwise a second stream copies to and from pinned memory.
class CudaMailbox final : public Mailbox {
 public:
  CudaMailbox(Backend& backend, cudaStream_t work, std::size_t bytes_out, std::size_t bytes_in)
      : Mailbox(backend, bytes_out, bytes_in),
        work_(work),
        copies_(create_owned<cudaStream_t, cudaStreamDestroy>(
            [](cudaStream_t* stream) { return cudaStreamCreateWithFlags(stream, cudaStreamNonBlocking); })),
        done_(create_owned<cudaEvent_t, cudaEventDestroy>(
            [](cudaEvent_t* event) { return cudaEventCreateWithFlags(event, cudaEventDisableTiming); })) {
    if (team::place().takes_cuda_memory) return;
    pinned_ = create_owned<void*, cudaFreeHost>(
        [&](void** memory) { return cudaMallocHost(memory, outbox().bytes() + inbox().bytes() + 1); });
  }
  ~CudaMailbox() override { cudaStreamSynchronize(copies_.get()); }

  void post() override {
    follow(copies_.get(), work_);
    if (pinned_)
      check(cudaMemcpyAsync(pinned_.get(), outbox().words(), outbox().bytes(), cudaMemcpyDeviceToHost, copies_.get()));
  }

  void exchange(std::span<const Peer> peers, std::size_t item_bytes) override {
    check(cudaStreamSynchronize(copies_.get()));
    if (!pinned_) {
      Mailbox::exchange(peers, item_bytes);
      return;
    }
    std::byte* const incoming = static_cast<std::byte*>(pinned_.get()) + outbox().bytes();
    exchange_with(peers, pinned_.get(), incoming, item_bytes);
    check(cudaMemcpyAsync(inbox().words(), incoming, inbox().bytes(), cudaMemcpyHostToDevice, copies_.get()));
    follow(work_, copies_.get());
  }

 private:
  void follow(cudaStream_t later, cudaStream_t earlier) {
    check(cudaEventRecord(done_.get(), earlier));
    check(cudaStreamWaitEvent(later, done_.get()));
  }

  cudaStream_t work_;
  Owned<cudaStream_t, cudaStreamDestroy> copies_;
  Owned<cudaEvent_t, cudaEventDestroy> done_;
  Owned<void*, cudaFreeHost> pinned_;
};

class CudaBackend final : public gpu::GpuBackend {
 public:
  explicit CudaBackend(const DeviceInfo& device)
      : GpuBackend(device),
        limits_{static_cast<std::size_t>(attribute(cudaDevAttrMaxThreadsPerBlock, device.index)),
                attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin, device.index) - kStaticSharedBytes} {
    select();
    // Fails here, and not in the middle of a run, on a card that this build has no code for.
    cudaFuncAttributes ignored{};
    check(cudaFuncGetAttributes(&ignored, kernel_table().begin()->second));
    check(cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking));
  }

  ~CudaBackend() override {
    release_buffers();
    cudaStreamDestroy(stream_);
  }

  [[nodiscard]] gpu::GroupLimits group_limits() const override { return limits_; }

  [[nodiscard]] std::size_t free_bytes() const override {
    select();
    std::size_t free = 0;
    std::size_t total = 0;
    check(cudaMemGetInfo(&free, &total));
    return free;
  }

  std::unique_ptr<Mailbox> make_mailbox(std::size_t bytes_out, std::size_t bytes_in) override {
    select();
    return std::make_unique<CudaMailbox>(*this, stream_, bytes_out, bytes_in);
  }

  void finish() override {
    select();
    check(cudaStreamSynchronize(stream_));
  }

 private:
  static std::byte* at(void* handle, std::size_t offset) { return static_cast<std::byte*>(handle) + offset; }

  // The current device belongs to a thread, and any thread may call.
  void select() const { check(cudaSetDevice(device().index)); }

  void* allocate(std::size_t bytes) override {
    select();
    void* handle = nullptr;
    const cudaError_t status = cudaMalloc(&handle, bytes);
    if (status == cudaErrorMemoryAllocation) {
      cudaGetLastError();
      require_memory("An array", bytes, device().name, free_bytes());
    }
    check(status);
    return handle;
  }

  void release(void* handle, std::size_t /*bytes*/) noexcept override {
    cudaStreamSynchronize(stream_);
    cudaFree(handle);
  }

  void upload(void* to, std::size_t offset, const void* from, std::size_t bytes) override {
    select();
    check(cudaMemcpyAsync(at(to, offset), from, bytes, cudaMemcpyHostToDevice, stream_));
    check(cudaStreamSynchronize(stream_));
  }

  void download(void* to, void* from, std::size_t offset, std::size_t bytes) override {
    select();
    check(cudaMemcpyAsync(to, at(from, offset), bytes, cudaMemcpyDeviceToHost, stream_));
    check(cudaStreamSynchronize(stream_));
  }

  void copy(void* to, void* from, std::size_t bytes) override {
    select();
    check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToDevice, stream_));
  }

  void clear(void* handle, std::size_t bytes) override {
    select();
    check(cudaMemsetAsync(handle, 0, bytes, stream_));
  }

  void launch_kernel(const gpu::KernelName& name, const gpu::Grid& grid, std::span<const Argument> arguments) override {
    select();
    const void* const function = kernel_table().at({name.program, name.kernel});
    if (std::size_t& allowed = shared_bytes_allowed_[function];
        grid.local_bytes > std::max(allowed, kSharedBytesWithoutAsking)) {
      allowed = limits_.local_bytes;
      check(cudaFuncSetAttribute(function, cudaFuncAttributeMaxDynamicSharedMemorySize, static_cast<int>(allowed)));
    }
    std::vector<void*> values;
    values.reserve(arguments.size());
    for (const Argument& argument : arguments) values.push_back(const_cast<void*>(argument.value));
    check(cudaLaunchKernel(function, dim3(grid.groups), dim3(grid.threads), values.data(), grid.local_bytes, stream_));
  }

  gpu::GroupLimits limits_;
  cudaStream_t stream_ = nullptr;  // its own, so that the runs of a sweep overlap on the device
  std::map<const void*, std::size_t> shared_bytes_allowed_;
};

}  // namespace

DeviceList list_devices() {
  int count = 0;
  if (const cudaError_t status = cudaGetDeviceCount(&count); status != cudaSuccess) {
    int driver = 0;
    cudaDriverGetVersion(&driver);
    return {{}, driver == 0 ? "no NVIDIA driver is installed" : cudaGetErrorString(status)};
  }
  DeviceList list;
  for (int index = 0; index < count; ++index) {
    cudaDeviceProp card{};
    check(cudaGetDeviceProperties(&card, index));
    const std::string detail =
        fmt::format("compute capability {}.{}, {} multiprocessors", card.major, card.minor, card.multiProcessorCount);
    list.devices.push_back({BackendKind::cuda, index, card.name, detail, card.totalGlobalMem, true});
  }
  return list;
}

std::shared_ptr<Backend> open(const DeviceInfo& device) { return std::make_shared<CudaBackend>(device); }

}  // namespace pumice::cuda
