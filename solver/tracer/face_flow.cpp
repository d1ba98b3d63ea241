// From the velocities at the cells' centres to flows through faces, inlets and outlets.
#include "solver/tracer/face_flow.hpp"

#include <algorithm>
#include <numeric>
#include <set>

#include "geometry/adjacency.hpp"
#include "geometry/surface.hpp"
#include "platform/threads.hpp"
#include "solver/tracer/projection.hpp"

namespace pumice {
namespace {

constexpr std::size_t kPiecesPerTask = 256;
// With the working arrays of the projection, and of the steps after it.
constexpr std::size_t kHostBytesPerCell = 90;
constexpr std::size_t kDeviceBytesPerCell = 70;

// A face of a cell that leads to no other.
struct EndFace {
  enum class Kind : std::uint8_t { inert, wall, opening };
  Kind kind = Kind::inert;
  std::size_t opening = 0;
  float distance = 0.5;
};

struct Layout {
  const Mask& mask;
  const FlowDomain& domain;
  Periodic periodic;
  double spacing_m;
  const CellVelocity& velocity;
  std::vector<double> opening_flows_m3_s;
  // `beyond` is a cell that is cut off, or kNoCell.
  std::function<EndFace(CellIndex cell, const Int3& voxel, int face, CellIndex beyond)> end_at;
  std::function<bool(CellIndex)> is_cut_off = [](CellIndex) { return false; };
};

struct OpenFace {
  CellIndex cell;
  std::size_t opening;
  double flow;  // the way that the opening's flow goes
};

// Those that the walls of this process's cells depend on.
std::vector<int> planes_near(const Cells& cells) {
  std::set<int> layers;
  for (const Piece& piece : cells.pieces()) layers.insert(piece.origin[kZ]);
  std::set<int> planes;
  for (const int z : layers) {
    for (const int plane : planes_around({z, z + kBrickEdge}, kWallAreaReach + 1, cells.box()[kZ], true))
      planes.insert(plane);
  }
  return {planes.begin(), planes.end()};
}

float wall_area_of(const Layout& layout, const Mask& mask, const Int3& voxel, int face) {
  const auto axis = static_cast<Axis>(face / 2);
  const Int3 before = face % 2 == 0 ? voxel : periodic_neighbour(voxel, face + 1, layout.mask.size(), layout.periodic);
  const Boundaries boundaries =
      layout.periodic == Periodic{true, true, true} ? Boundaries::periodic : Boundaries::sealed;
  return before[axis] < 0 ? 1 : static_cast<float>(wall_face_area(mask, boundaries, before, axis));
}

// Fills in the neighbours, a first guess of the flows, and the walls.
std::vector<OpenFace> connect_faces(const Layout& layout, bool with_walls, FaceFlow& flow) {
  const Cells& cells = layout.domain.cells;
  const MaskPlanes mask(layout.mask, with_walls && layout.mask.is_split() ? planes_near(cells) : std::vector<int>{});
  std::vector<Vector3> of_ghosts(flow.halo.ghosts());
  flow.halo.fetch(layout.velocity, std::span(of_ghosts));
  const auto velocity_at = [&](CellIndex cell) {
    return cell < flow.cells ? layout.velocity(cell) : of_ghosts[cell - flow.cells];
  };
  const std::size_t tasks = cells.held_pieces().size() / kPiecesPerTask + 1;
  std::vector<std::vector<OpenFace>> open(tasks);
  std::vector<std::vector<FaceFlow::Wall>> walls(tasks);
  parallel_for(cells.held_pieces().size(), kPiecesPerTask, [&](std::size_t p) {
    for_each_cell(cells.held_pieces()[p], [&](CellIndex cell, const Int3& voxel) {
      const Vector3 velocity = velocity_at(cell);
      const bool cut_off = layout.is_cut_off(cell);
      for (int face = 0; face < FaceFlow::kFaces; ++face) {
        const int axis = face / 2;
        const CellIndex other = is_linked(cells, voxel, face + 1, layout.periodic)
                                    ? cells.cell_at(periodic_neighbour(voxel, face + 1, cells.box(), layout.periodic))
                                    : kNoCell;
        const bool joined = !cut_off && other != kNoCell && !layout.is_cut_off(other);
        flow.neighbours[face * flow.row + cell] = joined ? other : cell;
        if (face % 2 == 0) {
          const double mean = joined && other != cell ? (velocity[axis] + velocity_at(other)[axis]) / 2 : 0;
          flow.flows[axis * flow.row + cell] = static_cast<float>(mean / layout.spacing_m);
        }
        if (joined || cut_off || cell >= flow.cells) continue;
        const EndFace end = layout.end_at(cell, voxel, face, other);
        if (end.kind == EndFace::Kind::wall && with_walls) {
          walls[p / kPiecesPerTask].push_back({cell, wall_area_of(layout, *mask, voxel, face), end.distance});
        } else if (end.kind == EndFace::Kind::opening) {
          const bool along_axis = (face % 2 == 0) != (layout.opening_flows_m3_s[end.opening] > 0);
          const double speed = along_axis ? velocity[axis] : -velocity[axis];
          if (speed > 0) open[p / kPiecesPerTask].push_back({cell, end.opening, speed});
        }
      }
    });
  });
  flow.refresh();
  std::vector<OpenFace> all;
  for (const auto& list : open) all.insert(all.end(), list.begin(), list.end());
  for (const auto& list : walls) flow.walls.insert(flow.walls.end(), list.begin(), list.end());
  return all;
}

Labels connected_parts(const FaceFlow& flow) {
  DisjointSets sets(flow.row);
  parallel_for(flow.cells, 16384, [&](std::size_t cell) {
    for (const Axis axis : kAxes) sets.join(static_cast<CellIndex>(cell), flow.neighbour(cell, 2 * axis));
  });
  return joined_across_parts(std::move(sets).labels(), flow.halo);
}

// Each opening gets its own flow, and then each part's outlets get what enters it.
void add_ports(const Layout& layout, std::span<const OpenFace> faces, FaceFlow& flow) {
  std::vector<double> totals(layout.opening_flows_m3_s.size());
  for (const OpenFace& face : faces) totals[face.opening] += face.flow;
  team::combine(totals, team::Combine::sum);
  std::vector<double> entering(flow.parts.count);
  std::vector<double> leaving(flow.parts.count);
  for (const auto& [cell, opening, speed] : faces) {
    if (flow.ports.empty() || flow.ports.back().cell != cell) flow.ports.push_back({cell, 0, 0});
    const double inflow = speed / totals[opening] * layout.opening_flows_m3_s[opening] / std::pow(flow.spacing_m, 3);
    (inflow > 0 ? flow.ports.back().inflow : flow.ports.back().outflow) += std::abs(inflow);
    (inflow > 0 ? entering : leaving)[flow.parts.of_node[cell]] += std::abs(inflow);
  }
  for (auto* by_part : {&entering, &leaving}) team::combine(*by_part, team::Combine::sum);
  const auto is_crossed = [&](std::uint32_t part) { return entering[part] > 0 && leaving[part] > 0; };
  std::erase_if(flow.ports, [&](const FaceFlow::Port& port) { return !is_crossed(flow.parts.of_node[port.cell]); });
  for (FaceFlow::Port& port : flow.ports) {
    port.outflow *= entering[flow.parts.of_node[port.cell]] / leaving[flow.parts.of_node[port.cell]];
    flow.throughflow += port.inflow;
  }
  flow.throughflow = team::sum(flow.throughflow);
  const std::span own = std::span(flow.parts.of_node).first(flow.cells);
  flow.volume =
      team::sum(static_cast<double>(flow.throughflow == 0 ? flow.cells : std::ranges::count_if(own, is_crossed)));
}

// Faces miss some of the flow that passes the corners of a staircase. Ports make up for it, where there are any.
void restore_mean_velocity(const Layout& layout, FaceFlow& flow) {
  Vector3 of_cells{};
  Vector3 of_faces{};
  for (CellIndex cell = 0; cell < flow.cells; ++cell) {
    of_cells += 1 / layout.spacing_m * layout.velocity(cell);
    for (const Axis axis : kAxes) of_faces[axis] += flow.flows[axis * flow.row + cell];
  }
  of_cells = team::sum(of_cells);
  of_faces = team::sum(of_faces);
  for (const Axis axis : kAxes) {
    if (!layout.periodic[axis] || layout.mask.size()[axis] == 1) of_cells[axis] = 0;
  }
  if (dot(of_faces, of_cells) <= 0) return;
  const double factor = dot(of_cells, of_cells) / dot(of_faces, of_cells);
  for (float& value : flow.flows) value = static_cast<float>(value * factor);
}

FaceFlow build(Backend& backend, const Layout& layout, bool with_walls) {
  FaceFlow flow{layout.domain.cells.count(), layout.spacing_m, layout.domain.cells.cell_halo()};
  const std::size_t device_bytes = kDeviceBytesPerCell * flow.cells;
  require_memory("The tracer", device_bytes, backend.device().name, backend.free_bytes());
  require_host_memory("The tracer", kHostBytesPerCell * flow.cells + (backend.device().is_gpu ? 0 : device_bytes));
  flow.neighbours.resize(FaceFlow::kFaces * flow.row);
  flow.flows.resize(kAxes.size() * flow.row);
  const std::vector<OpenFace> open = connect_faces(layout, with_walls, flow);
  flow.parts = connected_parts(flow);
  add_ports(layout, open, flow);
  remove_divergence(backend, layout.domain, layout.periodic, flow);
  if (flow.throughflow == 0) restore_mean_velocity(layout, flow);
  return flow;
}

// For each cell, 1 + the opening in whose extension it lies, or 0.
std::vector<std::uint16_t> extensions_of(const FlowRegion& region) {
  const Cells& cells = region.cells();
  std::vector<std::uint16_t> extension(cells.held_count());
  // Returns whether it has marked any.
  const auto flood = [&](const Int3& start, std::uint16_t opening) {
    const Opening& section = region.openings[opening].section;
    bool has_marked = false;
    const auto marks = [&](const Int3& voxel) {
      const CellIndex cell = cells.cell_at(voxel);
      const double beyond = dot(region.placement.position_m(to_vector(voxel)) - section.centre_m, section.normal);
      if (cell >= cells.count() || beyond <= 0 || extension[cell] != 0) return false;
      extension[cell] = opening + 1;
      return has_marked = true;
    };
    if (!marks(start) && cells.cell_at(start) < cells.count()) return false;
    for (std::vector<Int3> pending{start}; !pending.empty();) {
      const Int3 voxel = pending.back();
      pending.pop_back();
      for (int q = 1; q <= FaceFlow::kFaces; ++q) {
        if (is_linked(cells, voxel, q, {}) && marks(neighbour_of(voxel, q))) pending.push_back(neighbour_of(voxel, q));
      }
    }
    return has_marked;
  };
  for (const CutLink& link : region.links) {
    if (link.is_opening && region.openings[link.part].extension_m > 0) flood(cells.voxel_at(link.cell), link.part);
  }
  const Halo halo = cells.cell_halo();
  for (bool has_grown = true; team::any(std::exchange(has_grown, false));) {
    halo.refresh(extension);
    for (auto ghost = static_cast<CellIndex>(halo.own); ghost < extension.size(); ++ghost) {
      if (extension[ghost] != 0) has_grown |= flood(cells.voxel_at(ghost), extension[ghost] - 1);
    }
  }
  return extension;
}

}  // namespace

FaceFlow face_flow(Backend& backend, const SampleFlow& sample, bool with_walls) {
  const bool wraps = sample.boundaries == Boundaries::periodic;
  const Int3& box = sample.mask.size();
  double flow_m3_s = 0;
  for (CellIndex cell = 0; cell < sample.domain.cells.count(); ++cell) flow_m3_s += sample.velocity(cell)[sample.axis];
  flow_m3_s = team::sum(flow_m3_s) * (sample.voxel_size_m * sample.voxel_size_m / box[sample.axis]);
  const auto end_at = [&](CellIndex, const Int3& voxel, int face, CellIndex) -> EndFace {
    const int next = neighbour_of(voxel, face + 1)[face / 2];
    if (wraps || (next >= 0 && next < box[face / 2])) return {EndFace::Kind::wall};
    return face / 2 == sample.axis ? EndFace{EndFace::Kind::opening, next < 0 ? 0U : 1U} : EndFace{};
  };
  return build(backend,
               {sample.mask,
                sample.domain,
                {wraps, wraps, wraps},
                sample.voxel_size_m,
                sample.velocity,
                {flow_m3_s, -flow_m3_s},
                end_at},
               with_walls);
}

FaceFlow face_flow(Backend& backend, const FlowRegion& region, const CellVelocity& velocity,
                   std::span<const double> opening_flows_m3_s, bool with_walls) {
  const std::vector<std::uint16_t> extension = extensions_of(region);
  const auto end_at = [&](CellIndex cell, const Int3&, int face, CellIndex beyond) -> EndFace {
    if (beyond != kNoCell) return {EndFace::Kind::opening, extension[beyond] - 1U};
    for (const CutLink& link : std::ranges::equal_range(region.links, cell, {}, &CutLink::cell)) {
      if (link.direction != face + 1) continue;
      return {link.is_opening ? EndFace::Kind::opening : EndFace::Kind::wall, link.part, link.distance};
    }
    return {};
  };
  return build(backend,
               {region.mask,
                region.domain,
                region.periodic,
                region.placement.voxel_size_m,
                velocity,
                {opening_flows_m3_s.begin(), opening_flows_m3_s.end()},
                end_at,
                [&](CellIndex cell) { return extension[cell] != 0; }},
               with_walls);
}

}  // namespace pumice
