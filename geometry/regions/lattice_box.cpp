// The box of voxels around a geometry, and whether it fits.
#include "geometry/regions/lattice_box.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "platform/errors.hpp"

namespace pumice {
namespace {

constexpr double kWholeTolerance = 1e-4;  // of a cell

bool all_whole(const std::vector<double>& lengths_m, double spacing_m) {
  return std::ranges::all_of(lengths_m, [&](double length_m) {
    const double cells = length_m / spacing_m;
    return cells > 0.5 && std::abs(cells - std::round(cells)) < kWholeTolerance;
  });
}

std::string format_large_bytes(double bytes) {
  return bytes < 1e12 ? format_bytes(static_cast<std::size_t>(bytes)) : fmt::format("{:.0f} TB", bytes / 1e12);
}

}  // namespace

std::string format_length(double length_m, int digits) {
  if (std::abs(length_m) >= 1) return fmt::format("{:.{}g} m", length_m, digits);
  if (std::abs(length_m) >= 1e-5) return fmt::format("{:.{}g} mm", length_m * 1e3, digits);
  return fmt::format("{:.{}g} um", length_m * 1e6, digits);
}

void include_point(Vector3& low, Vector3& high, const Vector3& point) {
  for (const Axis axis : kAxes) {
    low[axis] = std::min(low[axis], point[axis]);
    high[axis] = std::max(high[axis], point[axis]);
  }
}

LatticeBox lattice_box(const Vector3& low_m, const Vector3& high_m, double volume_m3, double area_m2,
                       const RegionOptions& options) {
  const double spacing_m = options.spacing_m;
  Vector3 first{};
  Vector3 size{};
  for (const Axis axis : kAxes) {
    first[axis] = std::floor(low_m[axis] / spacing_m + kWholeTolerance);
    size[axis] = std::max(1.0, std::ceil(high_m[axis] / spacing_m - kWholeTolerance) - first[axis]);
  }
  const double cells = volume_m3 / std::pow(spacing_m, 3);
  const double links = area_m2 / std::pow(spacing_m, 2) * options.directions / 3;
  const double voxels = size[kX] * size[kY] * size[kZ];
  const double lines = voxels / std::ranges::min(size) * options.directions / 2;
  // The mask and the bricks; the pieces and their graph; each link, its copy and its crossing; the index of the lines.
  // Processes share all but the crossings and the lines.
  const double share = 1.0 / team::place().size;
  const double bytes_each =
      share * (voxels * 3 / 8 + 4 * cells) + (1 + 2 * share) * sizeof(CutLink) * links + sizeof(std::size_t) * lines;
  const double bytes = bytes_each * team::place().local_size;
  const bool within_limits = std::ranges::max(size) <= kMaxBoxEdge && share * cells <= kMaxCells;
  if (within_limits && bytes <= static_cast<double>(available_host_bytes())) {
    return {{spacing_m, spacing_m * (first + Vector3{{0.5, 0.5, 0.5}})},
            {static_cast<int>(size[kX]), static_cast<int>(size[kY]), static_cast<int>(size[kZ])}};
  }
  const Vector3 extent_m = high_m - low_m;
  const std::string need = fmt::format(
      "The geometry measures {} x {} x {}. At a spacing of {} that is a box of {:.0f} x {:.0f} x {:.0f} voxels with "
      "about {:.3g} cells, which need {} of memory to set up and {} more to run.",
      format_length(extent_m[kX]), format_length(extent_m[kY]), format_length(extent_m[kZ]), format_length(spacing_m),
      size[kX], size[kY], size[kZ], cells, format_large_bytes(bytes),
      format_large_bytes(cells * options.directions * sizeof(float)));
  const char* const cure = "Check the unit, or choose a larger spacing.";
  if (within_limits) {
    throw ResourceError(
        fmt::format("{} This machine has {} free. {}", need, format_bytes(available_host_bytes()), cure));
  }
  throw InputError(fmt::format("{} The limits are {} voxels an edge and {:.2g} cells a process. {}", need, kMaxBoxEdge,
                               static_cast<double>(kMaxCells), cure));
}

void require_whole_cells(std::string_view what, const std::vector<double>& lengths_m, double spacing_m) {
  if (all_whole(lengths_m, spacing_m)) return;
  std::vector<std::string> cells(lengths_m.size());
  std::ranges::transform(lengths_m, cells.begin(), [&](double m) { return fmt::format("{:.9g}", m / spacing_m); });
  std::string cure = "Change its size to a multiple of the spacing.";
  const double shortest_m = std::ranges::min(lengths_m);
  for (int more = 0; more < 200; ++more) {
    const double finer_m = shortest_m / (std::ceil(shortest_m / spacing_m) + more);
    if (!all_whole(lengths_m, finer_m)) continue;
    cure = fmt::format("A spacing of {} fits.", format_length(finer_m, 10));
    break;
  }
  throw InputError(fmt::format("{} must be a whole number of cells, but at a spacing of {} it is {}. {}", what,
                               format_length(spacing_m, 10), fmt::join(cells, " x "), cure));
}

}  // namespace pumice
