// A dense array of voxels, on the host or on a device.
#pragma once

#include "backends/backend.hpp"
#include "geometry/box.hpp"
#include "geometry/readers/element_type.hpp"

namespace pumice {

// Indexed [z][y][x][component].
struct ArrayShape {
  Int3 size{};
  ElementType type = ElementType::float32;
  int components = 1;
  bool is_vector = false;  // three components that follow their axes in a transpose

  [[nodiscard]] std::size_t values() const { return voxel_count(size) * components; }
  [[nodiscard]] std::size_t bytes() const { return values() * element_bytes(type); }
  bool operator==(const ArrayShape&) const = default;
};

// For example "20 x 30 x 40 voxels of 3 x float32".
std::string describe(const ArrayShape& shape);

class VoxelArray {
 public:
  // Uninitialised. A GPU must outlive the arrays on it. Throws ResourceError if the array does not fit.
  VoxelArray(Backend& backend, const ArrayShape& shape);
  explicit VoxelArray(const ArrayShape& shape);  // on the host

  VoxelArray(VoxelArray&&) noexcept = default;
  VoxelArray& operator=(VoxelArray&& other) noexcept;
  ~VoxelArray() = default;

  [[nodiscard]] const ArrayShape& shape() const { return shape_; }
  [[nodiscard]] Buffer<std::byte>& buffer() { return buffer_; }
  [[nodiscard]] const Buffer<std::byte>& buffer() const { return buffer_; }

  // These copy only if the array is elsewhere.
  [[nodiscard]] VoxelArray on(Backend& backend) &&;
  [[nodiscard]] VoxelArray on_host() &&;

  // See convert. A result of another type is on the host.
  [[nodiscard]] VoxelArray as(ElementType type) &&;

  // Only for an array on the host.
  template <class T = std::byte>
  [[nodiscard]] std::span<T> values() {
    return {reinterpret_cast<T*>(static_cast<std::byte*>(buffer_)), shape_.bytes() / sizeof(T)};
  }
  template <class T = std::byte>
  [[nodiscard]] std::span<const T> values() const {
    return {reinterpret_cast<const T*>(static_cast<const std::byte*>(buffer_)), shape_.bytes() / sizeof(T)};
  }

 private:
  VoxelArray(Backend* gpu, const ArrayShape& shape);

  ArrayShape shape_;
  Backend* gpu_;                   // null on the host
  std::shared_ptr<Backend> host_;  // which counts the buffer's bytes there
  Buffer<std::byte> buffer_;
};

// Throws InputError for a 64-bit integer that float64 is asked to hold and cannot.
void convert(std::span<const std::byte> from, ElementType from_type, std::span<std::byte> to, ElementType to_type);

// The type in which the medians compute: uint8, uint16, float32 or float64. It holds every value exactly.
ElementType median_type(ElementType type);

// The type of a result that can be fractional.
constexpr ElementType fractional_type(ElementType type) {
  return type == ElementType::float64 ? type : ElementType::float32;
}

}  // namespace pumice
