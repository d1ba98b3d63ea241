// The field utilities on all arrays of a set.
#include "solver/post/field_set.hpp"

#include <fmt/format.h>

#include "platform/errors.hpp"
#include "platform/threads.hpp"

namespace pumice {
namespace {

// A new mask, from value(voxel).
template <class Value>
VoxelArray make_mask(const Int3& size, const Value& value) {
  VoxelArray mask({size, ElementType::uint8});
  parallel_for(voxel_count(size), 1 << 16,
               [value, out = mask.values<u8>()](std::size_t voxel) { out[voxel] = static_cast<u8>(value(voxel)); });
  return mask;
}

template <class Smooth>
void smooth(Backend& backend, FieldSet& fields, const Smoothing& smoothing, const Smooth& operation) {
  std::optional<VoxelArray> fluid;
  if (fields.visible) {
    const std::span<const u8> visible = fields.visible->values<u8>();
    const std::span<const u8> connected = fields.connected ? fields.connected->values<u8>() : visible;
    fluid = make_mask(fields.grid.size, [=](std::size_t voxel) { return std::min(visible[voxel], connected[voxel]); });
  }
  for (NamedArray& array : fields.arrays) {
    array.values = operation(backend, std::move(array.values), smoothing, fluid ? &*fluid : nullptr).on_host();
  }
}

template <class Move>
void move_voxels(FieldSet& fields, const Move& move) {
  for (NamedArray& array : fields.arrays) array.values = move(std::move(array.values)).on_host();
  for (std::optional<VoxelArray>* mask : {&fields.visible, &fields.connected}) {
    if (*mask) *mask = move(std::move(**mask)).on_host();
  }
}

std::string contents_of(const FieldSet& fields) {
  std::vector<std::string> parts;
  parts.reserve(fields.arrays.size());
  for (const NamedArray& array : fields.arrays) {
    parts.push_back(describe(array.values.shape()) + (fields.arrays.size() > 1 ? " in " + array.name : ""));
  }
  return fmt::format("{}{}", fmt::join(parts, " and "),
                     fields.connected ? ", from a flow"
                     : fields.visible ? ", partly hidden"
                                      : "");
}

}  // namespace

void triangle_filter(Backend& backend, FieldSet& fields, const Smoothing& smoothing) {
  smooth(backend, fields, smoothing,
         [](auto&&... all) { return triangle_filter(std::forward<decltype(all)>(all)...); });
}

void median_over_space(Backend& backend, FieldSet& fields, const Smoothing& smoothing) {
  smooth(backend, fields, smoothing,
         [](auto&&... all) { return median_over_space(std::forward<decltype(all)>(all)...); });
}

void transpose(Backend& backend, FieldSet& fields, const AxisOrder& order) {
  move_voxels(fields, [&](VoxelArray array) { return transposed(backend, std::move(array), order); });
  VolumeInfo& grid = fields.grid;
  grid.size = reordered(grid.size, order);
  if (grid.spacing) grid.spacing = reordered(*grid.spacing, order);
  if (grid.origin) grid.origin = reordered(*grid.origin, order);
}

void extend(Backend& backend, FieldSet& fields, const Int3& size, const Int3& offset) {
  move_voxels(fields, [&](VoxelArray array) { return extended(backend, std::move(array), size, offset); });
  VolumeInfo& grid = fields.grid;
  grid.size = size;
  if (!grid.origin) grid.origin = {0, 0, 0};
  for (const Axis axis : kAxes) (*grid.origin)[axis] -= offset[axis] * (grid.spacing ? (*grid.spacing)[axis] : 1);
}

void SeriesMedian::add(FieldSet frame) {
  if (frames_ == 0) {
    grid_ = frame.grid;
    contents_ = contents_of(frame);
    for (const NamedArray& array : frame.arrays) {
      const ArrayShape& shape = array.values.shape();
      medians_.push_back({array.name, shape, RunningMedian(*backend_, shape.type, shape.values(), window_)});
    }
    visible_ = std::move(frame.visible);
  } else if (contents_of(frame) != contents_) {
    throw InputError(fmt::format("{} holds {}, but {} holds {}. The frames of a median must be alike.", frame.grid.name,
                                 contents_of(frame), grid_.name, contents_));
  } else if (visible_ && !std::ranges::equal(visible_->values(), frame.visible->values())) {
    throw InputError(fmt::format("The solid of {} is not that of {}. The frames of a median must share one geometry.",
                                 frame.grid.name, grid_.name));
  }
  for (std::size_t i = 0; i < medians_.size(); ++i) medians_[i].running.add(frame.arrays[i].values.values());
  frames_ = std::min(frames_ + 1, window_);
  if (!frame.connected) return;
  connected_run_ = make_mask(grid_.size, [&, connected = frame.connected->values<u8>()](std::size_t voxel) {
    return connected[voxel] == 0 ? 0 : std::min(connected_run_ ? connected_run_->values<u8>()[voxel] + 1 : 1, window_);
  });
}

FieldSet SeriesMedian::median() {
  FieldSet result{grid_};
  for (auto& [name, shape, running] : medians_) {
    result.arrays.push_back({name, VoxelArray({shape.size, running.result_type(), shape.components, shape.is_vector})});
    running.read_median(result.arrays.back().values.values());
  }
  if (visible_)
    result.visible = make_mask(grid_.size, [all = visible_->values<u8>()](std::size_t i) { return all[i]; });
  if (connected_run_) {
    result.connected =
        make_mask(grid_.size, [this, run = connected_run_->values<u8>()](std::size_t i) { return run[i] == frames_; });
  }
  return result;
}

}  // namespace pumice
