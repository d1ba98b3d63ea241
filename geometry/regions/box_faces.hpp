// The faces of a box or an image, as walls and as openings with their extensions.
#pragma once

#include "geometry/regions/voxelised.hpp"

namespace pumice {

// The faces that are not periodic, in the order x-, x+, y- and so on.
std::vector<BoxFace> bounding_faces(const Periodic& periodic);

// Which found opening each voxel of the faces lies in. Every process has all of them.
class FacePatches {
 public:
  static constexpr int kNone = -1;

  FacePatches(const Mask& mask, const Periodic& periodic);

  // The voxel's coordinate across the face does not matter.
  [[nodiscard]] int at(const BoxFace& face, const Int3& voxel) const { return patch_[index(face, voxel)]; }
  int& at(const BoxFace& face, const Int3& voxel) { return patch_[index(face, voxel)]; }

  [[nodiscard]] bool is_fluid(const BoxFace& face, const Int3& voxel) const {
    return is_fluid_[index(face, voxel)] != 0;
  }

  // Calls body(voxel) for each voxel of the box on a face.
  template <class Body>
  void for_each_voxel(const BoxFace& face, const Body& body) const {
    const int u = (face.axis + 1) % 3;
    const int v = (face.axis + 2) % 3;
    Int3 voxel{};
    voxel[face.axis] = face.side * (box_[face.axis] - 1);
    for (voxel[v] = 0; voxel[v] < box_[v]; ++voxel[v]) {
      for (voxel[u] = 0; voxel[u] < box_[u]; ++voxel[u]) body(voxel);
    }
  }

 private:
  [[nodiscard]] std::size_t index(const BoxFace& face, const Int3& voxel) const {
    const int u = (face.axis + 1) % 3;
    const int v = (face.axis + 2) % 3;
    return first_[2 * face.axis + face.side] + static_cast<std::size_t>(voxel[v]) * box_[u] + voxel[u];
  }

  Int3 box_;
  std::array<std::size_t, 6> first_{};
  std::vector<int> patch_;
  std::vector<u8> is_fluid_;
};

// Throws, as lattice_box does, if the box and its extensions do not fit.
void require_room(const FlowGeometry& geometry, const RegionOptions& options, double inner_area_m2);

// Takes what lies inside the box, whose query must serve the extensions too, and adds the faces, which lie half a link
// from the voxels. An extension repeats its patches outward, for a whole number of cells.
Voxelised with_faces(Voxelised inside, FacePatches patches, const FlowGeometry& geometry, const RegionOptions& options);

}  // namespace pumice
