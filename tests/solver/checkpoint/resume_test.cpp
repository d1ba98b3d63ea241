// Each method gives the same numbers however often it is stopped and resumed.
#include "geometry/regions/bed_voxels.hpp"
#include "geometry/regions/cut_links.hpp"
#include "geometry/shapes.hpp"
#include "solver/studies/bed.hpp"
#include "solver/studies/permeability.hpp"
#include "solver/tracer/tracer.hpp"
#include "tests/solver/checkpoint/sittings.hpp"
#include "tests/solver/flows/flows.hpp"

namespace pumice::test {
namespace {

TEST_CASE("a pulsatile flow resumes with its Windkessel, its means and its frames") {
  const Pipe pipe(6, 1, kTilted);
  const double flow = Pipe::flow_at_reynolds(30);
  const Waveform beat = waveform_of(0.1, [=](double phase) { return flow * (1 + 1.5 * std::sin(phase)); });
  FlowSetup setup = Pipe::blood({Inflow{beat}, Windkessel{1 / flow, flow / 100, 10 / flow}});
  setup.stop = {.until = Until::periodic, .tolerance = 1e-9, .max_cycles = 2};
  setup.frame_interval_s = 0.013;
  check_resumes(40, 1e-4, [&](Backend& backend, Checkpoints* checkpoints) {
    std::vector<double> numbers;
    const Kept kept(checkpoints, "numbers", [&](Archive& archive) { archive(numbers); });
    FlowObserver observer{.checkpoints = checkpoints};
    observer.on_sample = [&](const FlowSample& sample, auto&) { numbers.push_back(sample.openings[0].pressure_pa); };
    observer.on_frame = [&](const FlowFrame& frame) { numbers.push_back(frame.cells[7].pressure_pa); };
    const FlowMeans means = simulate_flow(backend, pipe.region, setup, observer).means.value_or(FlowMeans{});
    numbers.insert(numbers.end(), means.tawss_pa.begin(), means.tawss_pa.end());
    for (const FlowCell& cell : means.frame.cells) numbers.push_back(cell.pressure_pa);
    return numbers;
  });
}

TEST_CASE("a bed resumes within and between its velocities, and while it measures its lattice drag") {
  const BedShape bed =
      bed_in_box({{{{{1.3, 2.2, 0.6}}, 4}}}, {{Vector3{}, Vector3{{10, 10, 10}}}, {true, true, true}}, 1);
  const FlowRegion region = discretise(flow_geometry(bed), {.spacing_m = 1});
  const PackedSpan span(region, bed, kY);
  check_resumes(30, 1e-3, [&](Backend& backend, Checkpoints* checkpoints) {
    std::vector<double> numbers;
    for (const BedPoint& point : measure_bed(backend, span, {{1, 1}, {0.01, 0.5, 2}}, {.checkpoints = checkpoints})) {
      numbers.insert(numbers.end(), {point.gradient_pa_m, point.lattice_drag_pa_m});
    }
    return numbers;
  });
}

std::vector<double> permeabilities(Backend& backend, Checkpoints* checkpoints, const PoreSpace& pores,
                                   const PermeabilityOptions& options) {
  std::vector<double> numbers;
  const Kept kept(checkpoints, "numbers", [&](Archive& archive) { archive(numbers); });
  const auto take_field = [&](Axis axis, const Cells&, const FlowField& field) {
    std::visit([&](const auto& cells) { numbers.push_back(cells[cells.size() / 2].velocity[axis]); }, field);
  };
  const PermeabilityResult result =
      measure_permeability(backend, pores, options, {.on_field = take_field, .checkpoints = checkpoints});
  for (const AxisResult& axis : result.axes) {
    numbers.insert(numbers.end(), {axis.permeability_voxel2, axis.iteration_error.value_or(1) / 100,
                                   axis.diffusion.value_or(Diffusion{}).relative_diffusivity});
  }
  return numbers;
}

TEST_CASE("a permeability resumes within and between its axes, in each precision") {
  const PoreSpace pores(random_pack({12, 10, 8}, 2.5, 0.5, 1), Boundaries::sealed, Ordering::morton);
  for (const Precision precision : {Precision::float16, Precision::float32, Precision::float64}) {
    const bool is_half = precision == Precision::float16;
    const PermeabilityOptions options{.axes = {kZ, kX},
                                      .formation_factor = true,
                                      .solver = {.precision = precision, .accelerate = !is_half, .max_steps = 200}};
    check_resumes(15, is_half ? 1e-2 : 1e-4, [&](Backend& backend, Checkpoints* checkpoints) {
      return permeabilities(backend, checkpoints, pores, options);
    });
  }
}

TEST_CASE("a permeability resumes with true walls, and with grey voxels of both kinds") {
  const Periodic all{true, true, true};
  const BedVoxels bed =
      bed_voxels(bed_in_box({{{{{1.3, 2.2, 0.6}}, 4}}}, {{Vector3{}, Vector3{{10, 10, 10}}}, all}, 1), 1);
  const PoreSpace array(bed.mask, Boundaries::periodic, Ordering::morton);
  const PermeabilityOptions walled{
      .axes = {kY}, .true_walls = [&](const Cells& cells) { return cut_links(cells, all, bed.first_hit); }};
  check_resumes(8, 1e-4, [&](Backend& backend, Checkpoints* checkpoints) {
    return permeabilities(backend, checkpoints, array, walled);
  });

  std::array<Mask, 3> layers{Mask({6, 12, 2}), Mask({6, 12, 2}), Mask({6, 12, 2})};
  for (int i = 0; i < 6 * 12 * 2; ++i) layers[i / 6 % 12 / 4].set({i % 6, i / 6 % 12, i / 72}, true);
  const PoreSpace grey(layers[0], Boundaries::sealed, Ordering::morton, {{layers[1], 0.5, 1}, {layers[2], 0.3, 1e-3}});
  check_resumes(8, 1e-4, [&](Backend& backend, Checkpoints* checkpoints) {
    return permeabilities(backend, checkpoints, grey, {.axes = {kX, kY}});
  });
}

FaceFlow sheared_flow(Backend& backend, Boundaries boundaries) {
  const PoreSpace pores(slit({8, 6, 1}, 4, kY), boundaries, Ordering::morton);
  const FlowDomain domain = pores.domain(kX);
  const auto velocity = [&](CellIndex cell) { return Vector3{{1.0 * domain.cells.voxel_at(cell)[kY], 0, 0}}; };
  return face_flow(backend, {pores.mask(), domain, boundaries, kX, 1, velocity}, true);
}

TEST_CASE("a tracer resumes its breakthrough, and its dispersion") {
  check_resumes(60, 1e-5, [](Backend& backend, Checkpoints* checkpoints) {
    TracerSetup setup{1, Injection::pulse};
    setup.fluid_rate_per_s = 0.1;
    setup.until_s = 10;
    std::vector<double> numbers;
    const FaceFlow flow = sheared_flow(backend, Boundaries::sealed);
    for (const Passage& passage : measure_breakthrough(backend, flow, setup, {.checkpoints = checkpoints}).curve) {
      numbers.insert(numbers.end(), {passage.left, passage.pending});
    }
    return numbers;
  });
  check_resumes(1, 1e-4, [](Backend& backend, Checkpoints* checkpoints) {
    const FaceFlow flow = sheared_flow(backend, Boundaries::periodic);
    return std::vector{
        measure_dispersion(backend, flow, kX, {0.1}, {.checkpoints = checkpoints}).curve.back().coefficient_m2_s};
  });
}

}  // namespace
}  // namespace pumice::test
