// What each kind of geometry makes of itself on a lattice, before its cells are linked.
#pragma once

#include <functional>
#include <optional>

#include "geometry/regions/flow_geometry.hpp"

namespace pumice {

struct BoundaryPart {
  bool is_opening = false;
  std::uint16_t index = 0;

  static BoundaryPart wall(std::size_t index) { return {false, static_cast<std::uint16_t>(index)}; }
  static BoundaryPart opening(std::size_t index) { return {true, static_cast<std::uint16_t>(index)}; }
};

struct BoundaryHit {
  double distance;  // as a share of the link
  BoundaryPart part;
};

// Where the link from a fluid voxel along q first leaves the fluid, if it does. Threads call it at once.
using BoundaryQuery = std::function<std::optional<BoundaryHit>(const Int3& voxel, int q)>;

struct Voxelised {
  Placement placement;
  Mask mask;
  BoundaryQuery first_hit;
  std::vector<std::string> walls;    // the extensions' walls have the next index
  std::vector<double> extensions_m;  // for each of the region's openings
  Mesh surface;
  std::shared_ptr<const ThinWalls> thin_walls{};
  std::vector<Int3> patch_voxels{};  // for an image, one voxel of each found opening
};

inline constexpr double kDefaultExtensionCells = 8;

// The length that each opening asks for, or else the default.
std::vector<double> extensions_or(double default_m, const RegionOptions& options);

// The options have been checked against the geometry, and hold an image's own spacing.
Voxelised voxelise(const Lumen& lumen, const FlowGeometry& geometry, const RegionOptions& options);
Voxelised voxelise(const SegmentedImage& image, const FlowGeometry& geometry, const RegionOptions& options);
Voxelised voxelise(const PipeShape& pipe, const FlowGeometry& geometry, const RegionOptions& options);
Voxelised voxelise(const BoxShape& box, const FlowGeometry& geometry, const RegionOptions& options);
Voxelised voxelise(const BedShape& bed, const FlowGeometry& geometry, const RegionOptions& options);

}  // namespace pumice
