// The accelerated method: the same answer as plain stepping, on every back end, whatever goes wrong on the way.
#include <doctest/doctest.h>

#include "geometry/shapes.hpp"
#include "platform/threads.hpp"
#include "solver/steady/settling.hpp"
#include "solver/steady/steady_flow.hpp"
#include "tests/support/masks.hpp"
#include "tests/support/targets.hpp"

namespace pumice::test {
namespace {

PoreSpace pack(Boundaries boundaries, int edge = 32, Ordering ordering = Ordering::morton) {
  return {random_pack({edge, edge + 3, edge + 6}, 4, 0.3, 11), boundaries, ordering};
}

struct Answer {
  double permeability;
  std::int64_t steps;
  Precision precision;
};

Answer solve(Backend& backend, const PoreSpace& pores, const SolverOptions& options, double tolerance,
             const SteadyHooks& hooks = {}) {
  FlowProblem problem(backend, pores, kZ);
  const SteadyFlow steady = solve_steady_flow(problem, options, {tolerance}, hooks);
  CHECK(steady.converged);
  return {steady.permeability[kZ], steady.steps, steady.flow->precision()};
}

TEST_CASE("the correction reaches the answer of plain stepping in a fraction of the steps") {
  for (const Boundaries boundaries : {Boundaries::sealed, Boundaries::periodic}) {
    const PoreSpace pores = pack(boundaries);
    const SolverOptions plain{.precision = Precision::float64, .accelerate = false, .relaxation_time = 1};
    const Answer slow = solve(cpu_backend(), pores, plain, 1e-8);
    const Answer fast = solve(cpu_backend(), pores, {.precision = Precision::float64}, 1e-8);
    CHECK(relative_error(fast.permeability, slow.permeability) < 2e-8);
    CHECK(2 * fast.steps < slow.steps);
  }
}

TEST_CASE("every back end gives the same answer in the same steps") {
  for (const Boundaries boundaries : {Boundaries::sealed, Boundaries::periodic}) {
    const PoreSpace pores = pack(boundaries, 40);
    const Answer expected = solve(cpu_backend(), pores, {.precision = Precision::float64}, 1e-3);
    for (Backend* backend : backends()) {
      INFO(name_of(*backend));
      const Answer single = solve(*backend, pores, {}, 1e-3);
      CHECK(single.steps == expected.steps);
      CHECK(relative_error(single.permeability, expected.permeability) < 5e-6);
      CHECK(solve(*backend, pores, {}, 1e-3).permeability == single.permeability);
      // The multigrid works in float32, and its rounding moves the path to the answer a little.
      CHECK(relative_error(solve(*backend, pores, {.precision = Precision::float64}, 1e-3).permeability,
                           expected.permeability) < 1e-8);
      const SolverOptions half{.precision = Precision::float16, .accelerate = false};
      CHECK(relative_error(solve(*backend, pores, half, 1e-2).permeability, expected.permeability) < 0.05);
    }
  }
}

TEST_CASE("the answer does not depend on the number of threads, bit for bit") {
  const int threads = thread_count();
  std::vector<double> answers;
  for (const int count : {1, 2, 5}) {
    set_thread_count(count);
    answers.push_back(solve(cpu_backend(), pack(Boundaries::sealed, 64), {}, 1e-2).permeability);
  }
  set_thread_count(threads);
  CHECK(answers == std::vector(3, answers.front()));
}

TEST_CASE("the Hilbert order gives the answer of the Morton order") {
  const SolverOptions options{.precision = Precision::float64};
  CHECK(
      relative_error(solve(cpu_backend(), pack(Boundaries::sealed, 32, Ordering::hilbert), options, 1e-8).permeability,
                     solve(cpu_backend(), pack(Boundaries::sealed), options, 1e-8).permeability) < 2e-8);
}

TEST_CASE("a correction that grows is weakened until it converges") {
  const PoreSpace pores = pack(Boundaries::sealed);
  const Answer expected = solve(cpu_backend(), pores, {}, 1e-4);
  for (Backend* backend : backends()) {
    FlowProblem problem(*backend, pores, kZ);
    const SteadyFlow steady = solve_steady_flow(problem, {}, {1e-3}, {.first_gain = 16});
    CHECK(steady.converged);
    CHECK(steady.steps > steady.flow->steps());
    CHECK(relative_error(steady.permeability[kZ], expected.permeability) < 1e-3);
  }
}

TEST_CASE("a tolerance that float32 cannot reach moves to float64, if that fits") {
  const PoreSpace pores = pack(Boundaries::sealed);
  CHECK(solve(cpu_backend(), pores, {}, 1e-4).precision == Precision::float32);
  const Answer tight = solve(cpu_backend(), pores, {}, 1e-9);
  CHECK(tight.precision == Precision::float64);
  const SolverOptions plain{.precision = Precision::float64, .accelerate = false};
  CHECK(relative_error(tight.permeability, solve(cpu_backend(), pores, plain, 1e-10).permeability) < 1e-9);

  // Without room for float64 it gives the best that float32 can, and says that it fell short.
  FlowProblem problem(cpu_backend(), pores, kZ);
  const SteadyFlow steady = solve_steady_flow(problem, {}, {1e-9}, {.float64_fits = [] { return false; }});
  CHECK_FALSE(steady.converged);
  CHECK(steady.error.value() < 1e-4);
  CHECK(relative_error(steady.permeability[kZ], tight.permeability) < steady.error.value());
}

TEST_CASE("a move to float64 does not give up a good answer just before the step limit") {
  const PoreSpace pores = pack(Boundaries::sealed);
  const double expected = solve(cpu_backend(), pores, {}, 1e-4).permeability;
  FlowProblem problem(cpu_backend(), pores, kZ);
  for (std::int64_t limit = 40; limit < 90; limit += 2) {
    CHECK(relative_error(solve_steady_flow(problem, {.max_steps = limit}, {1e-8}).permeability[kZ], expected) < 0.02);
  }
}

TEST_CASE("plain stepping is within its tolerance on thin, noisy samples") {
  for (unsigned seed = 0; seed < 100; ++seed) {
    const PoreSpace pores(noise_mask({2, 20, 20}, 0.55, seed),
                          seed % 2 == 0 ? Boundaries::sealed : Boundaries::periodic, Ordering::morton);
    if (pores.connected_count(kZ) == 0) continue;
    INFO("seed ", seed);
    const double expected = solve(cpu_backend(), pores, {}, 1e-5).permeability;
    for (const double tolerance : {1e-2, 1e-3}) {
      CHECK(relative_error(solve(cpu_backend(), pores, {.accelerate = false}, tolerance).permeability, expected) <
            tolerance);
    }
  }
}

TEST_CASE("a run stops at its step limit, with its fields") {
  const PoreSpace pores = pack(Boundaries::sealed);
  FlowProblem problem(cpu_backend(), pores, kZ);
  const SteadyFlow steady = solve_steady_flow(problem, {.max_steps = 11}, {.tolerance = 1e-3, .field = true});
  CHECK_FALSE(steady.converged);
  CHECK(steady.steps == 10);
  CHECK_FALSE(steady.error.has_value());
  CHECK(steady.field.has_value());
}

TEST_CASE("the stop rule covers the error of a slow decay, with or without oscillation") {
  for (const double frequency : {0.0, 0.3, 3.0}) {
    Settling series;
    for (int n = 0; n < 400; ++n) {
      series.add(1 + std::exp(-n / 25.0) * (1 + 0.5 * std::cos(frequency * n)));
      if (const auto error = series.error(); error && *error < 0.1) CHECK(std::abs(series.value() - 1) < *error);
    }
    CHECK(series.error().value() < 1e-3);
  }
}

}  // namespace
}  // namespace pumice::test
