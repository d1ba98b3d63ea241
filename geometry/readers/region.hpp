// The cropped part of a volume, as rows of one number a voxel.
#pragma once

#include "geometry/readers/image.hpp"

namespace pumice {

// Rows, slices and sizes are in the file's stored order.
class Region {
 public:
  class Slice {
   public:
    Slice(const std::byte* first, std::size_t row_bytes, std::size_t width)
        : first_(first), row_bytes_(row_bytes), width_(width) {}

    template <class T>
    [[nodiscard]] std::span<const T> row(int index) const {
      return {reinterpret_cast<const T*>(first_ + index * row_bytes_), width_};
    }

   private:
    const std::byte* first_;
    std::size_t row_bytes_;
    std::size_t width_;
  };

  // Throws InputError if the crop is empty or leaves the volume.
  Region(Volume& volume, const Crop& crop);

  [[nodiscard]] const Int3& size() const { return size_; }

  // Calls body(index, slice) on several threads. Grey that is stored as RGB arrives as grey; colour is an error.
  void for_each_slice(const std::function<void(int, const Slice&)>& body) const;

  // Throws InputError about a voxel of the region, naming its place in the whole image.
  [[noreturn]] void fail_at(const Int3& voxel, std::string_view cause_and_cure) const;

 private:
  template <class T>
  void to_grey(const Slice& colours, int index, std::span<std::byte> grey) const;

  Volume& volume_;
  Int3 first_{};
  Int3 size_{};
};

// Along x, y and z. Throws as a Region does.
Int3 cropped_size(Volume& volume, const Crop& crop);

// Some planes of a crop, counted from its first.
Crop slab_of_crop(Crop crop, const Slab& slab);

}  // namespace pumice
