// Slices of a geometry and of its flow, as pictures. Their cost depends on their pixels, and not on the box.
#pragma once

#include <functional>

#include "geometry/cells.hpp"
#include "geometry/grey_phase.hpp"
#include "solver/flow/measures.hpp"
#include "solver/output/report/picture.hpp"

namespace pumice {

struct Scene {
  const Mask* mask;
  double voxel_size_m;
  bool is_image = false;  // its rows run down, as in an image viewer; otherwise they rise, as on a graph
  std::span<const GreyPhase> grey{};
  // A winding vessel misses any one slice. With its cells here, each pixel shows the fastest of those behind it.
  const Cells* seen_through = nullptr;
};

// Through the middle, across each axis along which the box is not a mere sliver.
std::vector<Picture> geometry_pictures(const Scene& scene);

struct SpeedAndPressure {
  double speed_m_s;
  double pressure_pa;
};

using FlowAtCell = std::function<SpeedAndPressure(CellIndex)>;

// The view holds on to the cells.
FlowAtCell flow_in(std::span<const FlowCell> cells);

// The speed and the pressure in the widest middle slice, or the widest that runs along an axis.
std::array<Picture, 2> flow_pictures(const Scene& scene, const Cells& cells, const FlowAtCell& flow,
                                     std::optional<Axis> along, const std::string& title_ending);

}  // namespace pumice
