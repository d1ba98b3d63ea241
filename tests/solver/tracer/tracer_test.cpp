// The tracer against theory: Taylor and Aris, Danckwerts, Graetz, and volume over flow.
#include "solver/tracer/tracer.hpp"

#include "geometry/shapes.hpp"
#include "platform/errors.hpp"
#include "solver/studies/permeability.hpp"
#include "tests/solver/flows/flows.hpp"

namespace pumice::test {
namespace {

constexpr double kVoxel = 1e-5;
constexpr double kDiffusivity = 1e-9;

// The creeping flow along x, at a mean velocity over the fluid.
FaceFlow creeping_flow(Backend& backend, Mask mask, Boundaries boundaries, double velocity_m_s) {
  const PoreSpace pores(std::move(mask), boundaries, Ordering::morton);
  HostArray<CellFlow<float>> field;
  const auto keep = [&](Axis, const Cells&, const FlowField& flow) { field = std::get<0>(flow); };
  measure_permeability(fastest_backend(), pores, {.axes = {kX}}, {.on_field = keep});
  double mean = 0;
  for (const CellFlow<float>& cell : field) mean += cell.velocity[kX] / static_cast<double>(field.size());
  const auto velocity = [&](CellIndex cell) {
    const auto [x, y, z] = field[cell].velocity;
    return velocity_m_s / mean * Vector3{{x, y, z}};
  };
  return face_flow(backend, {pores.mask(), pores.domain(kX), boundaries, kX, kVoxel, velocity}, true);
}

// Through a sealed sample, along x.
FaceFlow plug_flow(Backend& backend, Mask mask, double velocity_m_s) {
  const PoreSpace pores(std::move(mask), Boundaries::sealed, Ordering::morton);
  const auto velocity = [&](CellIndex) { return Vector3{{velocity_m_s, 0, 0}}; };
  return face_flow(backend, {pores.mask(), pores.domain(kX), Boundaries::sealed, kX, kVoxel, velocity}, true);
}

// D_eff / D = 1 + Pe^2 / divisor, with the Peclet number on `length` voxels.
void check_taylor_aris(Backend& backend, const Mask& mask, double length, double divisor) {
  for (const double peclet : {10.0, 100.0}) {
    const FaceFlow flow = creeping_flow(backend, mask, Boundaries::periodic, peclet * kDiffusivity / (length * kVoxel));
    const Dispersion found = measure_dispersion(backend, flow, kX, {kDiffusivity});
    const double ratio = found.curve.back().coefficient_m2_s / kDiffusivity / (1 + peclet * peclet / divisor);
    MESSAGE(name_of(backend), ", Pe ", peclet, ": ", ratio, " of Taylor-Aris in ", found.progress.steps, " steps");
    CHECK(found.converged);
    CHECK(std::abs(ratio - 1) < 0.02);
  }
}

// Also checks the balance, and that no concentration leaves the range of the feed.
Breakthrough checked_breakthrough(Backend& backend, const FaceFlow& flow, TracerSetup setup) {
  setup.frames = 8;
  TracerObserver observer;
  observer.on_frame = [](double, std::span<const float> values) {
    CHECK(std::ranges::min(values) >= 0);
    CHECK(std::ranges::max(values) < 1 + 1e-5);
  };
  Breakthrough found = measure_breakthrough(backend, flow, setup, observer);
  REQUIRE(found.residence.has_value());
  CHECK(std::abs(found.balance.error()) < 1e-5);
  return found;
}

Residence residence_in(Backend& backend, const FaceFlow& flow, const TracerSetup& setup) {
  return checked_breakthrough(backend, flow, setup).residence.value_or(Residence{});
}

void check_mean_residence(Backend& backend, const Mask& mask, double cell_peclet) {
  const double velocity = cell_peclet * kDiffusivity / kVoxel;
  const FaceFlow flow = creeping_flow(backend, mask, Boundaries::sealed, velocity);
  for (const Injection injection : {Injection::step, Injection::pulse}) {
    const Breakthrough found = checked_breakthrough(backend, flow, {kDiffusivity, injection});
    const double ratio = found.residence.value_or(Residence{}).mean_s / (mask.size()[kX] * kVoxel / velocity);
    MESSAGE(name_of(backend), ", cell Pe ", cell_peclet, ": ", ratio, " of volume / flow in ", found.progress.steps,
            " steps, balance ", found.balance.error());
    CHECK(std::abs(ratio - 1) < 0.01);
  }
}

TEST_CASE("dispersion in a slit and a pipe is Taylor and Aris's") {
  for (Backend* backend : backends()) check_taylor_aris(*backend, slit({2, 26, 1}, 24, kY), 24, 210);
  const Mask round = pipe({2, 66, 66}, 64, kX);
  check_taylor_aris(fastest_backend(), round, std::sqrt(static_cast<double>(round.fluid_count()) / 2 / kPi), 48);
}

TEST_CASE("with almost no flow, dispersion is the diffusivity over the tortuosity factor") {
  const Mask mask = sphere_array(SphereLattice::sc, 0.3, 16);
  const PoreSpace pores(mask, Boundaries::periodic, Ordering::morton);
  const auto diffusion =
      measure_permeability(cpu_backend(), pores, {.axes = {kX}, .tolerance = 1e-4, .formation_factor = true})
          .axes[0]
          .diffusion;
  const FaceFlow flow = creeping_flow(fastest_backend(), mask, Boundaries::periodic, 1e-9);
  const Dispersion found = measure_dispersion(fastest_backend(), flow, kX, {kDiffusivity});
  CHECK(relative_error(kDiffusivity / found.curve.back().coefficient_m2_s,
                       diffusion.value_or(Diffusion{}).tortuosity_factor) < 0.002);
  CHECK(relative_error(found.mean_velocity_m_s, 1e-9) < 1e-4);
}

TEST_CASE("the mean residence time in a porous sample is volume / flow") {
  for (Backend* backend : backends()) check_mean_residence(*backend, random_pack({12, 8, 8}, 2.5, 0.5, 1), 1);
  check_mean_residence(fastest_backend(), random_pack({24, 16, 16}, 3, 0.6, 2), 5);
}

TEST_CASE("a pocket that trades slowly counts in the mean") {
  Mask mask({12, 16, 1});
  for (int x = 0; x < 12; ++x) mask.set({x, 0, 0}, true);
  for (int y = 0; y < 16; ++y) mask.set({6, y, 0}, true);
  check_mean_residence(cpu_backend(), mask, 5);
}

TEST_CASE("plug flow spreads and reacts as in Danckwerts' vessel") {
  constexpr int kLength = 100;
  constexpr double kPeclet = 20;
  constexpr double kVelocity = kPeclet * kDiffusivity / (kLength * kVoxel);
  constexpr double kPassage = kLength * kVoxel / kVelocity;
  constexpr double kDamkoehler = 2;
  const double a = std::sqrt(1 + 4 * kDamkoehler / kPeclet);
  const double unconverted =
      4 * a * std::exp(kPeclet / 2) /
      ((1 + a) * (1 + a) * std::exp(a * kPeclet / 2) - (1 - a) * (1 - a) * std::exp(-a * kPeclet / 2));
  for (Backend* backend : backends()) {
    const FaceFlow flow = plug_flow(*backend, slit({kLength, 3, 1}, 1, kY), kVelocity);
    for (const Injection injection : {Injection::step, Injection::pulse}) {
      const Residence inert = residence_in(*backend, flow, {kDiffusivity, injection});
      const double peclet = closed_vessel_peclet(inert.variance_s2 / (inert.mean_s * inert.mean_s)).value_or(0);
      const Residence reacting = residence_in(*backend, flow, {kDiffusivity, injection, {}, kDamkoehler / kPassage});
      MESSAGE("Pe ", peclet, ", unconverted ", reacting.recovery / unconverted, " of Danckwerts'");
      CHECK(relative_error(peclet, kPeclet) < 0.01);
      CHECK(relative_error(reacting.recovery, unconverted) < 0.01);
    }
  }
}

TEST_CASE("a slow wall reaction sees the true area of a round pipe") {
  constexpr double kVelocity = 2e-6;
  constexpr double kRate = 1e-6;
  const Mask mask = pipe({4, 22, 22}, 20, kX);
  const double radius = std::sqrt(static_cast<double>(mask.fluid_count()) / 4 / kPi) * kVoxel;
  const FaceFlow flow = plug_flow(fastest_backend(), mask, kVelocity);
  const double recovery =
      residence_in(fastest_backend(), flow, {.diffusivity_m2_s = kDiffusivity, .wall_rate_m_s = kRate}).recovery;
  // A stirred tank, whose wall is behind a film of R / 4 D.
  const double damkoehler = 2 / radius / (1 / kRate + radius / (4 * kDiffusivity)) * 4 * kVoxel / kVelocity;
  MESSAGE("rate ", (1 / recovery - 1) / damkoehler, " of the stirred tank's");
  CHECK(relative_error(1 / recovery - 1, damkoehler) < 0.02);
}

TEST_CASE("a wall that takes all gives Graetz's Sherwood number") {
  constexpr double kGap = 16;
  constexpr double kVelocity = 50 * kDiffusivity / (kGap * kVoxel);
  const auto unconverted = [&](int length) {
    const PoreSpace pores(slit({length, 18, 1}, kGap, kY), Boundaries::sealed, Ordering::morton);
    const FlowDomain domain = pores.domain(kX);
    const auto velocity = [&](CellIndex cell) {
      const double y = (domain.cells.voxel_at(cell)[kY] - 0.5) / kGap;
      return Vector3{{6 * kVelocity * y * (1 - y), 0, 0}};
    };
    const FaceFlow flow =
        face_flow(fastest_backend(), {pores.mask(), domain, Boundaries::sealed, kX, kVoxel, velocity}, true);
    return residence_in(fastest_backend(), flow, {.diffusivity_m2_s = kDiffusivity, .wall_rate_m_s = 1e3}).recovery;
  };
  // On twice the gap: 7.541 (Shah and London 1978).
  const double sherwood = std::log(unconverted(100) / unconverted(200)) / 100 * 50 * kGap;
  MESSAGE("Sherwood number ", sherwood);
  CHECK(relative_error(sherwood, 7.541) < 0.02);
}

TEST_CASE("a tilted pipe holds the tracer for its own volume, without the extensions") {
  const Pipe tube(10, 2, kTilted);
  constexpr double kFlow = 1e-9;
  const auto velocity = [&](CellIndex cell) {
    const Vector3 position = tube.region.placement.position_m(pumice::to_vector(tube.region.cells().voxel_at(cell)));
    const double radial = length(position - dot(position, tube.axis) * tube.axis) / Pipe::kRadius;
    return 2 * kFlow / Pipe::kArea * (1 - radial * radial) * tube.axis;
  };
  const FaceFlow flow = face_flow(fastest_backend(), tube.region, velocity, std::array{kFlow, -kFlow}, true);
  CHECK(relative_error(residence_in(fastest_backend(), flow, {1e-8}).mean_s, Pipe::kArea * tube.length_m / kFlow) <
        0.01);
  double area = 0;
  for (const FaceFlow::Wall& wall : flow.walls) area += wall.area * flow.spacing_m * flow.spacing_m;
  CHECK(relative_error(area, 2 * kPi * Pipe::kRadius * tube.length_m) < 0.03);
}

TEST_CASE("a job of too many steps is refused before the first") {
  const FaceFlow flow = plug_flow(cpu_backend(), slit({100, 3, 1}, 1, kY), 1e-12);
  CHECK_THROWS_WITH_AS(measure_breakthrough(cpu_backend(), flow, {kDiffusivity}), doctest::Contains("tracer.max_steps"),
                       InputError);
}

TEST_CASE("at full size, the mean residence time is volume / flow" * doctest::skip(!long_tests_wanted())) {
  check_mean_residence(fastest_backend(), random_pack({96, 96, 96}, 8, 0.3, 1), 2);
}

TEST_CASE("at full size, a step spreads along a pipe as Taylor and Aris say" * doctest::skip(!long_tests_wanted())) {
  const double radius = std::sqrt(static_cast<double>(pipe({1, 66, 66}, 64, kX).fluid_count()) / kPi) * kVoxel;
  for (const double peclet : {10.0, 100.0}) {
    const double velocity = peclet * kDiffusivity / radius;
    const auto variance = [&](int length) {
      const FaceFlow flow =
          creeping_flow(fastest_backend(), pipe({length, 66, 66}, 64, kX), Boundaries::sealed, velocity);
      return residence_in(fastest_backend(), flow, {kDiffusivity}).variance_s2;
    };
    // The ends add the same to both. Between them the variance grows by 2 D_eff dx / U^3.
    const int length = peclet < 50 ? 400 : 1600;
    const double found = (variance(2 * length) - variance(length)) * std::pow(velocity, 3) / (2 * length * kVoxel);
    const double ratio = found / kDiffusivity / (1 + peclet * peclet / 48);
    MESSAGE("Pe ", peclet, ": ", ratio, " of Taylor-Aris");
    CHECK(std::abs(ratio - 1) < 0.02);
  }
}

}  // namespace
}  // namespace pumice::test
