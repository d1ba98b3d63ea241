// The fields of a run, on their way into a file.
#include "solver/run/permeability/field_output.hpp"

#include <fmt/format.h>

#include "platform/errors.hpp"
#include "platform/threads.hpp"
#include "solver/output/vtk/field_store.hpp"
#include "solver/output/vtk/piece_set.hpp"
#include "solver/output/vtk/slab_fields.hpp"
#include "solver/post/field_files.hpp"

namespace pumice {
namespace {

std::vector<CellArray> arrays_in_si(const Case& input, const FlowField& flow, double voxel_size_m) {
  const double pressure_scale = input.pressure_gradient_pa_m * voxel_size_m;
  const double velocity_scale = pressure_scale * voxel_size_m / input.viscosity_pa_s;
  std::vector<CellArray> arrays;
  arrays.reserve(input.fields.size());
  for (const Field field : input.fields) {
    arrays.push_back(field == Field::velocity ? velocity_array(flow, velocity_scale)
                                              : pressure_array(flow, pressure_scale));
  }
  return arrays;
}

// Zeros, with value(cell, component) at the cells.
template <class T, class Value>
VoxelArray spread(const Cells& cells, const ArrayShape& shape, const Value& value) {
  VoxelArray dense(shape);
  dense.buffer().clear();
  parallel_for(cells.pieces().size(), 1024, [&, out = dense.values<T>()](std::size_t piece) {
    for_each_cell(cells.pieces()[piece], [&](CellIndex cell, const Int3& voxel) {
      T* const components = &out[voxel_index(voxel, shape.size) * shape.components];
      for (int k = 0; k < shape.components; ++k) components[k] = static_cast<T>(value(cell, k));
    });
  });
  return dense;
}

template <class Real>
constexpr ElementType kTypeOf = std::is_same_v<Real, float> ? ElementType::float32 : ElementType::float64;

// The cells are those of the mask's slab, in a box of their own.
FieldSet dense_fields(const PreparedSample& sample, const Cells& cells, std::span<const CellArray> arrays) {
  const Mask& mask = sample.pores.mask();
  const Int3& box = cells.box();
  const double edge = sample.placement.voxel_size_m;
  FieldSet fields{
      {.size = box, .spacing = {{edge, edge, edge}}, .origin = sample.placement.origin_m, .on_cells = true}};
  for (const CellArray& array : arrays) {
    const auto dense = [&]<class Real>(const Real* values) {
      return spread<Real>(cells, {box, kTypeOf<Real>, array.components, array.components == 3},
                          [&](CellIndex cell, int k) { return values[cell * array.stride + k] * array.scale; });
    };
    fields.arrays.push_back({array.name, std::visit(dense, array.values)});
  }
  fields.connected = spread<u8>(cells, {box, ElementType::uint8}, [](CellIndex, int) { return 1; });
  const std::span<u8> visible = fields.visible.emplace(ArrayShape{box, ElementType::uint8}).values<u8>();
  parallel_for(box[kZ], 1, [&](std::size_t plane) {
    for (Int3 voxel{0, 0, static_cast<int>(plane)}; voxel[kY] < box[kY]; ++voxel[kY]) {
      for (voxel[kX] = 0; voxel[kX] < box[kX]; ++voxel[kX])
        visible[voxel_index(voxel, box)] = mask.fluid({voxel[kX], voxel[kY], mask.slab().first + voxel[kZ]}) ? 1 : 0;
    }
  });
  return fields;
}

// A slab's values are smoothed with as many of the planes around it as can reach them.
VoxelArray smoothed(Backend& backend, VoxelArray values, const VoxelArray& connected, const Mask& mask,
                    const FieldSteps& steps, bool wraps) {
  const auto smooth = [&](VoxelArray array, const VoxelArray& fluid) {
    const Smoothing median{1, wraps ? Borders::periodic : Borders::edge};
    const Smoothing filter{steps.filter_passes, wraps ? Borders::periodic : Borders::zero};
    if (steps.median) array = median_over_space(backend, std::move(array), median, &fluid);
    if (filter.passes > 0) array = triangle_filter(backend, std::move(array), filter, &fluid);
    return array;
  };
  const int margin = steps.filter_passes + (steps.median ? 1 : 0);
  if (!mask.is_split() || margin == 0) return smooth(std::move(values), connected);
  const Slab& slab = mask.slab();
  const std::vector<int> planes = planes_around(slab, margin, mask.size()[kZ], wraps);
  const auto widened = [&](const VoxelArray& array) {
    ArrayShape shape = array.shape();
    shape.size[kZ] = 1;
    const std::size_t bytes = shape.bytes();
    shape.size[kZ] = static_cast<int>(planes.size());
    VoxelArray wide(shape);
    const auto own_plane = [&](int z) { return &array.values()[(z - slab.first) * bytes]; };
    fetch_planes(mask.size()[kZ], bytes, own_plane, planes, wide.values().data());
    return wide;
  };
  VoxelArray wide = widened(values);
  const VoxelArray fluid = widened(connected);
  if (planes.empty()) return values;
  return extended(backend, smooth(std::move(wide), fluid), values.shape().size,
                  {0, 0, wraps ? -margin : planes.front() - slab.first});
}

// Padding adds to a piece along each axis on which it reaches the end of the box.
void turn_and_pad(Backend& backend, FieldSet& fields, const FieldSteps& steps, const Mask& mask) {
  if (steps.order != kAxes) transpose(backend, fields, steps.order);
  fields.first = reordered(Int3{0, 0, mask.slab().first}, steps.order);
  if (!steps.pad) return;
  Int3 size = fields.grid.size;
  for (const Axis axis : kAxes) {
    if (fields.first[axis] + size[axis] == reordered(mask.size(), steps.order)[axis])
      size[axis] = (*steps.pad)[axis] - fields.first[axis];
  }
  extend(backend, fields, size);
}

void write_image(const FieldSet& fields, const std::filesystem::path& path) {
  PendingFile file(path);
  write_field_set(fields, path, file);
  file.commit();
}

void store_connected(FieldStore& store, const std::filesystem::path& stem, const FieldSet& fields) {
  HostArray<std::size_t> voxels;
  const std::span<const u8> connected = fields.connected.value().values<u8>();
  for (std::size_t voxel = 0; voxel < connected.size(); ++voxel) {
    if (connected[voxel] != 0) voxels.push_back(voxel);
  }
  std::vector<CellArray> arrays;
  for (const auto& [name, values] : fields.arrays) {
    const ArrayShape& shape = values.shape();
    arrays.push_back(
        {name, values.values<float>().data(), shape.components, static_cast<std::size_t>(shape.components)});
    if (shape.type == ElementType::float64) arrays.back().values = values.values<double>().data();
  }
  const VolumeInfo& grid = fields.grid;
  store.add(stem, grid.size, std::move(voxels), arrays, {grid.spacing.value()[kX], {grid.origin.value()}});
}

// Of a process's share of the largest dense array, which is the velocity.
std::size_t dense_bytes(const Case& input, const Int3& box) {
  const bool doubles = input.permeability.solver.precision == Precision::float64;
  return voxel_count(input.field_steps.pad.value_or(box)) / team::size() * 3 *
         (doubles ? sizeof(double) : sizeof(float));
}

}  // namespace

void check_field_output(const Case& input, const Int3& box) {
  const FieldSteps& steps = input.field_steps;
  if (input.fields.empty() || !steps.need_the_box()) return;
  const Int3 turned = reordered(box, steps.order);
  if (std::ranges::any_of(kAxes, [&](Axis axis) { return steps.pad.value_or(turned)[axis] < turned[axis]; })) {
    throw InputError(fmt::format("{} is smaller than the fields, which are {} voxels. Give at least that.",
                                 input.where("output.pad"), fmt::join(turned, " x ")));
  }
  // Three copies of the velocity while it is smoothed, and the pressure and the masks.
  require_host_memory("Processing the fields", dense_bytes(input, box) * 7 / 2);
}

Backend& FieldOutput::backend_with_room(std::size_t bytes) {
  if (bytes < backend_->free_bytes() / 2) return *backend_;
  if (!host_) host_ = open_backend(BackendKind::cpu);
  return *host_;
}

void FieldOutput::add_frame(const FlowField& flow) {
  const auto add = [&]<class Real>(const HostArray<CellFlow<Real>>& cells) {
    const std::span<const std::byte> frame = std::as_bytes(std::span(cells));
    if (frame.empty()) return;
    const int window = input_->field_steps.time_median.value();
    if (!frames_) {
      frames_.emplace(backend_with_room((window + 1) * frame.size()), kTypeOf<Real>, frame.size() / sizeof(Real),
                      window);
    }
    frames_->add(frame);
  };
  std::visit(add, flow);
}

std::filesystem::path FieldOutput::write(const std::filesystem::path& stem, const Cells& cells, const FlowField& flow) {
  std::optional<FlowField> median;
  if (frames_) {
    const auto read = [&]<class Cell>(const HostArray<Cell>& like) {
      HostArray<Cell> values(like.size());
      frames_->read_median(std::as_writable_bytes(std::span(values)));
      return FlowField(std::move(values));
    };
    median = std::visit(read, flow);
    frames_.reset();
  }
  const std::vector<CellArray> arrays = arrays_in_si(*input_, median ? *median : flow, sample_->facts.voxel_size_m);
  if (input_->field_steps.need_the_box()) return write_processed(stem, cells, arrays);
  return write_fields(stem, sample_->pores.mask(), cells, arrays, sample_->placement, input_->field_target);
}

std::filesystem::path FieldOutput::write_processed(const std::filesystem::path& stem, const Cells& cells,
                                                   std::span<const CellArray> arrays) {
  const FieldSteps& steps = input_->field_steps;
  const Mask& mask = sample_->pores.mask();
  FieldSet fields = [&] {
    if (!mask.is_split()) return dense_fields(*sample_, cells, arrays);
    const SlabFields slab(cells, arrays);
    return dense_fields(*sample_, slab.cells(), slab.arrays());
  }();
  Backend& backend = backend_with_room(2 * dense_bytes(*input_, cells.box()));
  for (auto& [name, values] : fields.arrays) {
    // Even in a periodic box the pressure falls from one face to the other.
    const bool wraps = input_->boundaries == Boundaries::periodic && values.shape().is_vector;
    values = smoothed(backend, std::move(values), fields.connected.value(), mask, steps, wraps).on_host();
  }
  const bool has_voxels = mask.slab().count() > 0;
  if (has_voxels) turn_and_pad(backend, fields, steps, mask);
  if (mask.is_split()) {
    PieceSet set(stem, FieldLayout::dense);
    if (has_voxels) write_image(fields, set.add(fields.first, fields.grid.size));
    const Placement turned{sample_->placement.voxel_size_m, {reordered(sample_->placement.origin_m, steps.order)}};
    return set.finish(steps.pad.value_or(reordered(mask.size(), steps.order)), turned, arrays);
  }
  const FieldTarget& target = input_->field_target;
  if (target.store != nullptr) store_connected(*target.store, stem, fields);
  if (!writes_files(target)) return stem;
  std::filesystem::path path = stem.string() + ".vti";
  write_image(fields, path);
  return path;
}

}  // namespace pumice
