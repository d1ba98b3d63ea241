// The bed study, from a case to its output folder.
#include "solver/run/study.hpp"

#include <fmt/format.h>

#include <ostream>

#include "solver/checkpoint/archive.hpp"
#include "solver/output/bed/record.hpp"
#include "solver/output/sheet.hpp"
#include "solver/output/slice_picture.hpp"
#include "solver/run/bed/new_case.hpp"
#include "solver/run/bed/prepare.hpp"
#include "solver/run/tracer/tracing.hpp"

namespace pumice {
namespace {

constexpr const char* kCurveName = "curve.csv";
constexpr const char* kPlotName = "curve.svg";
constexpr const char* kRadialName = "radial.csv";

std::string write_cells(const Case& input, const FlowRegion& region, const std::filesystem::path& stem,
                        std::span<const FlowCell> cells) {
  constexpr std::size_t kStride = sizeof(FlowCell) / sizeof(float);
  std::vector<CellArray> arrays;
  arrays.reserve(input.fields.size());
  for (const Field field : input.fields) {
    arrays.push_back(field == Field::velocity ? CellArray{"velocity", first_of(cells).velocity_m_s, 3, kStride}
                                              : CellArray{"pressure", &first_of(cells).pressure_pa, 1, kStride});
  }
  return write_fields(stem, region.mask, region.cells(), arrays, region.placement, input.field_target).filename();
}

// The steps that a velocity will take are not known, so those of the last one stand in.
RunProgress in_words(const BedRecord& record, const BedPoint& point, std::size_t count) {
  const std::size_t done = record.points.size();
  const auto steps = static_cast<double>(point.steps);
  const double usual = done == 0 ? 2000 : static_cast<double>(record.points.back().steps);
  return {
      fmt::format("Solving at {:.4g} m/s", point.velocity_m_s),
      fmt::format("velocity {} of {}: step {}, {} Pa/m", done + 1, count, point.steps, rounded(point.gradient_pa_m, 4)),
      (static_cast<double>(done) + steps / (steps + usual)) / static_cast<double>(count)};
}

void add_tracer(Run& run, const OutputFolder& folder, const FlowRegion& region, const BedPoint& point,
                std::span<const FlowCell> cells, BedRecord& record) {
  if (point.state != BedState::steady) {
    record.bed.notes.push_back(
        fmt::format("The tracer was not run at {:.4g} m/s, since it needs a steady flow.", point.velocity_m_s));
    return;
  }
  std::vector<FlowSample::AtOpening> openings;
  if (!region.openings.empty()) {
    const double flow_m3_s = point.velocity_m_s * region.openings[0].section.area_m2;
    openings = {{flow_m3_s, 0}, {-flow_m3_s, 0}};
  }
  const RegionFlow flow{region, cells, openings, std::to_string(record.points.size() + 1)};
  const std::size_t before = record.tracers.size();
  if (!trace_region(run, folder, flow, record.tracers, record.bed.notes)) record.status = Status::not_converged;
  if (record.tracers.size() > before) record.tracers.back().superficial_velocity_m_s = point.velocity_m_s;
}

void conclude(BedRecord& record, const PackedSpan& span, const OutputFolder& folder) {
  std::vector<double> velocities;
  std::vector<double> gradients;
  for (const BedPoint& point : record.points) {
    if (point.state == BedState::not_converged) continue;
    velocities.push_back(point.velocity_m_s);
    gradients.push_back(point.gradient_pa_m);
  }
  record.fit = fit_darcy_forchheimer(record.fluid, velocities, gradients);
  if (velocities.size() < record.points.size()) {
    if (record.status == Status::converged) record.status = Status::not_converged;
    record.bed.notes.emplace_back(
        "A velocity that has not converged is left out of the fit. If its lattice drag is above 100 %, "
        "choose a smaller spacing, and else raise `solver.max_steps`.");
  }
  write_curve(folder.staged(kCurveName), record);
  if (span.is_in_tube()) {
    record.ring_radii_m = span.ring_radii_m();
    record.ring_porosities = span.ring_porosities();
    write_radial_profiles(folder.staged(kRadialName), record);
  }
  if (!record.points.empty()) folder.write(kPlotName, curve_svg(record));
}

RunOutcome run_bed(Run& run) {
  const Case& input = run.input();
  BedRecord record{};
  GeometryCache* const cache = run.geometry_cache();
  const auto geometry = GeometryCache::keep(cache, cache_key(input, {"geometry", "bed.axis", "solver.ordering"}), [&] {
    CaseParticles read = read_particles(input, cache);
    run.end_reading(record);
    return bed_geometry(std::move(read), input);
  });
  const PreparedBed bed(input, *geometry);
  record.bed = bed.facts;
  record.fluid = bed.options.fluid;
  std::vector<std::string> names{kCurveName, kPlotName, kRadialName, "flow_*.vt[iu]"};
  add_tracer_file_names(input, names);
  const OutputFolder& folder = run.begin(record, names, memory_needed(bed, device_of(run.backend())));

  const std::vector<double>& velocities_m_s = bed.options.velocities_m_s;
  BedObserver observer{.wants_cells = !input.fields.empty() || input.tracer.is_wanted(),
                       .checkpoints = run.checkpoints()};
  const Kept kept(run.checkpoints(), "bed run", [&](Archive& archive) {
    archive(record.status, record.points, record.field_files, record.tracers, record.history, record.pictures.flow,
            record.bed.notes);
  });
  observer.on_progress = [&](const BedPoint& point) {
    record.history.push_back({point.velocity_m_s, point.steps, point.gradient_pa_m});
    run.observer().on_progress(in_words(record, point, velocities_m_s.size()));
  };
  observer.on_point = [&](const BedPoint& point, std::span<const FlowCell> cells) {
    if (input.tracer.is_wanted()) add_tracer(run, folder, bed.region, point, cells, record);
    record.points.push_back(point);
    add_pictures(record, bed.region, cells);
    if (input.fields.empty()) return;
    const Stopwatch writing;
    const std::filesystem::path stem = folder.staged(fmt::format("flow_{}", record.points.size()));
    record.field_files.push_back(write_cells(input, bed.region, stem, cells));
    record.seconds.write += writing.seconds();
    run.observer().on_written();
  };
  const Stopwatch clock;
  try {
    measure_bed(run.backend(), bed.span, bed.options, observer);
  } catch (const UnstableError& error) {
    record.status = Status::unstable;
    record.failure = fmt::format("At {:.4g} m/s: {}", velocities_m_s.at(record.points.size()), error.what());
  }
  record.seconds.solve = clock.seconds() - record.seconds.write;

  conclude(record, bed.span, folder);
  add_pictures(record, bed.region);
  return run.end(record, record.status, record.failure);
}

void check_bed(const Case& input, const PendingBackend& backend, std::ostream& sheet) {
  const BedGeometry geometry = bed_geometry(read_particles(input), input);
  const PreparedBed bed(input, geometry);
  const BedFluid& fluid = bed.options.fluid;
  const std::vector<double>& velocities = bed.options.velocities_m_s;
  const auto each = [&](const char* label, const auto& value_at) {
    return row(label, velocities, [&](double velocity_m_s) { return rounded(value_at(velocity_m_s), 3); });
  };
  sheet << bed_lines(bed.facts) << '\n'
        << each("Velocity, m/s", std::identity())
        << each("Reynolds", [&](double u) { return fluid.reynolds(u, bed.facts.diameter_m); })
        << each("Cell Reynolds", [&](double u) { return cell_reynolds(bed.span, fluid, u); })
        << each("Ergun, Pa/m", [&](double u) { return fluid.gradient_pa_m(bed.facts.ergun_law(), u); }) << '\n'
        << slice_picture(bed.region.mask) << note_lines(bed.facts.notes) << '\n';
  const DeviceInfo& device = device_of(*backend.get());
  const MemoryEstimate needed = memory_needed(bed, device);
  check_memory(device, needed.host_bytes, needed.device_bytes, sheet);
}

}  // namespace

StudyCommands bed_commands() { return {run_bed, check_bed, new_bed_case}; }

}  // namespace pumice
