// NumPy arrays in and out, without a copy.
#include "solver/python/arrays.hpp"

#include <fmt/core.h>
#include <nanobind/stl/string.h>

namespace pumice::python {

BorrowedArray::BorrowedArray(nb::handle array) {
  const nb::object dtype = array.attr("dtype");
  const auto name = nb::cast<std::string>(dtype.attr("name"));
  view_.is_boolean = name == "bool";
  const auto* type = std::ranges::find(kElementTypeNames, view_.is_boolean ? "uint8" : name);
  if (type == kElementTypeNames.end()) {
    throw InputError(fmt::format("The array holds {}. Convert it to bool, integers, float32 or float64.", name));
  }
  view_.type = static_cast<ElementType>(type - kElementTypeNames.begin());
  view_.endian = nb::cast<std::string>(dtype.attr("str")).starts_with('>') ? Endian::big : Endian::little;

  buffer_ = nb::steal(PyMemoryView_FromObject(array.ptr()));
  if (!buffer_.is_valid()) throw nb::python_error();
  const Py_buffer& buffer = *PyMemoryView_GET_BUFFER(buffer_.ptr());
  if (buffer.ndim != 3 && buffer.ndim != 4) {
    throw InputError(
        fmt::format("The array has {} axes, and needs three. For one slice, give array[None].", buffer.ndim));
  }
  view_.first = static_cast<const std::byte*>(buffer.buf);
  std::copy_n(buffer.shape, 3, view_.shape.begin());
  std::copy_n(buffer.strides, 3, view_.strides.begin());
  if (buffer.ndim == 4) {
    view_.components = buffer.shape[3];
    view_.component_stride = buffer.strides[3];
  }
}

nb::object to_numpy(const void* values, ElementType type, const std::vector<std::size_t>& shape,
                    std::shared_ptr<const void> owner) {
  using Owner = std::shared_ptr<const void>;
  const nb::capsule capsule(new Owner(std::move(owner)), [](void* held) noexcept { delete static_cast<Owner*>(held); });
  const nb::dlpack::dtype dtype = with_element_type(type, []<class T>(T) { return nb::dtype<T>(); });
  return nb::ndarray<nb::numpy>(const_cast<void*>(values), shape.size(), shape.data(), capsule, nullptr, dtype).cast();
}

}  // namespace pumice::python
