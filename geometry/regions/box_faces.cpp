// The faces of a box or an image, as walls and as openings with their extensions.
#include "geometry/regions/box_faces.hpp"

#include "geometry/adjacency.hpp"
#include "geometry/padding.hpp"
#include "geometry/regions/lattice_box.hpp"
#include "geometry/regions/wall_mesh.hpp"

namespace pumice {
namespace {

// Of a link. A wall this close behind a face still counts as lying on its edge.
constexpr double kOnEdge = 1e-3;

struct PatchUse {
  BoundaryPart part{};
  int layers = 0;
};

struct FaceQuery {
  BoundaryQuery inside;
  FacePatches patches;
  std::vector<PatchUse> uses;  // of each found opening
  Int3 box;
  Periodic periodic;
  Int3 offset;  // of the box among its extensions
  BoundaryPart extension_wall;

  // How far a point lies outside the box along an axis, in voxels.
  [[nodiscard]] double depth(double coordinate, Axis axis) const {
    return periodic[axis] ? -1 : std::max(-0.5 - coordinate, coordinate + 0.5 - box[axis]);
  }

  [[nodiscard]] std::optional<BoundaryPart> face_crossed(const Int3& voxel, int q) const {
    const Int3 ahead = neighbour_of(voxel, q);
    const auto is_outside = [&](const Int3& v, int axis) { return depth(v[axis % 3], kAxes[axis % 3]) > 0; };
    std::optional<BoundaryPart> opening;
    int axes_outside = 0;
    // With a fixed rank a sliding face keeps the links at both of its ends or at neither, so they carry no net mass.
    for (const Axis axis : {kX, kZ, kY}) {
      if (!is_outside(ahead, axis)) continue;
      ++axes_outside;
      if (is_outside(voxel, axis + 1) || is_outside(voxel, axis + 2)) return extension_wall;
      const PatchUse& use = uses[patches.at({axis, ahead[axis] < 0 ? 0 : 1}, voxel)];
      if (depth(ahead[axis], axis) < use.layers) continue;
      if (use.part.is_opening) {
        opening = opening.value_or(use.part);
      } else {
        return use.part;
      }
    }
    return !opening && axes_outside > 1 ? extension_wall : opening;
  }

