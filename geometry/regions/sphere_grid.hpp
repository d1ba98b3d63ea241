// Many spheres, sorted into bins, so that a link is tested against only a few.
#pragma once

#include <optional>
#include <vector>

#include "geometry/mask.hpp"
#include "geometry/sphere.hpp"

namespace pumice {

class SphereGrid {
 public:
  // In voxels. Spheres do not wrap: give their images too.
  SphereGrid(std::vector<Sphere> spheres, const Int3& box);

  // Makes their voxels solid.
  void draw(Mask& mask) const;

  // Where the link along q first meets a sphere, as a share of it. One of its ends must lie in the box.
  [[nodiscard]] std::optional<double> first_hit(const Int3& voxel, int q) const;

 private:
  // One layer of bins along z.
  struct Slab {
    std::vector<std::uint32_t> spheres;
    std::vector<std::uint32_t> starts;   // by bin
    std::vector<std::uint32_t> members;  // the spheres whose surfaces come near each bin
  };

  [[nodiscard]] std::array<int, 2> bins_near(const Sphere& sphere, Axis axis) const;
  void fill_bins(int z);

  std::vector<Sphere> spheres_;
  Int3 box_;
  int shift_;  // a bin's edge is 2 to this power
  Int3 bins_{};
  std::vector<Slab> slabs_;
};

}  // namespace pumice
