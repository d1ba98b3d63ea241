// The decaying Taylor-Green vortex, an exact solution of the Navier-Stokes equations.
#include <doctest/doctest.h>

#include <numbers>

#include "tests/support/domains.hpp"
#include "tests/support/masks.hpp"
#include "tests/support/targets.hpp"

namespace pumice::test {
namespace {

// A vortex on a uniform current, which carries it along only if the equilibrium has its second-order terms right.
struct Vortex {
  int edge;
  double viscosity;

  [[nodiscard]] double speed() const { return 0.64 / edge; }  // the same Reynolds number on every grid

  [[nodiscard]] CellMoments at(const Int3& voxel, double time) const {
    const double k = 2 * std::numbers::pi / edge;
    const double x = k * (voxel[kX] - speed() * time);
    const double y = k * voxel[kY];
    const double u = speed() * std::exp(-2 * viscosity * k * k * time);
    return {-0.75 * u * u * (std::cos(2 * x) + std::cos(2 * y)),
            {speed() - u * std::cos(x) * std::sin(y), u * std::sin(x) * std::cos(y), 0}};
  }
};

// The root mean square error of the velocity after about one decay time, relative to the first speed.
double velocity_error(Backend& backend, int edge) {
  const Dynamics dynamics{0.65};
  const Vortex vortex{edge, dynamics.viscosity()};
  const FlowDomain domain = whole_domain(mask_of({edge, edge, 1}, [](const Int3&) { return true; }));
  const std::vector<CellIndex> cells = all_cells(domain.cells);
  std::vector<Populations> start(cells.size());
  for (const CellIndex cell : cells) {
    const auto [density, u] = vortex.at(domain.cells.voxel_at(cell), 0);
    for (int q = 0; q < kDirections; ++q) {
      const double cu = component(q, kX) * u[kX] + component(q, kY) * u[kY];
      start[cell][q] = weight(q) * (density + 3 * cu + 4.5 * cu * cu - 1.5 * (u[kX] * u[kX] + u[kY] * u[kY]));
    }
  }
  const auto lattice = backend.make_lattice(domain, {Precision::float64, Collision::inertial_trt});
  lattice->connect(periodic_links(domain.cells));
  lattice->fill({});
  lattice->write_populations(cells, start);
  const int pairs = edge * edge / 8;
  lattice->advance(dynamics, pairs);

  const std::vector<CellMoments> moments = arriving_moments(*lattice, domain.cells);
  double squares = 0;
  for (const CellIndex cell : cells) {
    const CellMoments exact = vortex.at(domain.cells.voxel_at(cell), 2 * pairs);
    for (const Axis a : kAxes) squares += std::pow(moments[cell].momentum[a] - exact.momentum[a], 2);
  }
  return std::sqrt(squares / static_cast<double>(cells.size())) / vortex.speed();
}

TEST_CASE("a decaying Taylor-Green vortex converges at second order") {
  for (Backend* backend : backends()) {
    INFO(name_of(*backend));
    const std::array errors{velocity_error(*backend, 16), velocity_error(*backend, 32), velocity_error(*backend, 64)};
    MESSAGE("errors at 16, 32 and 64 cells: ", errors[0], ", ", errors[1], ", ", errors[2]);
    CHECK(std::abs(std::log2(errors[0] / errors[1]) - 2) < 0.1);
    CHECK(std::abs(std::log2(errors[1] / errors[2]) - 2) < 0.1);
  }
}

}  // namespace
}  // namespace pumice::test
