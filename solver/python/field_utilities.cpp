// The field utilities on NumPy arrays, without the GIL.
#include <fmt/format.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/string.h>

#include "solver/post/operations.hpp"
#include "solver/post/running_median.hpp"
#include "solver/python/arrays.hpp"
#include "solver/python/watch.hpp"

namespace pumice::python {
namespace {

// The kernels read past an array's end, so they work on a copy.
VoxelArray copy_of(const BorrowedArray& array, bool is_vector = false) {
  const std::unique_ptr<Volume> volume = open_array_view({.path = {}, .array = &array.view()});
  const VolumeInfo& info = volume->info();
  VoxelArray copy({info.size, info.type, info.components, is_vector && info.components == 3});
  volume->read_into(copy.values());
  return copy;
}

// Indexed [z][y][x][component].
template <class Work>
nb::object computed(const Device& device, const Work& work) {
  const auto result = [&] {
    const nb::gil_scoped_release released;
    return std::make_shared<VoxelArray>(work(*device.backend.get()).on_host());
  }();
  const ArrayShape& shape = result->shape();
  const std::array counts{shape.size[kZ], shape.size[kY], shape.size[kX], shape.components};
  return to_numpy(result->values().data(), shape.type, {counts.begin(), counts.end()}, result);
}

std::size_t place_among(const std::vector<std::string>& names, const char* keyword, const std::string& name) {
  const auto found = std::ranges::find(names, name);
  if (found != names.end()) return found - names.begin();
  throw InputError(fmt::format("{} is `{}`. It takes `{}`.", keyword, name, fmt::join(names, "`, `")));
}

template <auto kOperation>
nb::object smoothed(const Device& device, nb::handle array, int passes, const std::string& borders, nb::handle fluid) {
  if (passes < 1 || passes > kMaxPasses) {
    throw InputError(fmt::format("passes is {}. It takes a whole number from 1 to {}.", passes, kMaxPasses));
  }
  const Smoothing smoothing{passes, static_cast<Borders>(place_among(border_names(), "borders", borders))};
  const BorrowedArray values(array);
  const auto mask = fluid.is_none() ? nullptr : std::make_unique<BorrowedArray>(fluid);
  return computed(device, [&](Backend& backend) {
    const auto inside = mask ? std::make_unique<VoxelArray>(copy_of(*mask)) : nullptr;
    return kOperation(backend, copy_of(values), smoothing, inside.get());
  });
}

nb::object turned(const Device& device, nb::handle array, const std::string& order, bool is_vector) {
  const AxisOrder axes = axis_order(order_names()[place_among(order_names(), "order", order)]);
  const BorrowedArray values(array);
  return computed(device, [&](Backend& backend) { return transposed(backend, copy_of(values, is_vector), axes); });
}

nb::object in_box(const Device& device, nb::handle array, const Int3& size, const Int3& offset) {
  if (std::ranges::min(offset) < -kMaxBoxEdge || std::ranges::max(offset) > kMaxBoxEdge) {
    throw InputError(fmt::format("An offset must be from -{0} to {0}.", kMaxBoxEdge));
  }
  const BorrowedArray values(array);
  return computed(device, [&](Backend& backend) { return extended(backend, copy_of(values), size, offset); });
}

// The frames are of one shape and type.
nb::list medians_over_time(const Device& device, const nb::list& frames, int window) {
  nb::list medians;
  std::optional<RunningMedian> running;
  for (const nb::handle frame : frames) {
    const BorrowedArray values(frame);
    ArrayShape shape;
    {
      const nb::gil_scoped_release released;
      const VoxelArray copy = copy_of(values);
      shape = copy.shape();
      if (!running) running.emplace(*device.backend.get(), shape.type, shape.values(), window);
      running->add(copy.values());
    }
    Watch::check_signals();
    if (running->frames() < window) continue;
    medians.append(computed(device, [&](Backend&) {
      VoxelArray median({shape.size, running->result_type(), shape.components});
      running->read_median(median.values());
      return median;
    }));
  }
  return medians;
}

}  // namespace

void bind_field_utilities(nb::module_& module) {
  const nb::arg any;
  module.def("filter", smoothed<triangle_filter>, any, any, any, any, nb::arg().none());
  module.def("median", smoothed<median_over_space>, any, any, any, any, nb::arg().none());
  module.def("median_over_time", medians_over_time);
  module.def("transpose", turned);
  module.def("pad", in_box);
}

}  // namespace pumice::python
