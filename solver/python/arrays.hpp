// NumPy arrays in and out, without a copy.
#pragma once

#include <nanobind/ndarray.h>

#include "geometry/readers/array_view.hpp"
#include "solver/python/bindings.hpp"

namespace pumice::python {

// Keeps an array where it is. It is made and destroyed with the GIL, and may be read without.
class BorrowedArray {
 public:
  // Throws InputError unless it holds numbers and has three axes, or a fourth for components.
  explicit BorrowedArray(nb::handle array);

  [[nodiscard]] const ArrayView& view() const { return view_; }

 private:
  nb::object buffer_;
  ArrayView view_;
};

// An array in C order, which keeps `owner` until it goes.
nb::object to_numpy(const void* values, ElementType type, const std::vector<std::size_t>& shape,
                    std::shared_ptr<const void> owner);

// A case and the image that it may refer to.
struct HeldCase {
  std::unique_ptr<BorrowedArray> image;
  CaseSource source;
};

}  // namespace pumice::python
