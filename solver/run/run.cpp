// One run, from a case to its output folder.
#include "solver/run/run.hpp"

#include <fmt/core.h>

#include <cmath>

#include "platform/stopwatch.hpp"
#include "solver/output/folder.hpp"
#include "solver/output/result_json.hpp"
#include "solver/run/field_output.hpp"

namespace pumice {
namespace {

constexpr const char* kCaseName = "case.yaml";
constexpr const char* kConvergenceName = "convergence.csv";
constexpr const char* kConvergenceHeader = "axis,steps,permeability_m2,permeability_mD,error\n";

std::string field_stem(Axis axis) { return fmt::format("flow_{}", axis_name(axis)); }

std::vector<std::string> file_names(const Case& input) {
  std::vector<std::string> names{kResultName, kCaseName, kConvergenceName};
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

}  // namespace

PendingBackend start_backend(std::optional<BackendKind> kind, int device) {
  return std::async(std::launch::async, [=] { return open_backend(kind, device); });
}

RunRecord run_case(const Case& input, const PendingBackend& backend, const OutputOptions& output,
                   const RunObserver& observer) {
  const Stopwatch whole;
  Stopwatch part;
  RunRecord run{};
  run.options = input.permeability;
  run.viscosity_pa_s = input.viscosity_pa_s;
  run.pressure_gradient_pa_m = input.pressure_gradient_pa_m;
  run.folder = output.folder.empty() ? std::filesystem::path(input.file).replace_extension(".out") : output.folder;

  Sample loaded = load_sample(input);
  run.seconds.read = part.lap();
  const PreparedSample sample = prepare(std::move(loaded), input);
  check_field_output(input, sample.pores.mask().size());
  run.sample = sample.facts;
  run.device = device_of(*backend.get());
  observer.on_start(run.sample, run.device);
  OutputFolder folder(run.folder, file_names(input));
  folder.write(kCaseName, input.resolved_yaml());
  run.seconds.setup = part.lap();

  std::string convergence = kConvergenceHeader;
  PermeabilityObserver study;
  study.on_progress = [&](const Progress& progress) {
    convergence += convergence_row(run.sample, progress);
    observer.on_progress(progress);
  };
  FieldOutput fields(input, sample, *backend.get());
  if (!input.fields.empty()) {
    study.frames = input.field_steps.time_median.value_or(0);
    study.on_frame = [&](const FlowField& flow) { fields.add_frame(flow); };
    study.on_field = [&](Axis axis, const Cells& cells, const FlowField& flow) {
      const Stopwatch writing;
      const std::filesystem::path file = fields.write(folder.staged(field_stem(axis)), cells, flow);
      run.field_files.push_back({axis, file.filename()});
      run.seconds.write += writing.seconds();
      observer.on_written();
    };
  }
  run.result = measure_permeability(*backend.get(), sample.pores, input.permeability, study);
  run.seconds.setup += run.result.setup_seconds;
  run.seconds.solve = run.result.solve_seconds;

  part.lap();
  folder.write(kConvergenceName, convergence);
  run.seconds.write += part.lap();
  run.seconds.total = whole.seconds();
  run.peak_host_bytes = peak_host_bytes();
  folder.write(kResultName, result_json(run));
  observer.on_written();
  run.earlier_folder = folder.commit(output.overwrite);
  return run;
}

}  // namespace pumice
