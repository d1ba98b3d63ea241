// Generated samples against volumes from theory and plain voxel-by-voxel definitions.
#include "geometry/shapes.hpp"

#include <doctest/doctest.h>

#include <numbers>

#include "platform/errors.hpp"
#include "platform/threads.hpp"
#include "tests/support/masks.hpp"

namespace pumice::test {
namespace {

double porosity(const Mask& mask) {
  return static_cast<double>(mask.fluid_count()) / static_cast<double>(voxel_count(mask.size()));
}

TEST_CASE("a sphere array has its solid fraction, up to touching spheres, and cubic symmetry") {
  for (const auto& [lattice, fraction] : {std::pair(SphereLattice::sc, 0.125), std::pair(SphereLattice::sc, 0.5236),
                                          std::pair(SphereLattice::bcc, 0.3), std::pair(SphereLattice::bcc, 0.6802),
                                          std::pair(SphereLattice::fcc, 0.3), std::pair(SphereLattice::fcc, 0.7405)}) {
    const Mask mask = sphere_array(lattice, fraction, 97);
    CHECK(relative_error(1 - porosity(mask), fraction) < 0.005);
    CHECK(mask == mask_of(mask.size(), [&](const Int3& v) { return mask.fluid({v[kY], 96 - v[kZ], v[kX]}); }));
    CHECK(!mask.fluid({0, 0, 0}));
    CHECK(mask.fluid({48, 48, 48}) == (lattice != SphereLattice::bcc));
    CHECK(mask.fluid({48, 48, 0}) == (lattice != SphereLattice::fcc));
  }
}

TEST_CASE("a random pack is the union of periodic spheres from the standard generator, on any thread count") {
  const Int3 size{70, 21, 30};
  Mask expected = mask_of(size, [](const Int3&) { return true; });
  std::mt19937_64 random(7);
  while (porosity(expected) > 0.4) {
    std::array<double, 3> centre{};
    for (const Axis axis : kAxes) centre[axis] = static_cast<double>(random() % (size[axis] * 1024UL)) / 1024;
    for_each_voxel(size, [&](const Int3& voxel) {
      double square = 0;
      for (const Axis axis : kAxes) square += std::pow(std::remainder(voxel[axis] + 0.5 - centre[axis], size[axis]), 2);
      if (square <= 4.5 * 4.5) expected.set(voxel, false);
    });
  }
  const int threads = thread_count();
  for (const int count : {1, 3, threads}) {
    set_thread_count(count);
    CHECK(random_pack(size, 4.5, 0.4, 7) == expected);
  }
  CHECK(random_pack(size, 4.5, 0.4, 8) != expected);
}

TEST_CASE("a random pack has the two-point correlation of the Boolean model") {
  // Two points a distance d apart are both fluid with probability porosity^(1 + 3 d / 4 r - d^3 / 16 r^3).
  const Mask mask = random_pack({160, 160, 160}, 6, 0.3, 1);
  CHECK(std::abs(porosity(mask) - 0.3) < 3e-4);
  double walls = 0;
  for_each_voxel(mask.size(), [&](const Int3& v) {
    walls += mask.fluid(v) != mask.fluid({v[kX], v[kY], (v[kZ] + 1) % 160}) ? 1 : 0;
  });
  const double both_fluid = std::pow(0.3, 1 + 3.0 / (4 * 6) - 1.0 / (16 * 6 * 6 * 6));
  CHECK(relative_error(walls / std::pow(160, 3), 2 * (0.3 - both_fluid)) < 0.02);
}

TEST_CASE("a pipe is a centred cylinder along its axis") {
  const Int3 size{90, 83, 86};
  for (const Axis axis : kAxes) {
    const Mask mask = pipe(size, 80.5, axis);
    CHECK(mask == mask_of(size, [&](const Int3& voxel) {
            double square = 0;
            for (const Axis a : kAxes) square += a == axis ? 0 : std::pow(voxel[a] + 0.5 - size[a] / 2.0, 2);
            return square <= 40.25 * 40.25;
          }));
    CHECK(relative_error(static_cast<double>(mask.fluid_count()), std::numbers::pi * 40.25 * 40.25 * size[axis]) <
          0.005);
  }
}

TEST_CASE("a slit has its width exactly, whether or not the walls are equally thick") {
  const Int3 size{70, 13, 16};
  for (const Axis normal : kAxes) {
    for (const int width : {1, 6, 7, 13}) {
      const int first = (size[normal] - width) / 2;
      CHECK(slit(size, width, normal) ==
            mask_of(size, [&](const Int3& v) { return v[normal] >= first && v[normal] < first + width; }));
    }
  }
}

TEST_CASE("a mirrored mask reflects at every joint") {
  const Mask tile = noise_mask({67, 5, 3}, 0.4, 1);
  const auto fold = [](int i, int edge) { return i / edge % 2 == 0 ? i % edge : edge - 1 - i % edge; };
  for (const Int3& size : {Int3{210, 17, 10}, Int3{40, 11, 2}, Int3{67, 5, 3}}) {
    CHECK(mirrored(tile, size) ==
          mask_of(size, [&](const Int3& v) { return tile.fluid({fold(v[kX], 67), fold(v[kY], 5), fold(v[kZ], 3)}); }));
  }
}

TEST_CASE("shapes that cannot be made are refused") {
  CHECK_THROWS_WITH_AS(sphere_array(SphereLattice::sc, 0.6, 16), doctest::Contains("0.524"), InputError);
  CHECK_THROWS_AS(sphere_array(SphereLattice::fcc, 0.5, 0), InputError);
  CHECK_THROWS_AS(random_pack({20, 20, 20}, 11, 0.3, 1), InputError);
  CHECK_THROWS_AS(random_pack({20, 20, 20}, 3, 0, 1), InputError);
  CHECK_THROWS_AS(random_pack({20, 20, 20}, std::nan(""), 0.3, 1), InputError);
  CHECK_THROWS_AS(pipe({20, 10, 20}, 12, kZ), InputError);
  CHECK_THROWS_AS(slit({20, 10, 20}, 12, kY), InputError);
}

}  // namespace
}  // namespace pumice::test
