// A case's tracer, from a study's steady flow to the output folder.
#include "solver/run/tracer/tracing.hpp"

#include <fmt/core.h>

#include "solver/case/key_list.hpp"
#include "solver/checkpoint/archive.hpp"
#include "solver/output/vtk/surface.hpp"
#include "solver/tracer/transport.hpp"

namespace pumice {
namespace {

constexpr int kUsualFrames = 4;

struct Place {
  const Mask& mask;
  const Cells& cells;
  const Placement& placement;
};

// With an axis, the dispersion along it. Without one, the breakthrough.
TracerRecord trace(Run& run, const OutputFolder& folder, const Place& place, const FaceFlow& flow,
                   std::optional<Axis> axis, std::string label) {
  const Case& input = run.input();
  TracerRecord record{std::move(label), input.tracer.setup};
  if (input.resolved.find("tracer.frames") == nullptr && !input.fields.empty()) record.setup.frames = kUsualFrames;
  record.volume_m3 = flow.volume_m3();
  record.flow_m3_s = flow.throughflow_m3_s();
  record.has_separate_paths = flow.parts.count > 1;

  std::vector<std::pair<double, std::string>> frames;
  const Kept kept(run.checkpoints(), "tracer", [&](Archive& archive) { archive(frames); });
  TracerObserver observer{.checkpoints = run.checkpoints()};
  observer.on_progress = [&](const TracerProgress& progress) {
    run.observer().on_progress({"Following the tracer",
                                fmt::format("{}: {:.4g} s, step {}", record.stem(), progress.time_s(), progress.steps),
                                progress.steps > 0 ? std::optional(progress.share_done) : std::nullopt});
  };
  observer.on_frame = [&](double time_s, std::span<const float> values) {
    const std::string stem = fmt::format("frames/{}_{:05}", record.stem(), frames.size());
    const std::array arrays{CellArray{"concentration", values.data()}};
    const std::filesystem::path file =
        write_fields(folder.staged(stem), place.mask, place.cells, arrays, place.placement, input.field_target);
    frames.emplace_back(time_s, stem + file.extension().string());
  };
  observer.on_progress({});
  input.at_key("tracer", [&] {
    if (axis) {
      record.found = measure_dispersion(run.backend(), flow, *axis, record.setup, observer);
    } else {
      record.found = measure_breakthrough(run.backend(), flow, record.setup, observer);
    }
  });
  write_curve(folder, record);
  if (!frames.empty()) folder.write(record.stem() + ".pvd", series_index(frames));
  return record;
}

template <class Real>
Vector3 vector_of(const Real* components) {
  return {{components[kX], components[kY], components[kZ]}};
}

Vector3 sum_over_cells(std::size_t cells, const CellVelocity& velocity) {
  Vector3 sum{};
  for (CellIndex cell = 0; cell < cells; ++cell) sum += velocity(cell);
  return team::sum(sum);
}

TracerRecord trace_whole_region(Run& run, const OutputFolder& folder, const FlowRegion& region,
                                std::span<const FlowCell> cells, std::span<const FlowSample::AtOpening> openings,
                                std::string label) {
  const Stopwatch watch;
  const CellVelocity velocity = [&](CellIndex cell) { return vector_of(cells[cell].velocity_m_s); };
  std::vector<double> flows_m3_s(openings.size());
  std::ranges::transform(openings, flows_m3_s.begin(), &FlowSample::AtOpening::flow_m3_s);
  std::optional<Axis> axis;
  if (region.openings.empty()) {
    const Vector3 total = sum_over_cells(region.cells().count(), velocity);
    axis =
        std::ranges::max(kAxes, {}, [&](Axis along) { return region.periodic[along] ? std::abs(total[along]) : -1; });
  }
  const FaceFlow faces =
      face_flow(run.backend(), region, velocity, flows_m3_s, run.input().tracer.setup.wall_rate_m_s > 0);
  TracerRecord record =
      trace(run, folder, {region.mask, region.cells(), region.placement}, faces, axis, std::move(label));
  record.seconds = watch.seconds();
  return record;
}

}  // namespace

void add_tracer_file_names(const Case& input, std::vector<std::string>& names) {
  if (!input.tracer.is_wanted()) return;
  names.insert(names.end(), {"tracer*.csv", "tracer*.svg", "tracer*.pvd", "frames/tracer_*.vt[iu]"});
}

TracerRecord trace_sample(Run& run, const OutputFolder& folder, const PreparedSample& sample, Axis axis,
                          const FlowField& flow) {
  const Stopwatch watch;
  const Case& input = run.input();
  const TracerCase& tracer = input.tracer;
  const Mask& mask = sample.pores.mask();
  const FlowDomain domain = sample.pores.domain(axis);
  const double edge_m = sample.placement.voxel_size_m;

  double scale = 1;
  const CellVelocity velocity = [&](CellIndex cell) {
    return scale * std::visit([&](const auto& cells) { return vector_of(cells[cell].velocity.data()); }, flow);
  };
  const double total = sum_over_cells(domain.cells.count(), velocity)[axis];
  const double superficial = total / static_cast<double>(sample.voxels);
  const double in_pores = total / static_cast<double>(domain.cells.total_count());
  const double scale_per_gradient = edge_m * edge_m / input.viscosity_pa_s;
  scale = scale_per_gradient * input.pressure_gradient_pa_m;
  if (tracer.superficial_velocity_m_s) scale = *tracer.superficial_velocity_m_s / superficial;
  if (tracer.peclet) scale = *tracer.peclet * tracer.setup.diffusivity_m2_s / tracer.peclet_length_m / in_pores;

  const bool is_sealed = input.boundaries == Boundaries::sealed;
  const FaceFlow faces = face_flow(run.backend(), {mask, domain, input.boundaries, axis, edge_m, velocity},
                                   tracer.setup.wall_rate_m_s > 0);
  TracerRecord record = trace(run, folder, {mask, domain.cells, sample.placement}, faces,
                              is_sealed ? std::nullopt : std::optional(axis), axis_name(axis));
  record.length_m = mask.size()[axis] * edge_m;
  record.superficial_velocity_m_s = scale * superficial;
  record.pressure_gradient_pa_m = scale / scale_per_gradient;
  record.seconds = watch.seconds();
  return record;
}

bool trace_region(Run& run, const OutputFolder& folder, const RegionFlow& flow, std::vector<TracerRecord>& tracers,
                  std::vector<std::string>& notes) try {
  return tracers.emplace_back(trace_whole_region(run, folder, flow.region, flow.cells, flow.openings, flow.label))
      .converged();
} catch (const InputError& error) {
  notes.emplace_back(error.what());
  return false;
}

void check_tracer(const Case& input, const FlowRegion& region, const FlowSetup& setup, const FlowPlan& plan) {
  if (!input.tracer.is_wanted()) return;
  if (setup.stop.until != Until::steady) {
    throw InputError(input.where("tracer") + " needs a steady flow. Set `time.until` to `steady`, with no waveform.");
  }
  if (region.openings.empty()) {
    if (region.periodic == Periodic{}) {
      throw InputError(input.where("tracer") + " has no way in or out. Name `openings`, or make an axis periodic.");
    }
    refuse_tracer_feed(input, "name `openings`");
    return;
  }
  double inflow_m3_s = 0;
  for (const OpeningCondition& opening : setup.openings) {
    if (const auto* inflow = std::get_if<Inflow>(&opening)) inflow_m3_s += std::abs(inflow->flow.mean());
  }
  if (inflow_m3_s == 0) return;
  const TracerSetup& tracer = input.tracer.setup;
  const double edge_m = region.placement.voxel_size_m;
  const double passage_s = static_cast<double>(region.cells().total_count()) * std::pow(edge_m, 3) / inflow_m3_s;
  const double by_diffusion = 4 * tracer.diffusivity_m2_s / (edge_m * edge_m);
  const double by_flow = plan.expected_peak_speed_m_s / edge_m;
  input.at_key("tracer", [&] {
    require_steps(least_duration_s(tracer, passage_s), 1 / (by_diffusion + by_flow), by_diffusion > by_flow, tracer);
  });
}

}  // namespace pumice
