// Memory and launches on OpenCL. A program is compiled when its first kernel is launched.
#include "backends/opencl/opencl_backend.hpp"

#include <fmt/core.h>

#include <CL/opencl.hpp>
#include <map>

#include "backends/gpu/gpu_backend.hpp"
#include "backends/mailbox.hpp"
#include "backends/opencl/program_table.hpp"
#include "platform/errors.hpp"
#include "platform/host_memory.hpp"

namespace pumice::opencl {
namespace {

// Every GPU takes groups this large, whatever the kernel's registers.
constexpr std::size_t kMaxThreads = 256;
// Left over for what a driver keeps in local memory.
constexpr std::size_t kReservedLocalBytes = 256;

void check(cl_int status) {
  if (status == CL_SUCCESS) return;
  if (status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_OUT_OF_HOST_MEMORY) {
    throw ResourceError("The OpenCL device ran out of memory. Crop the sample or use a device with more memory.");
  }
  throw ResourceError(fmt::format("OpenCL failed with error {}. Another --backend may work.", status));
}

// Returns what make(&status) returns.
template <class Make>
auto checked(const Make& make) {
  cl_int status = CL_SUCCESS;
  auto made = make(&status);
  check(status);
  return made;
}

bool is_gpu(const cl::Device& device) { return (device.getInfo<CL_DEVICE_TYPE>() & CL_DEVICE_TYPE_GPU) != 0; }

bool is_usable(const cl::Device& device) {
  const std::string extensions = device.getInfo<CL_DEVICE_EXTENSIONS>();
  return extensions.find("cl_khr_fp64") != std::string::npos &&
         extensions.find("cl_khr_int64_base_atomics") != std::string::npos &&
         device.getInfo<CL_DEVICE_MAX_WORK_GROUP_SIZE>() >= kMaxThreads;
}

std::vector<cl::Device> all_devices() {
  std::vector<cl::Platform> platforms;
  cl::Platform::get(&platforms);
  std::vector<cl::Device> all;
  for (const cl::Platform& platform : platforms) {
    std::vector<cl::Device> devices;
    platform.getDevices(CL_DEVICE_TYPE_ALL, &devices);
    all.insert(all.end(), devices.begin(), devices.end());
  }
  return all;
}

// GPUs first, since the first platform may be one that runs on the CPU.
std::vector<cl::Device> usable_devices() {
  const std::vector<cl::Device> all = all_devices();
  std::vector<cl::Device> devices;
  for (const bool gpu : {true, false}) {
    std::ranges::copy_if(all, std::back_inserter(devices),
                         [&](const cl::Device& device) { return is_gpu(device) == gpu && is_usable(device); });
  }
  return devices;
}

// A second queue copies to and from memory that the driver has pinned.
class OpenClMailbox final : public Mailbox {
 public:
  OpenClMailbox(Backend& backend, cl::CommandQueue work, cl::CommandQueue copies, std::size_t bytes_out,
                std::size_t bytes_in)
      : Mailbox(backend, bytes_out, bytes_in), work_(std::move(work)), copies_(std::move(copies)) {
    const std::size_t bytes = outbox().bytes() + inbox().bytes() + 1;
    pinned_ = checked([&](cl_int* status) {
      return cl::Buffer(work_.getInfo<CL_QUEUE_CONTEXT>(), CL_MEM_ALLOC_HOST_PTR, bytes, nullptr, status);
    });
    mapped_ = static_cast<std::byte*>(checked([&](cl_int* status) {
      return copies_.enqueueMapBuffer(pinned_, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, bytes, nullptr, nullptr, status);
    }));
  }
  ~OpenClMailbox() override {
    copies_.enqueueUnmapMemObject(pinned_, mapped_);
    copies_.finish();
  }

  void post() override {
    check(work_.enqueueMarkerWithWaitList(nullptr, &filled_));
    check(work_.flush());
  }

  void exchange(std::span<const Peer> peers, std::size_t item_bytes) override {
    check(work_.flush());
    check(filled_.wait());
    std::byte* const incoming = mapped_ + outbox().bytes();
    if (outbox().size() > 0)
      check(clEnqueueReadBuffer(copies_(), memory_of(outbox()), CL_TRUE, 0, outbox().bytes(), mapped_, 0, nullptr,
                                nullptr));
    exchange_with(peers, mapped_, incoming, item_bytes);
    if (inbox().size() == 0) return;
    check(clEnqueueWriteBuffer(copies_(), memory_of(inbox()), CL_FALSE, 0, inbox().bytes(), incoming, 0, nullptr,
                               nullptr));
    check(copies_.finish());
  }

 private:
  static cl_mem memory_of(Buffer<u32>& buffer) { return reinterpret_cast<cl_mem>(buffer.words()); }

  cl::CommandQueue work_;
  cl::CommandQueue copies_;
  cl::Buffer pinned_;
  std::byte* mapped_ = nullptr;
  cl::Event filled_;
};

class OpenClBackend final : public gpu::GpuBackend {
 public:
  OpenClBackend(const DeviceInfo& info, const cl::Device& device)
      : GpuBackend(info),
        cl_device_(device),
        context_(checked([&](cl_int* status) { return cl::Context(device, nullptr, nullptr, nullptr, status); })),
        queue_(checked([&](cl_int* status) { return cl::CommandQueue(context_, device, 0, status); })),
        limits_{kMaxThreads, device.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>() - kReservedLocalBytes} {}

  ~OpenClBackend() override {
    queue_.finish();
    release_buffers();
  }

