// An array in someone else's memory, read as an image where it lies.
#include "geometry/readers/array_view.hpp"

#include <fmt/format.h>

#include <cstring>
#include <limits>

#include "geometry/readers/flat_volume.hpp"
#include "platform/errors.hpp"

namespace pumice {
namespace {

class ViewedVolume final : public Volume {
 public:
  // The view's first index counts the slices.
  ViewedVolume(VolumeInfo info, const ArrayView& view) : Volume(std::move(info)), view_(view) {}

 private:
  template <class T>
  void copy_row(const std::byte* from, std::byte* to) const {
    const auto width = static_cast<std::ptrdiff_t>(view_.shape[2]);
    const auto components = static_cast<std::ptrdiff_t>(view_.components);
    const std::ptrdiff_t stride = view_.strides[2];
    constexpr std::ptrdiff_t kBytes = sizeof(T);
    if (stride == components * kBytes && (components == 1 || view_.component_stride == kBytes)) {
      std::memcpy(to, from, width * stride);
      return;
    }
    for (std::ptrdiff_t k = 0; k < components; ++k, from += view_.component_stride, to += kBytes) {
      for (std::ptrdiff_t i = 0; i < width; ++i) std::memcpy(to + i * components * kBytes, from + i * stride, kBytes);
    }
  }

  void read_slice(int index, std::span<std::byte> values) override {
    const auto rows = static_cast<std::ptrdiff_t>(view_.shape[1]);
    with_element_type(view_.type, [&]<class T>(T) {
      for (std::ptrdiff_t row = 0; row < rows; ++row) {
        copy_row<T>(view_.first + index * view_.strides[0] + row * view_.strides[1],
                    &values[row * (std::ssize(values) / rows)]);
      }
    });
    to_host_order(values, view_.type, view_.endian);
    if (view_.is_boolean) {
      for (std::byte& value : values) value = static_cast<std::byte>(value != std::byte{0});
    }
  }

  ArrayView view_;
};

int count_of(std::size_t count) {
  return static_cast<int>(std::min<std::size_t>(count, std::numeric_limits<int>::max()));
}

}  // namespace

std::unique_ptr<Volume> open_array_view(const ImageFile& file) {
  ArrayView view = *file.array;
  VolumeInfo info{
      .name = "the array", .format = "in memory", .type = view.type, .components = count_of(view.components)};
  const bool is_zyx = file.order != IndexOrder::xyz;
  for (const Axis axis : kAxes) info.size[axis] = count_of(view.shape[is_zyx ? 2 - axis : axis]);
  if (!file.member.empty() || file.size.value_or(info.size) != info.size ||
      file.type.value_or(info.type) != info.type) {
    throw InputError(fmt::format("the array holds {} voxels of {}. Leave out `member`, `size` and `type`.",
                                 fmt::join(info.size, " x "), element_name(info.type)));
  }
  // Rows are read along whichever end of the indices lies closer in memory.
  const bool is_reversed = view.shape[0] > 1 && std::abs(view.strides[0]) < std::abs(view.strides[2]);
  if (is_reversed) {
    std::ranges::reverse(view.shape);
    std::ranges::reverse(view.strides);
  }
  info.stored_order = is_zyx != is_reversed ? IndexOrder::zyx : IndexOrder::xyz;
  return std::make_unique<ViewedVolume>(std::move(info), view);
}

}  // namespace pumice
