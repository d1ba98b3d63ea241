// The part of a bed that its figures refer to.
#include "solver/studies/packed_span.hpp"

#include <numeric>

namespace pumice {
namespace {

// In particle diameters. The packing is looser at its ends, so they are left out of a bed that is long enough.
constexpr double kEndDiameters = 1;
constexpr double kLongDiameters = 5;

}  // namespace

template <class Value>
std::vector<double> PackedSpan::ring_means(const Value& value_of_cell) const {
  std::vector<double> means(ring_voxels_.size());
  for (const Piece& piece : region_->cells().pieces()) {
    for_each_cell(piece, [&](CellIndex cell, const Int3& voxel) {
      if (voxel[axis_] >= layers_[0] && voxel[axis_] < layers_[1]) means.at(ring_of(voxel)) += value_of_cell(cell);
    });
  }
  team::combine(means, team::Combine::sum);
  for (std::size_t ring = 0; ring < means.size(); ++ring) means[ring] /= ring_voxels_[ring];
  return means;
}

PackedSpan::PackedSpan(const FlowRegion& region, const BedShape& bed, Axis axis)
    : region_(&region),
      axis_(axis),
      diameter_m_(bed.sauter_diameter_m),
      layers_{0, region.mask.size()[axis]},
      porosity_(static_cast<double>(region.cells().total_count()) /
                static_cast<double>(voxel_count(region.mask.size()))) {
  if (!bed.tube) return;
  const double spacing_m = region.placement.voxel_size_m;
  const auto [start_m, end_m] = bed.tube->packed_m;
  is_short_ = end_m - start_m < kLongDiameters * diameter_m_;
  const double margin_m = is_short_ ? 0 : kEndDiameters * diameter_m_;
  const auto layer_at = [&](double m) { return static_cast<int>(std::lround((m - bed.box_m[0][axis]) / spacing_m)); };
  layers_ = {layer_at(start_m + margin_m), layer_at(end_m - margin_m)};
  radius_cells_ = bed.tube->diameter_m / 2 / spacing_m;
  ring_voxels_.resize(static_cast<std::size_t>(radius_cells_));
  const Int3& box = region.mask.size();
  const int u = (axis + 1) % 3;
  const int v = (axis + 2) % 3;
  for (Int3 voxel{}; voxel[v] < box[v]; ++voxel[v]) {
    for (voxel[u] = 0; voxel[u] < box[u]; ++voxel[u]) {
      if (ring_of(voxel) < ring_voxels_.size()) ring_voxels_[ring_of(voxel)] += layers_[1] - layers_[0];
    }
  }
  const std::vector<double> porosities = ring_porosities();
  porosity_ = std::inner_product(porosities.begin(), porosities.end(), ring_voxels_.begin(), 0.0) /
              std::accumulate(ring_voxels_.begin(), ring_voxels_.end(), 0.0);
}

std::size_t PackedSpan::ring_of(const Int3& voxel) const {
  Vector3 offset = to_vector(voxel) + Vector3{{0.5, 0.5, 0.5}} - 0.5 * to_vector(region_->mask.size());
  offset[axis_] = 0;
  return static_cast<std::size_t>(length(offset) / radius_cells_ * static_cast<double>(ring_voxels_.size()));
}

std::array<double, 2> PackedSpan::ends_m() const {
  const auto face_m = [&](int layer) {
    return region_->placement.origin_m[axis_] + (layer - 0.5) * region_->placement.voxel_size_m;
  };
  return {face_m(layers_[0]), face_m(layers_[1])};
}

// The slope of a line that is fitted to the mean pressures of the layers. For a short bed it is the difference between
// its two ends, over its length.
HostArray<float> PackedSpan::gradient_weights() const {
  const Cells& cells = region_->cells();
  std::vector<double> of_layer(cells.box()[axis_]);
  const auto [first, end] = layers_;
  const double count = end - first;
  if (is_short_) {
    for (const int side : {-1, 0}) {
      of_layer.at(first + side) += 0.5 / count;
      of_layer.at(end + side) -= 0.5 / count;
    }
  } else {
    for (int layer = first; layer < end; ++layer) {
      of_layer[layer] = 6 * (first + end - 1 - 2 * layer) / (count * (count * count - 1));
    }
  }
  std::vector<double> cells_in_layer(of_layer.size());
  for (const Piece& piece : cells.pieces()) {
    for_each_cell(piece, [&](CellIndex, const Int3& voxel) { ++cells_in_layer[voxel[axis_]]; });
  }
  team::combine(cells_in_layer, team::Combine::sum);
  HostArray<float> weights(cells.count());
  for (const Piece& piece : cells.pieces()) {
    for_each_cell(piece, [&](CellIndex cell, const Int3& voxel) {
      weights[cell] = static_cast<float>(of_layer[voxel[axis_]] / cells_in_layer[voxel[axis_]]);
    });
  }
  return weights;
}

std::vector<double> PackedSpan::ring_radii_m() const {
  std::vector<double> radii(ring_voxels_.size());
  const double width_m = radius_cells_ * region_->placement.voxel_size_m / static_cast<double>(radii.size());
  for (std::size_t ring = 0; ring < radii.size(); ++ring) radii[ring] = (static_cast<double>(ring) + 0.5) * width_m;
  return radii;
}

std::vector<double> PackedSpan::ring_porosities() const {
  return ring_means([](CellIndex) { return 1.0; });
}

std::vector<double> PackedSpan::ring_velocities_m_s(std::span<const FlowCell> cells) const {
  return ring_means([&](CellIndex cell) { return cells[cell].velocity_m_s[axis_]; });
}

}  // namespace pumice
