// The field utilities on one array.
#include "solver/post/operations.hpp"

#include <fmt/format.h>

#include <cmath>
#include <limits>

#include "backends/field_task.hpp"
#include "platform/errors.hpp"
#include "platform/threads.hpp"

namespace pumice {
namespace {

VoxelArray run_stencil(Backend& backend, StencilKind kind, VoxelArray array, const Smoothing& smoothing) {
  const ArrayShape shape = array.shape();
  const StencilBox box{shape.size[kX] * shape.components, shape.components, shape.size[kY], shape.size[kZ],
                       static_cast<int>(smoothing.borders)};
  if (shape.values() / box.planes > std::numeric_limits<u32>::max()) {
    throw InputError(fmt::format("A slice of {} holds 2^32 values or more. Crop it first.", describe(shape)));
  }
  VoxelArray from = std::move(array).on(backend);
  VoxelArray to(backend, shape);
  for (int pass = 0; pass < smoothing.passes; ++pass) {
    backend.run_field_task({Stencil{kind, element_bytes(shape.type), box}}, from.buffer(), to.buffer());
    std::swap(from, to);
  }
  return from;
}

// Calls body(Real{}, i) for the index of each value outside the fluid.
template <class Body>
void for_each_solid(const ArrayShape& shape, const VoxelArray& fluid, const Body& body) {
  const auto visit = [&](auto real) {
    parallel_ranges(voxel_count(shape.size), 1 << 16, [&](std::size_t first, std::size_t last) {
      const std::span<const u8> is_fluid = fluid.values<u8>();
      const std::size_t components = shape.components;
      for (std::size_t voxel = first; voxel < last; ++voxel) {
        if (is_fluid[voxel] != 0) continue;
        for (std::size_t i = voxel * components; i < (voxel + 1) * components; ++i) body(real, i);
      }
    });
  };
  shape.type == ElementType::float64 ? visit(double{}) : visit(float{});
}

// The kernels know the solid by NaN.
VoxelArray run_on_fluid(Backend& backend, StencilKind kind, VoxelArray array, const Smoothing& smoothing,
                        const VoxelArray& fluid) {
  const ElementType type = fractional_type(array.shape().type);
  const VoxelArray original = std::move(array).as(type).on_host();
  const ArrayShape& shape = original.shape();
  if (fluid.shape() != ArrayShape{shape.size, ElementType::uint8}) {
    throw InputError(fmt::format("A mask of {} does not fit {}.", describe(fluid.shape()), describe(shape)));
  }
  VoxelArray marked(shape);
  marked.buffer().copy_from(original.buffer());
  for_each_solid(shape, fluid, [&]<class Real>(Real, std::size_t i) { marked.values<Real>().data()[i] = NAN; });
  VoxelArray result = run_stencil(backend, kind, std::move(marked), smoothing).on_host();
  for_each_solid(shape, fluid,
                 [&]<class Real>(Real, std::size_t i) { result.values<Real>()[i] = original.values<Real>()[i]; });
  return result;
}

VoxelArray rearranged(Backend& backend, VoxelArray array, const Int3& size, const FieldTask& task) {
  ArrayShape shape = array.shape();
  shape.size = size;
  const VoxelArray from = std::move(array).on(backend);
  VoxelArray to(backend, shape);
  backend.run_field_task(task, from.buffer(), to.buffer());
  return to;
}

}  // namespace

VoxelArray triangle_filter(Backend& backend, VoxelArray array, const Smoothing& smoothing, const VoxelArray* fluid) {
  if (fluid != nullptr) return run_on_fluid(backend, StencilKind::fluid_triangle, std::move(array), smoothing, *fluid);
  const ElementType type = fractional_type(array.shape().type);
  return run_stencil(backend, StencilKind::triangle, std::move(array).as(type), smoothing);
}

VoxelArray median_over_space(Backend& backend, VoxelArray array, const Smoothing& smoothing, const VoxelArray* fluid) {
  if (fluid != nullptr) return run_on_fluid(backend, StencilKind::fluid_median, std::move(array), smoothing, *fluid);
  const ElementType type = array.shape().type;
  return run_stencil(backend, StencilKind::median, std::move(array).as(median_type(type)), smoothing).as(type);
}

VoxelArray transposed(Backend& backend, VoxelArray array, const AxisOrder& order) {
  const ArrayShape shape = array.shape();
  const Transposition turn{shape.size, order, element_bytes(shape.type), shape.components, shape.is_vector};
  return rearranged(backend, std::move(array), turn.new_size(), {turn});
}

VoxelArray extended(Backend& backend, VoxelArray array, const Int3& size, const Int3& offset) {
  if (std::ranges::min(size) < 1 || std::ranges::max(size) > kMaxBoxEdge) {
    throw InputError(fmt::format("A size of {} is not possible: each edge must be from 1 to {}.",
                                 fmt::join(size, " x "), kMaxBoxEdge));
  }
  const ArrayShape shape = array.shape();
  const Extension extension{shape.size, size, offset, element_bytes(shape.type) * shape.components};
  return rearranged(backend, std::move(array), size, {extension});
}

}  // namespace pumice
