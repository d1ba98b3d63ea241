// The reported errors against the true ones, which tight float64 solves give.
#include <doctest/doctest.h>

#include "solver/steady/steady_flow.hpp"
#include "tests/solver/steady/hard_samples.hpp"
#include "tests/support/files.hpp"
#include "tests/support/masks.hpp"
#include "tests/support/targets.hpp"

namespace pumice::test {
namespace {

// The true errors of a field: of its velocity and of its pressure, as FieldErrors defines them.
std::pair<double, double> true_field_errors(const FlowField& field, const FlowField& exact, int length) {
  const auto& truth = std::get<HostArray<CellFlow<double>>>(exact);
  double velocity = 0;
  double speed = 0;
  double pressure = 0;
  std::visit(
      [&](const auto& values) {
        for (std::size_t i = 0; i < truth.size(); ++i) {
          for (const Axis a : kAxes) {
            velocity += std::pow(values[i].velocity[a] - truth[i].velocity[a], 2);
            speed += std::pow(truth[i].velocity[a], 2);
          }
          pressure += std::pow(values[i].pressure - truth[i].pressure, 2) / static_cast<double>(truth.size());
        }
      },
      field);
  return {std::sqrt(velocity / speed), std::sqrt(pressure) / length};
}

struct Score {
  int stops = 0;
  int underestimates = 0;
  double worst_share_of_tolerance = 0;

  void add(double truth, double reported, double tolerance) {
    CHECK(truth <= tolerance);
    ++stops;
    underestimates += truth > reported ? 1 : 0;
    worst_share_of_tolerance = std::max(worst_share_of_tolerance, truth / tolerance);
  }

  void check(const std::string& what) const {
    MESSAGE(what, ": ", underestimates, " of ", stops, " errors above the reported one; the worst is ",
            worst_share_of_tolerance, " of the tolerance");
    CHECK(20 * underestimates <= stops);
  }
};

void check_samples(int count, std::size_t most_cells) {
  Score permeability;
  Score velocity;
  Score pressure;
  for (int index = 0; index < count; ++index) {
    const HardSample sample = hard_sample(index);
    if (sample.pores.connected_count(kZ) > most_cells) continue;
    INFO(sample.name);
    FlowProblem problem(fastest_backend(), sample.pores, kZ);
    SteadyFlow exact =
        solve_steady_flow(problem, {.precision = Precision::float64}, {.tolerance = 1e-6, .field = true});
    REQUIRE(exact.converged);
    exact.flow.reset();
    for (const double tolerance : {1e-2, 1e-3, 1e-5}) {
      INFO("tolerance ", tolerance);
      const SteadyFlow steady = solve_steady_flow(problem, {}, {tolerance});
      REQUIRE(steady.converged);
      permeability.add(relative_error(steady.permeability[kZ], exact.permeability[kZ]), steady.error.value(),
                       tolerance);
    }
    const SteadyFlow steady = solve_steady_flow(problem, {}, {.tolerance = 1e-3, .field = true});
    REQUIRE(steady.converged);
    const auto [u, p] = true_field_errors(steady.field.value(), exact.field.value(), problem.cells().box()[kZ]);
    velocity.add(u, steady.field_errors.value().velocity, 1e-3);
    pressure.add(p, steady.field_errors.value().pressure, 1e-3);
    CHECK(steady.field_errors.value().flux <= 1e-3);
  }
  permeability.check("permeability");
  velocity.check("velocity");
  pressure.check("pressure");
}

TEST_CASE("errors are as reported on some hard samples") { check_samples(3 * kHardKinds, 50'000); }

TEST_CASE("errors are as reported on 240 hard samples" * doctest::skip(!long_tests_wanted())) {
  check_samples(30 * kHardKinds, kMaxCells);
}

}  // namespace
}  // namespace pumice::test
