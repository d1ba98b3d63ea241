// Where a fluid may flow, before there is a lattice, and the step from there to cells and links.
#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "geometry/regions/bed.hpp"
#include "geometry/regions/flow_region.hpp"
#include "geometry/surfaces/lumen.hpp"

namespace pumice {

struct BoxFace {
  Axis axis;
  int side;  // 0 for the low face, 1 for the high one

  [[nodiscard]] std::string name() const { return std::string(axis_name(axis)) + (side == 0 ? '-' : '+'); }
  bool operator==(const BoxFace&) const = default;
};

// Its axis starts at the origin. Its wall is "pipe", and its openings are its start and then its end.
struct PipeShape {
  double diameter_m;
  double length_m;
  Vector3 direction{{1, 0, 0}};  // of any length
  bool periodic = false;         // it must then lie along an axis, and has no openings
};

// A sphere, or an endless cylinder. Its wall is "sphere" or "cylinder".
struct RoundBody {
  Vector3 centre_m;
  double diameter_m;
  std::optional<Axis> cylinder_axis{};
};

// It reaches from the origin to `size_m`. Each face that is not periodic is a found opening, in the order x-, x+, y-
// and so on. A link through an edge belongs to a wall rather than an opening, and then to x, z and y in that order.
struct BoxShape {
  Vector3 size_m;
  Periodic periodic{};
  std::vector<RoundBody> bodies{};  // they repeat along the periodic axes
};

// Each patch of fluid on a face that is not periodic is a found opening, the largest first. The wall is "surface".
struct SegmentedImage {
  Mask fluid;
  Placement placement;
  Periodic periodic{};
};

struct FoundOpening {
  Opening section;
  std::optional<BoxFace> face{};  // of a box or an image; a pipe along an axis has them too
};

struct FlowGeometry {
  std::variant<Lumen, SegmentedImage, PipeShape, BoxShape, BedShape> source;
  std::vector<FoundOpening> openings{};
  // Every name that a wall can have. The region leaves out the faces that are wholly open, so look walls up by name.
  std::vector<std::string> walls{};
  Vector3 low_m{};  // the corners of the bounding box, without extensions
  Vector3 high_m{};
  Periodic periodic{};
  double volume_m3 = 0;  // of the fluid, though a box's bodies count too
  std::vector<std::string> notes{};
};

// These are quick, and throw InputError.
FlowGeometry flow_geometry(Lumen lumen);
FlowGeometry flow_geometry(SegmentedImage image);
FlowGeometry flow_geometry(const PipeShape& pipe);
FlowGeometry flow_geometry(const BoxShape& box);
// Its walls are "particles" and "tube". A tube's openings are its start and then its end, with no extensions.
FlowGeometry flow_geometry(BedShape bed);

struct OpeningChoice {
  std::string name;                // for messages
  std::vector<std::size_t> found;  // indices of found openings: one, or several on one face
  // By default none for a box or an image, and else 8 cells, or fewer if something is in the way.
  std::optional<double> extension_m{};
};

struct RegionOptions {
  double spacing_m = 0;  // an image keeps its own
  int directions = kD3Q19;
  Ordering ordering = Ordering::morton;
  std::vector<OpeningChoice> openings{};  // the region's, in order; other found openings become wall
};

// The region's notes begin with the geometry's. Throws InputError, or ResourceError before it takes the memory.
FlowRegion discretise(const FlowGeometry& geometry, const RegionOptions& options);

}  // namespace pumice
