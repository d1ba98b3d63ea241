// The formation factor against exact solutions and a direct solve.
#include <doctest/doctest.h>

#include <Eigen/SparseCholesky>

#include "geometry/shapes.hpp"
#include "tests/solver/studies/study.hpp"

namespace pumice::test {
namespace {

Diffusion diffusion(Axis axis, const Mask& mask, Boundaries boundaries, Backend& backend = fastest_backend()) {
  return along(axis, mask, boundaries, {.formation_factor = true}, backend).diffusion.value();
}

// From the current through the last face, with the potential 0 on the first and 1 on the last.
double direct_formation_factor(const Mask& mask) {
  const Cells cells = PoreSpace(mask, Boundaries::sealed, Ordering::morton).domain(kZ).cells;
  const auto count = static_cast<int>(cells.count());
  const int length = mask.size()[kZ];
  std::vector<Eigen::Triplet<double>> entries;
  Eigen::VectorXd source = Eigen::VectorXd::Zero(count);
  for (int cell = 0; cell < count; ++cell) {
    for (int side = 0; side < 6; ++side) {
      Int3 next = cells.voxel_at(cell);
      next[side / 2] += side % 2 == 0 ? 1 : -1;
      if (next[kZ] == -1 || next[kZ] == length) entries.emplace_back(cell, cell, 2);
      if (next[kZ] == length) source[cell] = 2;
      if (cells.contains(next))
        entries.insert(entries.end(), {{cell, cell, 1}, {cell, static_cast<int>(cells.cell_at(next)), -1}});
    }
  }
  Eigen::SparseMatrix<double> matrix(count, count);
  matrix.setFromTriplets(entries.begin(), entries.end());
  const Eigen::VectorXd potential = Eigen::SimplicialLDLT<Eigen::SparseMatrix<double>>(matrix).solve(source);
  return mask.size()[kX] * mask.size()[kY] / (length * (source.sum() - source.dot(potential)));
}

TEST_CASE("straight pores have a tortuosity factor of 1") {
  for (const Boundaries boundaries : {Boundaries::sealed, Boundaries::periodic}) {
    for (const int length : {1, 2, 13}) {
      CHECK(relative_error(diffusion(kY, pipe({12, length, 14}, 9, kY), boundaries).tortuosity_factor, 1) < 1e-12);
    }
  }
}

TEST_CASE("the formation factor is that of a direct solve, within its reported error") {
  for (const Mask& mask : {random_pack({30, 28, 33}, 3, 0.2, 1), noise_mask({22, 25, 24}, 0.36, 2)}) {
    const double expected = direct_formation_factor(mask);
    for (Backend* backend : backends()) {
      INFO(name_of(*backend));
      const Diffusion found = diffusion(kZ, mask, Boundaries::sealed, *backend);
      CHECK(found.iteration_error <= 1e-3);
      CHECK(relative_error(found.formation_factor, expected) < found.iteration_error);
    }
  }
}

// Maxwell's formula for insulating spheres is within 0.1 % for this array. Voxels add a layer that thins with their
// size.
TEST_CASE("a dilute array of spheres has Maxwell's formation factor") {
  const double found = diffusion(kX, sphere_array(SphereLattice::sc, 0.125, 64), Boundaries::periodic).formation_factor;
  CHECK(relative_error(found, (1 + 0.125 / 2) / (1 - 0.125)) < 0.01);
}

}  // namespace
}  // namespace pumice::test
