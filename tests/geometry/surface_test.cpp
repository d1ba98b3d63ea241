// The area of the walls, against geometry.
#include "geometry/surface.hpp"

#include <doctest/doctest.h>

#include <numbers>

#include "geometry/shapes.hpp"
#include "tests/support/masks.hpp"

namespace pumice::test {
namespace {

TEST_CASE("flat walls along the grid have their exact area, however thin the gap") {
  for (const double width : {1, 2, 9}) {
    CHECK(relative_error(wall_area(slit({70, 13, 20}, width, kY), Boundaries::sealed), 2 * 70 * 20) < 1e-12);
    CHECK(relative_error(wall_area(slit({130, 5, 7}, width, kX), Boundaries::periodic), 2 * 5 * 7) < 1e-12);
  }
}

TEST_CASE("curved and slanted walls have their true area within 2 %") {
  const double radius = 64 * std::cbrt(3 * 0.125 / (4 * std::numbers::pi));
  const Mask spheres = sphere_array(SphereLattice::sc, 0.125, 64);
  for (const Boundaries boundaries : {Boundaries::periodic, Boundaries::sealed}) {
    CHECK(relative_error(wall_area(spheres, boundaries), 4 * std::numbers::pi * radius * radius) < 0.02);
  }
  CHECK(relative_error(wall_area(pipe({40, 40, 9}, 30, kZ), Boundaries::sealed), 30 * std::numbers::pi * 9) < 0.02);
  const Mask slanted = mask_of({32, 32, 32}, [](const Int3& v) { return (v[kX] + v[kY] + v[kZ]) % 32 < 16; });
  CHECK(relative_error(wall_area(slanted, Boundaries::periodic), 2 * std::numbers::sqrt3 * 32 * 32) < 0.02);
}

TEST_CASE("the faces of a sealed box are not walls of the sample") {
  CHECK(wall_area(mask_of({5, 6, 7}, [](const Int3&) { return true; }), Boundaries::sealed) == 0);
}

}  // namespace
}  // namespace pumice::test
