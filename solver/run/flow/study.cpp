// The flow study, from a case to its output folder.
#include "solver/run/study.hpp"

#include <fmt/format.h>

#include <ostream>

#include "solver/checkpoint/archive.hpp"
#include "solver/output/flow/curves.hpp"
#include "solver/output/flow/report.hpp"
#include "solver/output/flow/result_json.hpp"
#include "solver/output/flow/summary.hpp"
#include "solver/output/flow/wall.hpp"
#include "solver/output/sheet.hpp"
#include "solver/output/slice_picture.hpp"
#include "solver/run/flow/field_writer.hpp"
#include "solver/run/flow/new_case.hpp"
#include "solver/run/flow/prepare.hpp"
#include "solver/run/tracer/tracing.hpp"

namespace pumice {
namespace {

// The change falls about exponentially from 1: in a periodic flow tenfold a cycle, and three cycles are usual.
double share_done(const StopRule& stop, double period_s, const FlowProgress& progress) {
  if (stop.until == Until::time) return progress.time_s / stop.time_s;
  const double change = std::clamp(progress.change.value_or(1), stop.tolerance, 1.0);
  if (stop.until == Until::steady) return std::max(0.1, std::log(change) / std::log(stop.tolerance));
  const double cycles =
      progress.change ? progress.cycles + std::max(1.0, std::ceil(std::log10(change / stop.tolerance))) : 3;
  return progress.time_s / period_s / std::min<double>(cycles, stop.max_cycles);
}

RunProgress in_words(const PreparedFlow& flow, const FlowProgress& progress) {
  const StopRule& stop = flow.setup.stop;
  const std::optional<double>& period_s = flow.facts.plan.period_s;
  const double by_steps =
      stop.max_steps ? static_cast<double>(progress.steps) / static_cast<double>(*stop.max_steps) : 0;
  const double done = std::max(by_steps, share_done(stop, period_s.value_or(1), progress));
  return {
      "Solving",
      fmt::format("{}{:.4g} s, step {}{}", period_s ? fmt::format("cycle {}: ", progress.cycles + 1) : "",
                  progress.time_s, progress.steps, progress.change ? ", change " + percent(*progress.change, 2) : ""),
      progress.time_s > 0 ? std::optional(done) : std::nullopt};
}

std::string why_not_converged(const StopRule& stop, const FlowProgress& progress) {
  if (stop.max_steps && progress.steps + 2 > *stop.max_steps) {
    return fmt::format("The run was cut short after {} steps. Raise `solver.max_steps`.", progress.steps);
  }
  if (stop.until == Until::periodic) {
    return fmt::format(
        "The flow is not periodic to {:g} % after {} cycles. Raise `time.max_cycles` or, if it differs from beat to "
        "beat, `time.tolerance`.",
        100 * stop.tolerance, progress.cycles);
  }
  return fmt::format(
      "The flow has not settled to {:g} %. If it is unsteady, run it until a time, with `time.means_from`.",
      100 * stop.tolerance);
}

void conclude(FlowRecord& record, const Case& input, const PreparedFlow& flow, const FlowCurves& curves) {
  const FlowResult& result = record.result;
  const StopRule& stop = flow.setup.stop;
  record.status = stop.until == Until::time ? Status::finished : Status::converged;
  record.notes.insert(record.notes.end(), result.notes.begin(), result.notes.end());
  if (!result.converged) {
    record.status = Status::not_converged;
    record.notes.push_back(why_not_converged(stop, result.progress));
  }
  if (result.means && (result.progress.cycles > 0 || input.flow.means_from_s)) {
    record.reports_means = true;
    record.ranges = curves.ranges(result.means->from_s, result.means->to_s);
  }
  record.shear_stress = shear_stress_of(flow.region.surface, record);
  record.seconds.setup += result.setup_seconds;
  record.seconds.solve = result.solve_seconds;
}

void add_tracer(Run& run, const OutputFolder& folder, const FlowRegion& region, FlowRecord& record) {
  if (record.status != Status::converged) {
    record.notes.emplace_back("The tracer was not run, since it needs a steady flow.");
    return;
  }
  const RegionFlow flow{region, record.result.last_frame.cells, record.result.last.openings};
  if (!trace_region(run, folder, flow, record.tracers, record.notes)) record.status = Status::not_converged;
  for (const TracerRecord& tracer : record.tracers) record.seconds.solve += tracer.seconds;
}

MemoryEstimate memory_needed(const Case& input, const FlowFacts& facts, const DeviceInfo& device) {
  // The last frame and the means, or the frame being written and the next.
  const std::size_t frame_bytes =
      FieldWriter::wants_cells(input) ? 2 * facts.cells / team::size() * sizeof(FlowCell) : 0;
  const std::size_t device_bytes = device.is_gpu ? facts.plan.device_bytes : 0;
  return {device_bytes, frame_bytes + facts.plan.device_bytes - device_bytes};
}

RunOutcome run_flow(Run& run) {
  const Case& input = run.input();
  auto record = FlowRecord();  // with braces, GCC 12 wrongly warns of an uninitialised string
  const PreparedFlow flow = [&] {
    GeometryCache* const cache = run.geometry_cache();
    const auto geometry =
        GeometryCache::keep(cache, cache_key(input, {"geometry"}), [&] { return load_geometry(input, cache); });
    run.end_reading(record);
    return prepare_flow(input, *geometry, cache);
  }();
  check_tracer(input, flow.region, flow.setup, flow.facts.plan);
  record.flow = flow.facts;
  record.notes = flow.facts.notes;
  record.result.progress.time_step_s = flow.facts.plan.time_step_s;
  std::vector<std::string> names = FlowCurves::file_names();
  std::ranges::copy(FieldWriter::file_names(input), std::back_inserter(names));
  add_tracer_file_names(input, names);
  const OutputFolder& folder = run.begin(record, names, memory_needed(input, flow.facts, device_of(run.backend())));

  FlowCurves curves(folder, flow.facts);
  FieldWriter fields(input, flow.region, folder);
  FlowObserver observer{.wants_cells = FieldWriter::wants_cells(input) || input.tracer.is_wanted(),
                        .checkpoints = run.checkpoints()};
  bool is_solved = false;
  const Kept kept(run.checkpoints(), "flow run", [&](Archive& archive) {
    archive.set_cells(flow.region.cells().count());
    archive(curves, fields, is_solved, record.result);
  });
  observer.on_sample = [&](const FlowSample& sample, const FlowProgress& progress) {
    curves.add(sample, progress);
    record.result.progress = progress;
    run.observer().on_progress(in_words(flow, progress));
  };
  observer.on_lead_in = [&](const FlowProgress& progress) {
    run.observer().on_progress({"Setting the fluid in motion", fmt::format("starting: step {}", progress.steps), {}});
  };
  observer.on_frame = [&](FlowFrame&& frame) { fields.add_frame(std::move(frame)); };
  Stopwatch clock;
  try {
    if (!is_solved) record.result = simulate_flow(run.backend(), flow.region, flow.setup, observer);
    is_solved = true;
    conclude(record, input, flow, curves);
    if (input.tracer.is_wanted()) add_tracer(run, folder, flow.region, record);
  } catch (const UnstableError& error) {
    record.status = Status::unstable;
    record.failure = error.what();
    if (!is_solved)
      record.failure += " If the flow is turbulent, `collision: cumulant` with a `subgrid` model needs less.";
    record.seconds.solve = clock.seconds();
  }

  clock.lap();
  record.history = curves.close();
  add_pictures(record, flow.region);
  fields.end_series(record);
  if (record.status != Status::unstable) fields.write_result(record);
  record.seconds.write = clock.seconds();
  return run.end(record, record.status, record.failure);
}

// The openings are listed even if the case cannot run, which is when they are most needed.
PreparedFlow prepare_or_list(const Case& input, const CaseGeometry& geometry, std::ostream& sheet) {
  try {
    return prepare_flow(input, geometry);
  } catch (const std::runtime_error&) {
    std::vector<OpeningFacts> found;
    found.reserve(geometry.flow.openings.size());
    for (const auto& [section, face] : geometry.flow.openings)
      found.push_back({face ? face->name() : "-", section, "-"});
    sheet << opening_table(found, geometry.unit, geometry.spacing_m) << note_lines(geometry.flow.notes);
    throw;
  }
}

void check_flow(const Case& input, const PendingBackend& backend, std::ostream& sheet) {
  const CaseGeometry geometry = load_geometry(input);
  const Vector3 size = 1 / geometry.unit.metres * (geometry.flow.high_m - geometry.flow.low_m);
  sheet << labelled("Geometry", geometry.name)
        << labelled("Size", fmt::format("{:.4g} {}", fmt::join(size, " x "), geometry.unit.name));
  const PreparedFlow flow = prepare_or_list(input, geometry, sheet);
  const FlowFacts& facts = flow.facts;
  check_tracer(input, flow.region, flow.setup, facts.plan);
  std::vector<OpeningFacts> openings = facts.openings;
  openings.insert(openings.end(), flow.closed.begin(), flow.closed.end());
  sheet << lattice_lines(facts)
        << labelled("Walls", facts.walls.empty() ? "none" : fmt::to_string(fmt::join(facts.walls, ", ")))
        << opening_table(openings, facts.unit, facts.spacing_m).add(plan_lines(facts)) << '\n'
        << slice_picture(flow.region.mask, input.flow.surface.empty() ? Depth::middle : Depth::all)
        << note_lines(facts.notes) << '\n';
  const DeviceInfo& device = device_of(*backend.get());
  const MemoryEstimate needed = memory_needed(input, facts, device);
  check_memory(device, needed.host_bytes, needed.device_bytes, sheet);
}

}  // namespace

StudyCommands flow_commands() { return {run_flow, check_flow, new_flow_case}; }

}  // namespace pumice