  std::optional<BoundaryHit> operator()(Int3 voxel, int q) const {
    for (const Axis axis : kAxes) voxel[axis] -= offset[axis];
    std::optional<BoundaryHit> hit = inside(voxel, q);
    const std::optional<BoundaryPart> face = face_crossed(voxel, q);
    if (face && (!hit || hit->distance > 0.5 + kOnEdge)) return {{0.5, *face}};
    if (!hit) return hit;
    const Vector3 end = to_vector(voxel) + hit->distance * to_vector(neighbour_of({}, q));
    for (const Axis axis : kAxes) {
      if (depth(end[axis], axis) > 2 * kOnEdge) hit->part = extension_wall;
    }
    return hit;
  }
};

double extension_cells(const OpeningChoice& opening, double spacing_m) {
  return std::max(0.0, std::ceil(opening.extension_m.value_or(0) / spacing_m - kOnEdge));
}

void add_closed_patches(Mesh& mesh, const BoxFace& face, const FaceQuery& faces, const Voxelised& inside) {
  const int u = (face.axis + 2 - face.side) % 3;
  const int v = (face.axis + 1 + face.side) % 3;
  const auto voxel = [&](int i, int j) {
    Int3 at{};
    at[face.axis] = face.side * (faces.box[face.axis] - 1);
    at[u] = i;
    at[v] = j;
    return at;
  };
  Vector3 to_corner{{-0.5, -0.5, -0.5}};
  to_corner[face.axis] += face.side;
  add_grid(
      mesh, faces.box[u], faces.box[v],
      [&](int i, int j) { return inside.placement.position_m(to_vector(voxel(i, j)) + to_corner); },
      [&](int i, int j) {
        return faces.patches.is_fluid(face, voxel(i, j)) &&
               !faces.uses[faces.patches.at(face, voxel(i, j))].part.is_opening;
      });
}

Mask with_extensions(Mask inside, const Padding& padding, const FaceQuery& faces) {
  Mask mask = padded(std::move(inside), padding);
  for (const BoxFace& face : bounding_faces(faces.periodic)) {
    faces.patches.for_each_voxel(face, [&](Int3 voxel) {
      if (!faces.patches.is_fluid(face, voxel)) return;
      const int patch = faces.patches.at(face, voxel);
      for (const Axis axis : kAxes) voxel[axis] += faces.offset[axis];
      for (int layer = 0; layer < faces.uses[patch].layers; ++layer) {
        voxel[face.axis] += 2 * face.side - 1;
        if (mask.slab().holds(voxel[kZ])) mask.set(voxel, true);
      }
    });
  }
  return mask;
}

}  // namespace

std::vector<BoxFace> bounding_faces(const Periodic& periodic) {
  std::vector<BoxFace> faces;
  for (const Axis axis : kAxes) {
    for (int side = 0; side < 2 && !periodic[axis]; ++side) faces.push_back({axis, side});
  }
  return faces;
}

FacePatches::FacePatches(const Mask& mask, const Periodic& periodic) : box_(mask.size()) {
  for (const BoxFace& face : bounding_faces(periodic)) {
    first_[2 * face.axis + face.side] = patch_.size();
    patch_.resize(patch_.size() + voxel_count(box_) / box_[face.axis], kNone);
    is_fluid_.resize(patch_.size());
    for_each_voxel(face, [&](const Int3& voxel) { is_fluid_[index(face, voxel)] = mask.fluid(voxel) ? 1 : 0; });
  }
  team::combine(is_fluid_, team::Combine::most);
}

void require_room(const FlowGeometry& geometry, const RegionOptions& options, double inner_area_m2) {
  const Vector3 size_m = geometry.high_m - geometry.low_m;
  Vector3 low_m{};
  Vector3 high_m = size_m;
  double volume_m3 = geometry.volume_m3;
  double area_m2 = inner_area_m2;
  for (const FoundOpening& found : geometry.openings) area_m2 += found.section.area_m2;
  for (const OpeningChoice& opening : options.openings) {
    const double extension_m = extension_cells(opening, options.spacing_m) * options.spacing_m;
    for (const std::size_t found : opening.found) {
      const Opening& section = geometry.openings[found].section;
      include_point(low_m, high_m, section.centre_m - geometry.low_m + extension_m * section.normal);
      volume_m3 += extension_m * section.area_m2;
    }
  }
  lattice_box(low_m, high_m, volume_m3, area_m2, options);
}

Voxelised with_faces(Voxelised inside, FacePatches patches, const FlowGeometry& geometry,
                     const RegionOptions& options) {
  FaceQuery faces{std::move(inside.first_hit),
                  std::move(patches),
                  std::vector<PatchUse>(geometry.openings.size()),
                  inside.mask.size(),
                  geometry.periodic,
                  {},
                  {}};
  Padding padding;
  for (std::size_t o = 0; o < options.openings.size(); ++o) {
    const int layers = static_cast<int>(extension_cells(options.openings[o], options.spacing_m));
    inside.extensions_m.push_back(layers * options.spacing_m);
    for (const std::size_t found : options.openings[o].found) {
      faces.uses[found] = {BoundaryPart::opening(o), layers};
      const BoxFace face = *geometry.openings[found].face;
      padding.layers[face.axis][face.side] = std::max(padding.layers[face.axis][face.side], layers);
    }
  }
  for (const BoxFace& face : bounding_faces(geometry.periodic)) {
    bool has_wall = false;
    for (std::size_t found = 0; found < faces.uses.size(); ++found) {
      if (geometry.openings[found].face != face || faces.uses[found].part.is_opening) continue;
      faces.uses[found].part = BoundaryPart::wall(inside.walls.size());
      has_wall = true;
    }
    if (!has_wall) continue;
    inside.walls.push_back(face.name());
    add_closed_patches(inside.surface, face, faces, inside);
  }
  faces.extension_wall = BoundaryPart::wall(inside.walls.size());
  for (const Axis axis : kAxes) {
    faces.offset[axis] = padding.layers[axis][0];
    for (Int3& voxel : inside.patch_voxels) voxel[axis] += faces.offset[axis];
  }
  inside.placement.origin_m = inside.placement.position_m(-1 * to_vector(faces.offset));
  inside.mask = with_extensions(std::move(inside.mask), padding, faces);
  inside.first_hit = std::move(faces);
  return inside;
}

}  // namespace pumice
