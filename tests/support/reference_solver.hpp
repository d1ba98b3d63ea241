// A plain D3Q19 solver on the dense box, written from the textbook and apart from kernels/, to check every back end.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "geometry/mask.hpp"

namespace pumice::test {

class ReferenceSolver {
 public:
  struct Setup {
    double tau = 1;
    double magic = 3.0 / 16;
    std::array<double, 3> force{};
    bool inertial = false;
    bool periodic = false;                // or else the faces are walls
    std::optional<Axis> pressure_axis{};  // except those across this axis
  };

  using Cell = std::array<double, 19>;  // minus the weights

  static const std::array<Int3, 19> kVelocities;
  static int index_of(const Int3& velocity);

  ReferenceSolver(Mask mask, const Setup& setup);

  Cell& at(const Int3& voxel) { return f_[index(voxel)]; }

  // Collides, then streams.
  void step();

 private:
  [[nodiscard]] std::size_t index(const Int3& voxel) const;
  [[nodiscard]] Cell collided(const Cell& f) const;
  [[nodiscard]] bool is_fluid(const Int3& anywhere) const;
  [[nodiscard]] Int3 image_in_box(Int3 anywhere) const;

  Mask mask_;
  Setup setup_;
  std::vector<Cell> f_;
};

}  // namespace pumice::test