  [[nodiscard]] gpu::GroupLimits group_limits() const override { return limits_; }

  // OpenCL does not say what other programs hold.
  [[nodiscard]] std::size_t free_bytes() const override {
    return device().memory_bytes - std::min(device().memory_bytes, used_bytes());
  }

  std::unique_ptr<Mailbox> make_mailbox(std::size_t bytes_out, std::size_t bytes_in) override {
    const auto copies = checked([&](cl_int* status) { return cl::CommandQueue(context_, cl_device_, 0, status); });
    return std::make_unique<OpenClMailbox>(*this, queue_, copies, bytes_out, bytes_in);
  }

  void finish() override { check(queue_.finish()); }

 private:
  static cl_mem memory(void* handle) { return static_cast<cl_mem>(handle); }

  void* allocate(std::size_t bytes) override {
    require_memory("An array", bytes, device().name, free_bytes());
    cl_int status = CL_SUCCESS;
    cl_mem handle = clCreateBuffer(context_(), CL_MEM_READ_WRITE, bytes, nullptr, &status);
    // Some drivers take more than they promise, so the limit counts only once they refuse.
    if (status == CL_INVALID_BUFFER_SIZE) {
      require_memory("An array", bytes, "the largest OpenCL buffer",
                     cl_device_.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>());
    }
    check(status);
    return handle;
  }

  void release(void* handle, std::size_t /*bytes*/) noexcept override { clReleaseMemObject(memory(handle)); }

  void upload(void* to, std::size_t offset, const void* from, std::size_t bytes) override {
    check(clEnqueueWriteBuffer(queue_(), memory(to), CL_TRUE, offset, bytes, from, 0, nullptr, nullptr));
  }

  void download(void* to, void* from, std::size_t offset, std::size_t bytes) override {
    check(clEnqueueReadBuffer(queue_(), memory(from), CL_TRUE, offset, bytes, to, 0, nullptr, nullptr));
  }

  void copy(void* to, void* from, std::size_t bytes) override {
    check(clEnqueueCopyBuffer(queue_(), memory(from), memory(to), 0, 0, bytes, 0, nullptr, nullptr));
  }

  void clear(void* handle, std::size_t bytes) override {
    const cl_uint zero = 0;
    const std::size_t pattern = bytes % sizeof zero == 0 ? sizeof zero : 1;
    check(clEnqueueFillBuffer(queue_(), memory(handle), &zero, pattern, 0, bytes, 0, nullptr, nullptr));
  }

  void launch_kernel(const gpu::KernelName& name, const gpu::Grid& grid, std::span<const Argument> arguments) override {
    cl::Kernel& kernel = find_kernel(name);
    cl_uint index = 0;
    for (const Argument& argument : arguments) check(kernel.setArg(index++, argument.bytes, argument.value));
    check(kernel.setArg(index, cl::Local(std::max(grid.local_bytes, sizeof(cl_uint4)))));
    check(queue_.enqueueNDRangeKernel(kernel, cl::NullRange, grid.groups * grid.threads, grid.threads));
  }

  cl::Kernel& find_kernel(const gpu::KernelName& name) {
    cl::Kernel& kernel = kernels_[fmt::format("{}.{}", name.program, name.kernel)];
    if (kernel() == nullptr) {
      const cl::Program& program = find_program(name.program);
      kernel = checked([&](cl_int* status) { return cl::Kernel(program, std::string(name.kernel).c_str(), status); });
    }
    return kernel;
  }

  const cl::Program& find_program(std::string_view name) {
    cl::Program& found = programs_[std::string(name)];
    if (found() != nullptr) return found;
    const auto source = std::ranges::find(program_table(), name, &ProgramText::name);
    if (source == program_table().end()) throw std::logic_error(fmt::format("no GPU program {}", name));
    const std::string text = fmt::format("{}\n{}", source->defines, source->text);
    const cl::Program program = checked([&](cl_int* status) { return cl::Program(context_, text, false, status); });
    if (program.build(cl_device_, "-cl-std=CL1.2 -w") != CL_SUCCESS) {
      throw ResourceError(
          fmt::format("The OpenCL compiler of {} refused the program {}. Another --backend may work.\n{}",
                      device().name, name, program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(cl_device_)));
    }
    return found = program;
  }

  cl::Device cl_device_;
  cl::Context context_;
  cl::CommandQueue queue_;
  gpu::GroupLimits limits_;
  std::map<std::string, cl::Program> programs_;
  std::map<std::string, cl::Kernel> kernels_;
};

}  // namespace

DeviceList list_devices() {
  DeviceList list;
  for (const cl::Device& device : usable_devices()) {
    const std::string detail = fmt::format(
        "{}, {} compute units", cl::Platform(device.getInfo<CL_DEVICE_PLATFORM>()).getInfo<CL_PLATFORM_NAME>(),
        device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>());
    list.devices.push_back({BackendKind::opencl, static_cast<int>(list.devices.size()),
                            device.getInfo<CL_DEVICE_NAME>(), detail, device.getInfo<CL_DEVICE_GLOBAL_MEM_SIZE>(),
                            is_gpu(device)});
  }
  if (list.devices.empty()) {
    list.why_none = all_devices().empty() ? "no OpenCL driver offers a device"
                                          : "no OpenCL device has double precision and 64-bit atomics";
  }
  return list;
}

std::shared_ptr<Backend> open(const DeviceInfo& device) {
  return std::make_shared<OpenClBackend>(device, usable_devices().at(device.index));
}

}  // namespace pumice::opencl
