// What a lattice measures, against the same sums over its populations.
#include <doctest/doctest.h>

#include "tests/support/domains.hpp"
#include "tests/support/masks.hpp"
#include "tests/support/targets.hpp"

namespace pumice::test {
namespace {

const Dynamics kDynamics{0.8, 3.0 / 16, {1e-3, 2e-3, -1.5e-3}};

std::vector<double> by_piece(const PieceSums& sums) {
  std::vector<i64> fixed(sums.values.size());
  sums.values.read(fixed);
  std::vector<double> values(fixed.size());
  std::ranges::transform(fixed, values.begin(), [&](i64 value) { return static_cast<double>(value) / sums.scale; });
  return values;
}

PieceSums empty_sums(Backend& backend, const Cells& cells) {
  PieceSums sums{Buffer<i64>(backend, cells.pieces().size()), 0x1p50F};
  sums.values.clear();
  return sums;
}

TEST_CASE("a measured pair adds the density, and returns the sums of its flow") {
  const FlowDomain domain = whole_domain(noise_mask({26, 19, 22}, 0.8, 3));
  const Cells& cells = domain.cells;
  std::vector<float> added(cells.pieces().size());
  double added_mass = 0;
  for (std::size_t p = 0; p < added.size(); ++p) {
    added[p] = 1e-3F * static_cast<float>(p % 7);
    added_mass += static_cast<double>(added[p]) * cells.pieces()[p].cell_count();
  }
  for (const Precision precision : {Precision::float32, Precision::float64}) {
    const double rounding = precision == Precision::float32 ? 1e-5 : 1e-12;
    for (const Target& target : targets(precision, Collision::stokes_trt)) {
      INFO(target.name);
      const auto lattice = target.backend->make_lattice(domain, target.options);
      lattice->connect(periodic_links(cells));
      lattice->fill({});
      lattice->advance(kDynamics, 2);
      double first_power = 0;
      for (const CellMoments& cell : arriving_moments(*lattice, cells)) {
        for (const Axis a : kAxes) first_power += cell.momentum[a] * kDynamics.force[a];
      }

      PieceSums mass = empty_sums(*target.backend, cells);
      const PairSums sums = lattice->advance_and_measure(kDynamics, Buffer<float>(*target.backend, added), mass)();
      // The second collision kept each cell's density, and added the force to its momentum.
      const std::vector<CellMoments> sent = sent_moments(*lattice, cells);
      const std::vector<double> piece_mass = by_piece(mass);
      PairSums expected{};
      double worst_piece = 0;
      for (std::size_t p = 0; p < piece_mass.size(); ++p) {
        double density = 0;
        for_each_cell(cells.pieces()[p], [&](CellIndex cell, const Int3&) {
          std::array<double, 3> u{};
          for (const Axis a : kAxes) {
            expected.momentum[a] += sent[cell].momentum[a] - kDynamics.force[a];
            u[a] = sent[cell].momentum[a] - kDynamics.force[a] / 2;
          }
          expected.speed += std::hypot(u[kX], u[kY], u[kZ]);
          density += sent[cell].density;
        });
        worst_piece = std::max(worst_piece, std::abs(piece_mass[p] - density));
      }
      CHECK(worst_piece < 64 * 6e-3 * rounding);
      CHECK(relative_error(std::reduce(piece_mass.begin(), piece_mass.end()), added_mass) < rounding);
      CHECK(relative_error(sums.first_power, first_power) < rounding);
      CHECK(relative_error(sums.speed, expected.speed) < rounding);
      for (const Axis a : kAxes) CHECK(std::abs(sums.momentum[a] - expected.momentum[a]) < rounding * expected.speed);
    }
  }
}

// Between plates, 2 nu S:S = nu (du/dy)^2, with du/dy = F y / nu.
TEST_CASE("flow between plates has its dissipation, and a change of viscosity leaves it steady") {
  constexpr int kWidth = 8;
  const FlowDomain domain = whole_domain(mask_of({4, kWidth + 1, 4}, [](const Int3& v) { return v[kY] < kWidth; }));
  const Cells& cells = domain.cells;
  for (const Target& target : targets(Precision::float64, Collision::stokes_trt)) {
    INFO(target.name);
    Dynamics dynamics{1.5, 3.0 / 16, {1e-3, 0, 0}};
    const auto lattice = target.backend->make_lattice(domain, target.options);
    lattice->connect(periodic_links(cells));
    lattice->fill({});
    lattice->advance(dynamics, 400);
    lattice->change_viscosity(dynamics, 4);
    dynamics.relaxation_time = 0.75;

    PieceSums dissipation = empty_sums(*target.backend, cells);
    lattice->add_dissipation(dynamics, dissipation);
    const double y_squared = 16 * (0.25 + 2.25 + 6.25 + 12.25);  // over the cells of either piece
    for (const double piece : by_piece(dissipation))
      CHECK(relative_error(piece, 1e-6 * y_squared / dynamics.viscosity()) < 1e-9);

    lattice->advance(dynamics, 1);
    const CellMoments middle = arriving_moments(*lattice, cells)[cells.cell_at({0, 3, 0})];
    CHECK(relative_error(middle.momentum[kX] + 0.5e-3, 1e-3 * 3.5 * 4.5 / (2 * dynamics.viscosity())) < 1e-9);
  }
}

}  // namespace
}  // namespace pumice::test
