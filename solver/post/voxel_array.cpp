// A dense array of voxels, on the host or on a device.
#include "solver/post/voxel_array.hpp"

#include <fmt/format.h>

#include <cmath>

#include "backends/cpu/cpu_backend.hpp"
#include "backends/field_task.hpp"
#include "platform/errors.hpp"
#include "platform/threads.hpp"

namespace pumice {
namespace {

Backend* gpu_of(Backend& backend) { return backend.device().backend == BackendKind::cpu ? nullptr : &backend; }

std::shared_ptr<Backend> host_for(std::size_t bytes) {
  // Asking the system takes longer than making a small array.
  if (bytes > std::size_t{1} << 24) require_host_memory("An array", bytes);
  return cpu::open({BackendKind::cpu, 0, "this machine", "", 0, false});
}

}  // namespace

std::string describe(const ArrayShape& shape) {
  return fmt::format("{} voxels of {}{}", fmt::join(shape.size, " x "),
                     shape.components > 1 ? fmt::format("{} x ", shape.components) : "", element_name(shape.type));
}

VoxelArray::VoxelArray(Backend* gpu, const ArrayShape& shape)
    : shape_(shape),
      gpu_(gpu),
      host_(gpu != nullptr ? nullptr : host_for(shape.bytes())),
      buffer_(gpu != nullptr ? *gpu : *host_, shape.bytes() + kFieldSlackBytes) {}

VoxelArray::VoxelArray(Backend& backend, const ArrayShape& shape) : VoxelArray(gpu_of(backend), shape) {}

VoxelArray::VoxelArray(const ArrayShape& shape) : VoxelArray(nullptr, shape) {}

VoxelArray& VoxelArray::operator=(VoxelArray&& other) noexcept {
  // The old buffer must go before its back end does.
  buffer_ = std::move(other.buffer_);
  host_ = std::move(other.host_);
  gpu_ = other.gpu_;
  shape_ = other.shape_;
  return *this;
}

VoxelArray VoxelArray::on(Backend& backend) && {
  if (gpu_ == gpu_of(backend)) return std::move(*this);
  VoxelArray here = std::move(*this).on_host();
  if (gpu_of(backend) == nullptr) return here;
  VoxelArray there(backend, here.shape_);
  there.buffer_.write(here.values());
  return there;
}

VoxelArray VoxelArray::on_host() && {
  VoxelArray source = std::move(*this);
  if (source.gpu_ == nullptr) return source;
  VoxelArray here(source.shape_);
  source.buffer_.read(here.values());
  return here;
}

VoxelArray VoxelArray::as(ElementType type) && {
  if (type == shape_.type) return std::move(*this);
  const VoxelArray source = std::move(*this).on_host();
  ArrayShape shape = source.shape_;
  shape.type = type;
  VoxelArray result(shape);
  convert(source.values(), source.shape_.type, result.values(), type);
  return result;
}

void convert(std::span<const std::byte> from, ElementType from_type, std::span<std::byte> to, ElementType to_type) {
  constexpr std::size_t kBlock = 1 << 13;
  parallel_ranges(from.size() / element_bytes(from_type), kBlock, [&](std::size_t first, std::size_t last) {
    std::array<double, kBlock> block;
    const std::span wide(block.data(), last - first);
    with_element_type(from_type, [&]<class T>(T) {
      std::copy_n(reinterpret_cast<const T*>(from.data()) + first, wide.size(), wide.begin());
      if (std::is_same_v<T, double> || sizeof(T) < sizeof(double) || to_type != ElementType::float64) return;
      if (std::ranges::any_of(wide, [](double value) { return std::abs(value) >= 0x1p53; })) {
        throw InputError("A median takes integers below 2^53 only. Save the values as float64.");
      }
    });
    with_element_type(to_type, [&]<class T>(T) {
      std::ranges::transform(wide, reinterpret_cast<T*>(to.data()) + first,
                             [](double value) { return static_cast<T>(value); });
    });
  });
}

ElementType median_type(ElementType type) {
  if (type == ElementType::uint8 || type == ElementType::uint16) return type;
  return type == ElementType::float32 || element_bytes(type) <= 2 ? ElementType::float32 : ElementType::float64;
}

}  // namespace pumice
