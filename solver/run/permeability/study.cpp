// The permeability study, from a case to its output folder.
#include "solver/run/study.hpp"

#include <fmt/core.h>

#include <cmath>
#include <ostream>

#include "solver/checkpoint/archive.hpp"
#include "solver/output/permeability/report.hpp"
#include "solver/output/permeability/result_json.hpp"
#include "solver/output/permeability/sub_volumes.hpp"
#include "solver/output/permeability/summary.hpp"
#include "solver/output/sheet.hpp"
#include "solver/output/slice_picture.hpp"
#include "solver/run/permeability/field_output.hpp"
#include "solver/run/permeability/sub_volumes.hpp"
#include "solver/run/tracer/tracing.hpp"

namespace pumice {
namespace {

constexpr const char* kConvergenceName = "convergence.csv";
constexpr const char* kConvergenceHeader = "axis,steps,permeability_m2,permeability_mD,error\n";

std::string field_stem(Axis axis) { return fmt::format("flow_{}", axis_name(axis)); }

std::vector<std::string> file_names(const Case& input) {
  std::vector<std::string> names{kConvergenceName};
  if (input.sub_volumes.wanted) names.insert(names.end(), kSubVolumeFiles.begin(), kSubVolumeFiles.end());
  add_tracer_file_names(input, names);
  if (input.fields.empty()) return names;
  for (const Axis axis : input.permeability.axes) {
    for (const char* ending : {".vti", ".vtu"}) names.push_back(field_stem(axis) + ending);
  }
  return names;
}

std::string convergence_row(const SampleFacts& sample, const Progress& progress) {
  if (!std::isfinite(progress.permeability_voxel2)) return "";
  const bool has_error = progress.error && std::isfinite(*progress.error);
  return fmt::format("{},{},{:.10g},{:.10g},{}\n", axis_name(progress.axis), progress.steps,
                     sample.m2(progress.permeability_voxel2), sample.millidarcy(progress.permeability_voxel2),
                     has_error ? fmt::format("{:.4g}", *progress.error) : "");
}

// The error falls about exponentially from 1. Until it is known, a usual number of steps stands in.
double share_done(const PermeabilityRecord& record, const Progress& progress) {
  constexpr double kUsualSteps = 150;
  const PermeabilityOptions& options = record.options;
  const auto steps = static_cast<double>(progress.steps);
  const double by_error = progress.error && *progress.error < 1
                              ? std::log(*progress.error) / std::log(options.tolerance)
                              : std::min(steps / kUsualSteps, 0.25);
  const double of_axis = std::min(1.0, std::max(by_error, steps / static_cast<double>(options.solver.max_steps)));
  double axes = 0;
  double axes_done = 0;
  for (const SampleFacts::Along& along : record.sample.axes) {
    if (along.axis == progress.axis) axes_done = axes;
    if (along.paths > 0) ++axes;
  }
  return (axes_done + of_axis) / axes;
}

RunProgress in_words(const PermeabilityRecord& record, const Progress& progress) {
  return {fmt::format("Solving along {}", axis_name(progress.axis)),
          fmt::format("{}: step {}, {} mD{}", axis_name(progress.axis), progress.steps,
                      rounded(record.sample.millidarcy(progress.permeability_voxel2), 4),
                      progress.error ? ", error " + percent(*progress.error, 2) : ""),
          share_done(record, progress)};
}

MemoryEstimate memory_needed(const Case& input, const PreparedSample& sample, const DeviceInfo& device) {
  PermeabilityOptions options = input.permeability;
  options.true_walls = sample.cut_links;
  return estimate_memory(device, sample.pores, options, !input.fields.empty());
}

// Starting a GPU takes about 0.4 s, in which a few cores solve this many cells to 0.1%. Fields take twice the steps.
// The rule reads neither a clock nor the count of threads, so that a case gives the same bits each time.
bool is_quicker_on_cpu(const Case& input, const PoreSpace& pores) {
  constexpr std::size_t kMostCells = 300'000;
  const PermeabilityOptions& options = input.permeability;
  const bool takes_usual_steps = options.solver.accelerate && options.tolerance >= 1e-3 && pores.grey().empty() &&
                                 !input.tracer.is_wanted() && !input.sub_volumes.wanted;
  std::size_t cells = 0;
  for (const Axis axis : options.axes) cells += pores.connected_count(axis);
  return takes_usual_steps && cells * (input.fields.empty() ? 1 : 2) <= kMostCells;
}

RunOutcome run_permeability(Run& run) {
  const Case& input = run.input();
  PermeabilityRecord record;
  record.options = input.permeability;
  record.viscosity_pa_s = input.viscosity_pa_s;
  record.pressure_gradient_pa_m = input.pressure_gradient_pa_m;

  const auto kept = prepared_sample(input, run.geometry_cache(), [&] { run.end_reading(record); });
  const PreparedSample& sample = *kept;
  check_field_output(input, sample.pores.mask().size());
  record.sample = sample.facts;
  record.options.true_walls = sample.cut_links;
  record.options.outside = sample.outside;
  const SubVolumeRun cubes(input, sample);
  if (is_quicker_on_cpu(input, sample.pores)) run.prefer_cpu();
  const OutputFolder& folder =
      run.begin(record, file_names(input), memory_needed(input, sample, device_of(run.backend())));

  bool is_solved = false;
  const Kept state(run.checkpoints(), "permeability run", [&](Archive& archive) {
    archive(is_solved, record.result, record.field_files, record.tracers, record.history, record.pictures.flow);
  });
  PermeabilityObserver study{.checkpoints = run.checkpoints()};
  study.on_progress = [&](const Progress& progress) {
    // A run that resumes in a tracer solves that axis again.
    if (progress.steps == 2)
      std::erase_if(record.history, [&](const Progress& old) { return old.axis == progress.axis; });
    record.history.push_back(progress);
    run.observer().on_progress(cubes.with_cubes_to_come(in_words(record, progress)));
  };
  FieldOutput fields(input, sample, run.backend());
  if (!input.fields.empty()) {
    study.frames = input.field_steps.time_median.value_or(0);
    study.on_frame = [&](const FlowField& flow) { fields.add_frame(flow); };
    study.on_field = [&](Axis axis, const Cells& cells, const FlowField& flow) {
      const Stopwatch writing;
      const std::filesystem::path file = fields.write(folder.staged(field_stem(axis)), cells, flow);
      record.field_files.push_back({axis, file.filename()});
      record.seconds.write += writing.seconds();
      run.observer().on_written();
    };
  }
  if (input.tracer.is_wanted()) {
    study.on_field = [&, write = study.on_field](Axis axis, const Cells& cells, const FlowField& flow) {
      record.tracers.push_back(trace_sample(run, folder, sample, axis, flow));
      record.seconds.solve += record.tracers.back().seconds;
      if (write) write(axis, cells, flow);
    };
  }
  // Fields take more steps than the permeability, so none are asked for just to be shown.
  if (study.on_field) {
    study.on_field = [&, use = study.on_field](Axis axis, const Cells& cells, const FlowField& flow) {
      use(axis, cells, flow);
      add_pictures(record, sample.pores, axis, cells, flow);
    };
  }
  if (!is_solved) record.result = measure_permeability(run.backend(), sample.pores, record.options, study);
  is_solved = true;
  record.seconds.setup += record.result.setup_seconds;
  record.seconds.solve += record.result.solve_seconds;
  cubes.solve_and_write(run, folder, record);

  std::string convergence = kConvergenceHeader;
  for (const Progress& progress : record.history) convergence += convergence_row(record.sample, progress);
  folder.write(kConvergenceName, convergence);
  add_pictures(record, sample.pores);
  return run.end(record, record.status());
}

void check_permeability(const Case& input, const PendingBackend& backend, std::ostream& sheet) {
  const PreparedSample sample = prepare(load_sample(input), input);
  check_field_output(input, sample.pores.mask().size());
  const SubVolumeRun cubes(input, sample);
  sheet << sample_lines(sample.facts) << cubes.plan_line();
  if (input.geometry.is_image()) sheet << labelled("Values", describe_labels(input));
  sheet << connectivity_table(sample.facts) << '\n'
        << slice_picture(sample.pores.mask()) << note_lines(sample.facts.notes) << '\n';
  const DeviceInfo& device = device_of(*backend.get());
  const MemoryEstimate needed = memory_needed(input, sample, device);
  check_memory(device, needed.host_bytes, needed.device_bytes, sheet);
}

std::string new_permeability_case(const NewCaseOptions& options) {
  if (options.unit) throw InputError("--unit is for the surface of a flow. Leave it out, and set `voxel_size`.");
  return "study: permeability\ngeometry:\n" + new_image_lines(options.geometry) +
         R"(  # crop: {x: [0, 128], y: [0, 128], z: [0, 128]}
permeability:
  axes: [x, y, z]
  boundaries: sealed    # as in the laboratory; or periodic
  tolerance: 0.1 %
  formation_factor: false
  # sub_volumes: auto   # is the sample large enough?
output:
  fields: [velocity, pressure]    # [] writes none
)";
}

}  // namespace

StudyCommands permeability_commands() { return {run_permeability, check_permeability, new_permeability_case}; }

}  // namespace pumice
