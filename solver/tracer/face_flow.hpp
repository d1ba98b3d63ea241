// A steady flow as the tracer needs it: through the faces between cells, with nothing gained or lost in any cell.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "backends/backend.hpp"
#include "geometry/regions/flow_region.hpp"

namespace pumice {

// Lengths are in cells, and times in seconds.
struct FaceFlow {
  static constexpr int kFaces = 6;  // +x, -x, +y, -y, +z, -z

  struct Port {
    CellIndex cell;
    double inflow;
    double outflow;
  };
  struct Wall {
    CellIndex cell;
    float area;      // the true area that the face stands for
    float distance;  // from the cell's centre, along the axis
  };

  std::size_t cells = 0;  // this process's own
  double spacing_m = 0;
  Halo halo{};
  std::size_t row = halo.held();      // the length of a row, with the ghosts
  HostArray<CellIndex> neighbours{};  // a row for each face. A cell stands for a neighbour that it does not have.
  HostArray<float> flows{};           // a row for each of +x, +y and +z
  std::vector<Port> ports{};          // at most one for a cell
  std::vector<Wall> walls{};          // if they were asked for
  Labels parts{};                     // the cells that connect through faces
  double throughflow = 0;             // these two over all processes
  double volume = 0;                  // of the parts that fluid enters, or of all if there are no ports

  [[nodiscard]] CellIndex neighbour(std::size_t cell, int face) const { return neighbours[face * row + cell]; }

  [[nodiscard]] float outflow(std::size_t cell, int face) const {
    const CellIndex other = neighbour(cell, face);
    if (other == cell) return 0;
    return face % 2 == 0 ? flows[face / 2 * row + cell] : -flows[face / 2 * row + other];
  }

  // Brings the ghosts' flows up to date.
  void refresh() {
    for (const Axis axis : kAxes) halo.refresh(std::span(flows).subspan(axis * row, row));
  }

  [[nodiscard]] double volume_m3() const { return volume * std::pow(spacing_m, 3); }
  [[nodiscard]] double throughflow_m3_s() const { return throughflow * std::pow(spacing_m, 3); }
};

// In m/s. Threads call it at once.
using CellVelocity = std::function<Vector3(CellIndex)>;

struct SampleFlow {
  const Mask& mask;
  const FlowDomain& domain;
  Boundaries boundaries;
  Axis axis;
  double voxel_size_m;
  CellVelocity velocity;
};

// A sealed sample is entered at the low face across the axis and left at the high one. Its sides are no walls.
FaceFlow face_flow(Backend& backend, const SampleFlow& sample, bool with_walls);

// The flows are those of the region's openings, positive into it. The openings' extensions are cut off.
FaceFlow face_flow(Backend& backend, const FlowRegion& region, const CellVelocity& velocity,
                   std::span<const double> opening_flows_m3_s, bool with_walls);

}  // namespace pumice
