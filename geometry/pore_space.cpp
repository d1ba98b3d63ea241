// Connectivity: the clusters of pores, and which of them cross the box.
#include "geometry/pore_space.hpp"

#include <algorithm>
#include <limits>

#include "geometry/adjacency.hpp"
#include "geometry/face_links.hpp"
#include "platform/sorting.hpp"

namespace pumice {
namespace {

constexpr std::uint32_t kUnseen = std::numeric_limits<std::uint32_t>::max();

// Pores that reach neither a face nor another process carry no flow. They may be countless, so they share one label.
Labels clusters_of(const Cells& cells) {
  Labels clusters = connected_pieces(cells);
  if (team::size() == 1) return clusters;
  std::vector<bool> reaches_out(clusters.count);
  for (const PieceIndex p : cells.piece_halo().sent) reaches_out[clusters.of_node[p]] = true;
  for (PieceIndex p = 0; const Piece& piece : cells.held_pieces()) {
    if (cells.is_ghost(p) || face_voxels(cells.box(), piece) != 0) reaches_out[clusters.of_node[p]] = true;
    ++p;
  }
  std::vector<std::uint32_t> fewer(clusters.count);
  std::optional<std::uint32_t> enclosed;
  for (std::uint32_t cluster = 0, next = 0; cluster < clusters.count; ++cluster) {
    if (!reaches_out[cluster] && !enclosed) enclosed = next++;
    fewer[cluster] = reaches_out[cluster] ? next++ : enclosed.value();
  }
  for (std::uint32_t& cluster : clusters.of_node) cluster = fewer[cluster];
  return joined_across_parts(std::move(clusters), cells.piece_halo());
}

// For each cluster, a bit for each axis on which it touches both faces.
std::vector<std::uint8_t> spanned_axes(const Cells& cells, const Labels& clusters) {
  std::vector<std::uint8_t> touched(clusters.count);  // the low faces in bits 0 to 2, the high ones in 3 to 5
  for (std::size_t p = 0; p < cells.pieces().size(); ++p) {
    const Piece& piece = cells.pieces()[p];
    for (const Axis axis : kAxes) {
      for (const int side : {0, 1}) {
        if (voxels_on_face(cells.box(), piece, axis, side) != 0) touched[clusters.of_node[p]] |= 1 << (axis + 3 * side);
      }
    }
  }
  team::combine(touched, team::Combine::bitwise_or);
  for (std::uint8_t& faces : touched) faces &= faces >> 3;
  return touched;
}

// A step from a cluster of the open box into one in the next copy of the box.
struct Crossing {
  std::uint32_t from;
  std::uint32_t to;
  int direction;
  auto operator<=>(const Crossing&) const = default;
};

std::vector<Crossing> face_crossings(const Cells& cells, const Labels& clusters) {
  std::vector<Crossing> crossings;
  for (const IrregularLink& link : periodic_links(cells)) {
    if (is_diagonal(link.ends[0].direction)) continue;
    const std::uint32_t a = clusters.of_node[link.ends[0].piece];
    const std::uint32_t b = clusters.of_node[link.ends[1].piece];
    crossings.push_back({a, b, link.ends[0].direction});
    crossings.push_back({b, a, link.ends[1].direction});
  }
  sort_without_repeats(crossings);
  crossings = team::joined(crossings);
  std::ranges::sort(crossings);
  return crossings;
}

// Merges the clusters that meet across the faces. For each merged cluster, returns a bit for each axis on which it
// reaches another copy of itself: touching both faces is not enough to carry flow.
std::vector<std::uint8_t> wrap_clusters(const Cells& cells, Labels& clusters) {
  const std::vector<Crossing> crossings = face_crossings(cells, clusters);
  std::vector<std::uint32_t> merged(clusters.count, kUnseen);
  std::vector<Int3> copy(clusters.count);  // which copy of the box the walk found each cluster in
  std::vector<std::uint8_t> wound;
  std::vector<std::uint32_t> pending;
  for (std::uint32_t start = 0; start < clusters.count; ++start) {
    if (merged[start] != kUnseen) continue;
    merged[start] = static_cast<std::uint32_t>(wound.size());
    wound.push_back(0);
    for (pending.push_back(start); !pending.empty();) {
      const std::uint32_t from = pending.back();
      pending.pop_back();
      for (const Crossing& crossing : std::ranges::equal_range(crossings, from, {}, &Crossing::from)) {
        const Int3 reached = neighbour_of(copy[from], crossing.direction);
        if (merged[crossing.to] == kUnseen) {
          merged[crossing.to] = merged[start];
          copy[crossing.to] = reached;
          pending.push_back(crossing.to);
        }
        for (const Axis axis : kAxes)
          wound.back() |= static_cast<int>(reached[axis] != copy[crossing.to][axis]) << axis;
      }
    }
  }
  for (std::uint32_t& cluster : clusters.of_node) cluster = merged[cluster];
  clusters.count = wound.size();
  return wound;
}

bool is_open(std::uint8_t open_axes, Axis axis) { return (open_axes >> axis & 1) != 0; }

Mask with_grey(Mask mask, std::span<const GreyPhase> grey) {
  for (const GreyPhase& phase : grey) mask.add(phase.voxels);
  return mask;
}

// The pore voxels of two slices, and those of them that face solid in the other.
std::array<std::size_t, 2> count_in_slices(const Mask& mask, Axis axis, int one, int other) {
  const MaskPlanes across_z(mask, axis == kZ ? std::vector{one, other} : std::vector<int>{});
  const Mask& held = axis == kZ ? *across_z : mask;
  Int3 face = mask.size();
  face[axis] = 1;
  std::array<std::size_t, 2> counts{};
  for (int z = 0; z < face[kZ]; ++z) {
    for (int y = 0; y < face[kY]; ++y) {
      for (int x = 0; x < face[kX]; ++x) {
        Int3 voxel{x, y, z};
        int fluid = 0;
        for (const int slice : {one, other}) {
          voxel[axis] = slice;
          fluid += static_cast<int>(held.fluid(voxel));
        }
        counts[0] += fluid;
        counts[1] += fluid % 2;
      }
    }
  }
  return axis != kZ ? team::sum(counts) : counts;
}

}  // namespace

PoreSpace::PoreSpace(Mask mask, Boundaries boundaries, Ordering ordering, std::vector<GreyPhase> grey)
    : grey_(std::move(grey)),
      mask_(with_grey(std::move(mask), grey_)),
      boundaries_(boundaries),
      cells_(mask_, ordering, {.periodic = periodic_axes(boundaries)}),
      clusters_(clusters_of(cells_)),
      open_axes_(boundaries == Boundaries::sealed ? spanned_axes(cells_, clusters_)
                                                  : wrap_clusters(cells_, clusters_)) {
  std::vector<std::size_t> volume(clusters_.count);
  for (std::size_t p = 0; const Piece& piece : cells_.pieces()) volume[clusters_.of_node[p++]] += piece.cell_count();
  team::combine(volume, team::Combine::sum);
  for (std::size_t cluster = 0; cluster < clusters_.count; ++cluster) {
    for (const Axis axis : kAxes) {
      if (!is_open(open_axes_[cluster], axis)) continue;
      connected_count_[axis] += volume[cluster];
      ++path_count_[axis];
    }
  }
}

Mask PoreSpace::open_mask() const {
  Mask open = mask_;
  for (const GreyPhase& phase : grey_) open.remove(phase.voxels);
  return open;
}

double PoreSpace::pore_volume() const {
  auto volume = static_cast<double>(fluid_count());
  for (const GreyPhase& phase : grey_) volume -= (1 - phase.porosity) * static_cast<double>(phase.voxels.fluid_count());
  return volume;
}

double PoreSpace::connected_volume(Axis axis) const {
  auto volume = static_cast<double>(connected_count(axis));
  for (const GreyPhase& phase : grey_) {
    const MaskAtCells in_phase(phase.voxels, cells_);
    std::size_t count = 0;
    for (std::size_t p = 0; const Piece& piece : cells_.pieces()) {
      if (is_open(open_axes_[clusters_.of_node[p++]], axis)) count += std::popcount(in_phase(piece));
    }
    volume -= (1 - phase.porosity) * static_cast<double>(team::sum(count));
  }
  return volume;
}

bool PoreSpace::same_domain(Axis one, Axis other) const {
  return std::ranges::all_of(open_axes_, [&](std::uint8_t open) { return is_open(open, one) == is_open(open, other); });
}

FlowDomain PoreSpace::domain(Axis axis) const {
  Labels paths;
  std::vector<std::uint32_t> path_of_cluster(clusters_.count, kUnseen);
  for (std::size_t cluster = 0; cluster < clusters_.count; ++cluster) {
    if (is_open(open_axes_[cluster], axis)) path_of_cluster[cluster] = static_cast<std::uint32_t>(paths.count++);
  }
  HostArray<PieceIndex> kept;
  kept.reserve(cells_.held_pieces().size());
  paths.of_node.reserve(cells_.pieces().size());
  for (PieceIndex p = 0; p < cells_.held_pieces().size(); ++p) {
    const std::uint32_t path = path_of_cluster[clusters_.of_node[p]];
    if (path == kUnseen) continue;
    kept.push_back(p);
    if (!cells_.is_ghost(p)) paths.of_node.push_back(path);
  }
  Cells cells(cells_, kept);
  Graph graph = piece_graph(cells);
  return {std::move(cells), std::move(graph), std::move(paths)};
}

std::vector<double> FlowDomain::path_volumes() const {
  std::vector<double> volumes(paths.count);
  for (std::size_t p = 0; const Piece& piece : cells.pieces()) volumes[paths.of_node[p++]] += piece.cell_count();
  return team::sum(std::move(volumes));
}

double face_mismatch(const Mask& mask, Axis axis) { return slice_mismatch(mask, axis, 0, mask.size()[axis] - 1); }

double slice_mismatch(const Mask& mask, Axis axis, int one, int other) {
  const auto [pores, blocked] = count_in_slices(mask, axis, one, other);
  return pores == 0 ? 0 : static_cast<double>(blocked) / static_cast<double>(pores);
}

bool has_pores(const Mask& mask, Axis axis, int slice) { return count_in_slices(mask, axis, slice, slice)[0] > 0; }

}  // namespace pumice
