// A segmented image, with smooth walls, and the patches of fluid on its faces as openings.
#include <numeric>

#include "geometry/adjacency.hpp"
#include "geometry/regions/box_faces.hpp"
#include "geometry/regions/lattice_lines.hpp"
#include "geometry/regions/surface_net.hpp"
#include "geometry/regions/wall_mesh.hpp"
#include "geometry/surface.hpp"
#include "platform/errors.hpp"

namespace pumice {
namespace {

struct ImageOpenings {
  FacePatches patches;
  std::vector<FoundOpening> openings{};
  std::vector<Int3> voxels{};  // one of each
};

// Spreads from a voxel through the fluid of a face, marks that in `patches`, and returns it with a staircase outline.
Opening flood_patch(const SegmentedImage& image, const BoxFace& face, const Int3& seed, FacePatches& patches,
                    int label) {
  const Int3& box = image.fluid.size();
  Opening section{{}, to_vector(neighbour_of({}, 2 * face.axis + 2 - face.side)), 0, {}};
  Vector3 sum{};
  double count = 0;
  patches.at(face, seed) = label;
  for (std::vector<Int3> pending{seed}; !pending.empty();) {
    const Int3 voxel = pending.back();
    pending.pop_back();
    const Vector3 middle = to_vector(voxel) + 0.5 * section.normal;
    sum += middle;
    ++count;
    for (int q = 1; !is_diagonal(q); ++q) {
      if (component(q, face.axis) != 0) continue;
      const Int3 next = periodic_neighbour(voxel, q, box, image.periodic);
      const bool goes_on = wrapped(next, box) == next && patches.is_fluid(face, next);
      if (goes_on && std::exchange(patches.at(face, next), label) == FacePatches::kNone) pending.push_back(next);
      if (goes_on && next == neighbour_of(voxel, q)) continue;
      const Vector3 out = 0.5 * to_vector(neighbour_of({}, q));
      const Vector3 along = cross(section.normal, out);
      section.outline.push_back({image.placement.position_m(middle + out - along),
                                 image.placement.position_m(middle + out + along), !goes_on});
    }
  }
  section.centre_m = image.placement.position_m(1 / count * sum);
  section.area_m2 = count * std::pow(image.placement.voxel_size_m, 2);
  return section;
}

ImageOpenings find_openings(const SegmentedImage& image) {
  FacePatches patches(image.fluid, image.periodic);
  std::vector<FoundOpening> openings;
  std::vector<Int3> seeds;
  for (const BoxFace& face : bounding_faces(image.periodic)) {
    patches.for_each_voxel(face, [&](const Int3& voxel) {
      if (!patches.is_fluid(face, voxel) || patches.at(face, voxel) != FacePatches::kNone) return;
      openings.push_back({flood_patch(image, face, voxel, patches, static_cast<int>(seeds.size())), face});
      seeds.push_back(voxel);
    });
  }
  std::vector<int> order(seeds.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](int i) { return std::pair(-openings[i].section.area_m2, i); });
  ImageOpenings sorted{std::move(patches)};
  std::vector<int> place(order.size());
  for (const int i : order) {
    place[i] = static_cast<int>(sorted.voxels.size());
    sorted.openings.push_back(std::move(openings[i]));
    sorted.voxels.push_back(seeds[i]);
  }
  for (const BoxFace& face : bounding_faces(image.periodic)) {
    sorted.patches.for_each_voxel(face, [&](const Int3& voxel) {
      if (int& patch = sorted.patches.at(face, voxel); patch != FacePatches::kNone) patch = place[patch];
    });
  }
  return sorted;
}

}  // namespace

FlowGeometry flow_geometry(SegmentedImage image) {
  const std::size_t fluid = image.fluid.fluid_count();
  if (fluid == 0) throw InputError("The image holds no fluid. Check which value stands for it.");
  FlowGeometry geometry;
  geometry.openings = find_openings(image).openings;
  geometry.walls = {"surface"};
  for (const BoxFace& face : bounding_faces(image.periodic)) {
    if (std::ranges::count(geometry.openings, face, &FoundOpening::face) > 0) geometry.walls.push_back(face.name());
  }
  geometry.low_m = image.placement.position_m({{-0.5, -0.5, -0.5}});
  geometry.high_m = geometry.low_m + image.placement.voxel_size_m * to_vector(image.fluid.size());
  geometry.periodic = image.periodic;
  geometry.volume_m3 = static_cast<double>(fluid) * std::pow(image.placement.voxel_size_m, 3);
  geometry.source = std::move(image);
  return geometry;
}

Voxelised voxelise(const SegmentedImage& image, const FlowGeometry& geometry, const RegionOptions& options) {
  // The smooth surface takes about as much memory as the links do.
  require_room(geometry, options, 2 * wall_area(image.fluid, Boundaries::sealed) * std::pow(options.spacing_m, 2));
  double reach_m = 0;
  for (const double extension_m : extensions_or(0, options)) reach_m = std::max(reach_m, extension_m);
  const SurfaceNet net = surface_net(image.fluid, image.periodic, reach_m / options.spacing_m + 1);
  const auto lines = std::make_shared<const std::vector<LatticeLines>>(lattice_lines(net.mesh, {}, options.directions));
  const auto first_hit = [lines](const Int3& voxel, int q) -> std::optional<BoundaryHit> {
    const std::optional<LineCrossing> exit = first_exit(*lines, voxel, q);
    if (!exit) return std::nullopt;
    return {{exit->at, BoundaryPart::wall(0)}};
  };
  Mesh surface = part_of(net.mesh, [&](std::size_t t) { return net.is_inside[t]; });
  for (Vector3& point : surface.points) point = image.placement.position_m(point);
  ImageOpenings found = find_openings(image);
  return with_faces({image.placement, image.fluid, first_hit, {"surface"}, {}, std::move(surface), {}, found.voxels},
                    std::move(found.patches), geometry, options);
}

}  // namespace pumice
