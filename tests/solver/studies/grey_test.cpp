// Grey voxels against Brinkman's and Darcy's laws, and the steady method on samples that have them.
#include <doctest/doctest.h>
#include <fmt/core.h>

#include "geometry/readers/image.hpp"
#include "geometry/shapes.hpp"
#include "tests/solver/studies/study.hpp"
#include "tests/support/files.hpp"

namespace pumice::test {
namespace {

constexpr int kSolid = -1;
constexpr int kOpen = 0;
constexpr std::int64_t kMostSteps = 1000;

// label(voxel) is kSolid, kOpen, or n for the n-th permeability.
template <class Label>
PoreSpace sample_of(const Int3& size, Boundaries boundaries, const std::vector<double>& permeabilities,
                    const Label& label) {
  const auto where = [&](int wanted) { return mask_of(size, [&](const Int3& at) { return label(at) == wanted; }); };
  std::vector<GreyPhase> grey;
  grey.reserve(permeabilities.size());
  for (const double k : permeabilities) grey.push_back({where(static_cast<int>(grey.size()) + 1), 0.25, k});
  return {where(kOpen), boundaries, Ordering::morton, std::move(grey)};
}

AxisResult solve(const PoreSpace& pores, PermeabilityOptions options = {}, Backend& backend = fastest_backend(),
                 const PermeabilityObserver& observer = {}) {
  options.axes = {kZ};
  const AxisResult result = measure_permeability(backend, pores, options, observer).axes.front();
  CHECK(result.converged);
  return result;
}

double permeability(const PoreSpace& pores) {
  const AxisResult result = solve(pores);
  CHECK(result.steps <= kMostSteps);
  return result.permeability_voxel2;
}

// Overlapping spheres, of which about half are grey.
PoreSpace mixed_pack(int edge, const std::vector<double>& permeabilities) {
  const Int3 size{edge, edge, edge};
  const Mask pores = random_pack(size, 5, 0.25, 1);
  const Mask grey = random_pack(size, 7, 0.5, 2);
  return sample_of(size, Boundaries::sealed, permeabilities, [&](const Int3& at) {
    return pores.fluid(at)  ? kOpen
           : grey.fluid(at) ? 1 + at[kX] * static_cast<int>(permeabilities.size()) / edge
                            : kSolid;
  });
}

// Round cavities that do not connect, in a grey matrix.
PoreSpace vugs(int edge, double matrix) {
  const Int3 size{edge, edge, edge};
  const Mask rock = random_pack(size, 4, 0.85, 3);
  return sample_of(size, Boundaries::sealed, {matrix}, [&](const Int3& at) { return rock.fluid(at) ? 1 : kOpen; });
}

void check_convergence(const std::string& name, const PoreSpace& pores) {
  const AxisResult result = solve(pores);
  const AxisResult exact = solve(pores, {.tolerance = 1e-5, .solver = {.precision = Precision::float64}});
  const double error = relative_error(result.permeability_voxel2, exact.permeability_voxel2);
  if (long_tests_wanted()) {
    MESSAGE(fmt::format("{}: {:.6g} in {} steps, error {:.1e}, reported {:.1e}", name, result.permeability_voxel2,
                        result.steps, error, result.iteration_error.value_or(1)));
  }
  CAPTURE(name);
  CHECK(result.steps <= kMostSteps);
  CHECK(error <= result.iteration_error.value_or(0));
}

TEST_CASE("a grey channel has Brinkman's mean velocity") {
  constexpr int kHalf = 16;
  for (const double k : {256.0, 2.56, 0.3, 0.07, 0.04, 0.03, 0.01, 1e-6}) {
    CAPTURE(k);
    const PoreSpace pores = sample_of({2 * kHalf + 1, 1, 4}, Boundaries::periodic, {k},
                                      [](const Int3& at) { return at[kX] < 2 * kHalf ? 1 : kSolid; });
    const double layers = kHalf / std::sqrt(k);
    const double mean = k * (1 - std::tanh(layers) / layers);
    CHECK(relative_error(permeability(pores), mean * 2 * kHalf / (2 * kHalf + 1)) < (k == 0.04 ? 0.01 : 1e-3));
  }
}

TEST_CASE("open fluid slips along a grey wall by the root of its permeability") {
  constexpr int kWidth = 16;  // of the slit, and of the grey between two slits
  for (const auto [k, limit] : {std::array{1.0, 0.01}, {0.07, 0.005}, {0.045, 0.02}, {0.03, 0.025}, {0.003, 0.01}}) {
    CAPTURE(k);
    const PoreSpace pores = sample_of({2 * kWidth, 1, 8}, Boundaries::periodic, {k},
                                      [](const Int3& at) { return at[kX] < kWidth ? kOpen : 1; });
    // Poiseuille's flow, the slip, and Darcy's flow with its two Brinkman layers. Without the slip 0.03 is 6% low.
    const double flow = kWidth * (kWidth * kWidth / 12.0 + k + std::sqrt(k) * kWidth / 2) + 2 * k * kWidth;
    CHECK(relative_error(permeability(pores), flow / (2 * kWidth)) < limit);
  }
}

TEST_CASE("the permeability rises smoothly from Darcy's rule to Brinkman's") {
  const Mask open = random_pack({16, 16, 16}, 4, 0.25, 1);
  const auto pack = [&](double k) {
    return sample_of(open.size(), Boundaries::sealed, {k}, [&](const Int3& at) { return open.fluid(at) ? kOpen : 1; });
  };
  // In theory a sample's permeability rises with that of its grey voxels, and at most in proportion. The two
  // rules differ by 10% here, so each of the 16 planes may add 1% as it changes its rule.
  const double factor = std::exp2(1.0 / 16);
  double before = permeability(pack(1.0 / 36));
  for (int step = 1; step <= 22; ++step) {
    const double k = std::pow(factor, step) / 36;
    CAPTURE(k);
    const double now = permeability(pack(k));
    CHECK(now > before);
    CHECK(now < 1.01 * factor * before);
    before = now;
  }
  for (const double k : {1.0 / 32, 1.0 / 16})
    CHECK(relative_error(permeability(pack(0.9999 * k)), permeability(pack(1.0001 * k))) < 1e-3);
}

TEST_CASE("layers in series add their resistances") {
  const auto layer = [](int inside, int outside) {
    return [=](const Int3& at) { return at[kZ] >= 9 && at[kZ] < 18 ? inside : outside; };
  };
  for (const double k : {1.0, 0.05, 0.03, 1e-6, 1e-10}) {
    CAPTURE(k);
    CHECK(relative_error(permeability(sample_of({4, 4, 32}, Boundaries::periodic, {k}, layer(1, kOpen))), k * 32 / 9) <
          1e-3);
  }
  for (const auto [loose, tight] : {std::array{1.0, 1e-6}, {1e-2, 1e-8}, {0.1, 0.02}}) {
    CAPTURE(loose);
    const PoreSpace pores = sample_of({4, 4, 32}, Boundaries::periodic, {loose, tight}, layer(2, 1));
    CHECK(relative_error(permeability(pores), 32 / (23 / loose + 9 / tight)) < 1e-3);
  }
  // The same with one loose voxel between tight ones.
  const auto stripes = [](const Int3& at) { return 1 + at[kZ] % 2; };
  CHECK(relative_error(permeability(sample_of({4, 4, 8}, Boundaries::periodic, {0.1, 0.02}, stripes)), 2.0 / 60) <
        1e-3);
  // Side walls take next to nothing from a tight layer.
  CHECK(relative_error(permeability(sample_of({8, 8, 32}, Boundaries::sealed, {1e-6}, layer(1, kOpen))), 32e-6 / 9) <
        1e-3);
}

TEST_CASE("layers in parallel add their flows") {
  for (const double k : {1.0, 1e-3}) {
    CAPTURE(k);
    const PoreSpace pores =
        sample_of({64, 1, 8}, Boundaries::periodic, {k, 1e-6 * k}, [](const Int3& at) { return at[kX] < 32 ? 1 : 2; });
    // The loose layer has a Brinkman layer on either side.
    CHECK(relative_error(permeability(pores), k / 2 * (1 - std::sqrt(k) / 16 + 1e-6)) < 0.01);
  }
}

TEST_CASE("an array of cavities raises the permeability as Maxwell's formula says") {
  const Mask matrix = sphere_array(SphereLattice::sc, 0.1, 32);
  const PoreSpace pores = sample_of(matrix.size(), Boundaries::periodic, {1e-6},
                                    [&](const Int3& at) { return matrix.fluid(at) ? 1 : kOpen; });
  const double share = 1 - static_cast<double>(matrix.fluid_count()) / (32 * 32 * 32);
  // A staircase acts as a slightly larger sphere.
  CHECK(relative_error(permeability(pores), 1e-6 * (1 + 2 * share) / (1 - share)) < 0.03);
  CHECK(pores.pore_volume() == doctest::Approx(32 * 32 * 32 * (share + 0.25 * (1 - share))));
  CHECK(pores.connected_volume(kZ) == doctest::Approx(pores.pore_volume()));
}

TEST_CASE("very tight voxels are walls, and a slanted sheet of them does not leak") {
  const PoreSpace pack = mixed_pack(24, {1e-9});
  CHECK(relative_error(permeability(pack), along(kZ, pack.open_mask(), Boundaries::sealed).permeability_voxel2) < 1e-3);
  // Each voxel of the sheet has two faces of conductance 2 k on either side, less one at a side wall.
  const PoreSpace across = sample_of({8, 4, 16}, Boundaries::sealed, {1e-6},
                                     [](const Int3& at) { return at[kX] + 4 == at[kZ] ? 1 : kOpen; });
  CHECK(relative_error(permeability(across), 1e-6 * (6 * 2 + 2 * 4.0 / 3) * 16 / 8) < 1e-3);
}

TEST_CASE("grey samples converge within 1,000 steps, and the reported error covers the true one") {
  for (const double k : {1.0, 0.01, 1e-6}) {
    check_convergence(fmt::format("mixed pack at {}", k), mixed_pack(24, {k}));
    check_convergence(fmt::format("vugs at {}", k), vugs(24, k));
  }
}

TEST_CASE("the relaxation time and the back end leave a grey sample's permeability alone") {
  const PoreSpace pores = mixed_pack(14, {0.5, 0.03, 1e-4});
  const double expected = solve(pores, {.tolerance = 1e-5}, cpu_backend()).permeability_voxel2;
  for (const double tau : {0.6, 1.0, 2.0}) {
    CAPTURE(tau);
    const PermeabilityOptions options{.tolerance = 1e-5, .solver = {.relaxation_time = tau}};
    CHECK(relative_error(solve(pores, options).permeability_voxel2, expected) < 1e-5);
  }
  for (Backend* backend : backends()) {
    CAPTURE(name_of(*backend));
    CHECK(relative_error(solve(pores, {.tolerance = 1e-4}, *backend).permeability_voxel2, expected) < 1e-4);
  }
}

TEST_CASE("the field carries the permeability's flux through open and grey voxels") {
  const PoreSpace pores = vugs(16, 1e-3);
  double flux = 0;
  PermeabilityObserver observer;
  observer.on_field = [&](Axis, const Cells&, const FlowField& field) {
    std::visit(
        [&](const auto& cells) {
          for (const auto& cell : cells) flux += cell.velocity[kZ];
        },
        field);
  };
  const AxisResult result = solve(pores, {}, fastest_backend(), observer);
  CHECK(result.field_errors.value().flux < 1e-3);
  CHECK(relative_error(flux / (16 * 16 * 16), result.permeability_voxel2) < 1e-3);
}

TEST_CASE("fields in tight walls and in grey rock converge within 500 steps") {
  PermeabilityObserver observer;
  observer.on_field = [](Axis, const Cells&, const FlowField&) {};
  const auto coated_wall = [](const Int3& at) { return at[kZ] < 8 || at[kZ] >= 32 ? kOpen : at[kZ] < 12 ? 1 : 2; };
  const Mask rock = random_pack({32, 32, 32}, 7, 0.5, 2);
  for (const double k : {2e-5, 1e-3, 0.05, 0.07}) {
    CAPTURE(k);
    for (const PoreSpace& pores : {sample_of({16, 16, 40}, Boundaries::sealed, {k, 5e-3}, coated_wall),
                                   sample_of(rock.size(), Boundaries::sealed, {k},
                                             [&](const Int3& at) { return rock.fluid(at) ? 1 : kSolid; })}) {
      CHECK(solve(pores, {}, fastest_backend(), observer).steps <= kMostSteps / 2);
    }
  }
}

TEST_CASE("large grey samples converge within 1,000 steps" * doctest::skip(data_missing() || !long_tests_wanted())) {
  const int edge = fastest_backend().device().is_gpu ? 256 : 64;
  const VoxelRange range{0, edge};
  const Mask pores =
      read_mask(*open_volume({.path = data_folder() / "porous/berea_400.tif.zip"}), {{0}}, {range, range, range});
  const Mask grey = random_pack(pores.size(), 12, 0.4, 2);
  for (const double k : {0.5, 1e-3, 1e-6}) {
    check_convergence(fmt::format("Berea, 40% of its solid at {}", k),
                      sample_of(pores.size(), Boundaries::sealed, {k}, [&](const Int3& at) {
                        return pores.fluid(at) ? kOpen : grey.fluid(at) ? 1 : kSolid;
                      }));
  }
  check_convergence("vugs", vugs(edge, 1e-6));
}

}  // namespace
}  // namespace pumice::test
