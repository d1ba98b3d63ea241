// The sheet that a person reads: the sample, a column for each axis, the resolution, notes and times.
#include "solver/output/permeability/summary.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "solver/output/permeability/sub_volumes.hpp"

namespace pumice {
namespace {

// A row for a part of the result that an axis may lack.
template <class Part, class Text>
Sheet::Row part_row(std::string label, const PermeabilityRecord& run, std::optional<Part> AxisResult::* part,
                    const Text& text) {
  return {std::move(label), entries_of(run.result.axes, [&](const AxisResult& along) {
            return (along.*part).has_value() ? Entry(text(*(along.*part))) : std::nullopt;
          })};
}

Sheet table_of_axes(std::string label, const SampleFacts& sample) {
  const auto heading = [](const SampleFacts::Along& along) { return axis_name(along.axis); };
  return Sheet().table({std::move(label), entries_of(sample.axes, heading)});
}

void add_connectivity_rows(Sheet& table, const SampleFacts& sample) {
  using Along = SampleFacts::Along;
  table.row("Connected porosity", sample.axes, [](const Along& along) { return percent(along.connected_porosity, 4); });
  table.row("Separate flow paths", sample.axes, [](const Along& along) { return std::to_string(along.paths); });
  table.row("Face pores that meet solid", sample.axes, [](const Along& along) {
    return along.face_mismatch ? Entry(percent(*along.face_mismatch)) : std::nullopt;
  });
}

void add_permeability_rows(Sheet& table, const PermeabilityRecord& run) {
  const auto& axes = run.result.axes;
  const SampleFacts& sample = run.sample;
  table.row(run.approximate() ? "Permeability (approximate), mD" : "Permeability, mD", axes,
            [&](const AxisResult& along) { return rounded(sample.millidarcy(along.permeability_voxel2), 4); });
  table.row("  in m2", axes, [&](const AxisResult& along) { return rounded(sample.m2(along.permeability_voxel2), 4); });
  table.row(
      part_row("  iteration error", run, &AxisResult::iteration_error, [](double error) { return percent(error, 2); }));
  table.row("  steps", axes, [](const AxisResult& along) { return std::to_string(along.steps); });
  if (!run.converged()) {
    table.row("  converged", axes, [](const AxisResult& along) { return along.converged ? "yes" : "NO"; });
  }
}

void add_transport_rows(Sheet& table, const PermeabilityRecord& run) {
  const auto diffusion = [&](const char* label, double Diffusion::* value) {
    return part_row(label, run, &AxisResult::diffusion,
                    [=](const Diffusion& known) { return rounded(known.*value, 4); });
  };
  const auto field = [&](const char* label, double FieldErrors::* error) {
    return part_row(label, run, &AxisResult::field_errors,
                    [=](const FieldErrors& known) { return percent(known.*error, 2); });
  };
  table
      .row(part_row("Hydraulic tortuosity", run, &AxisResult::hydraulic_tortuosity,
                    [](double tortuosity) { return rounded(tortuosity, 4); }))
      .row(diffusion("Formation factor", &Diffusion::formation_factor))
      .row(part_row("  iteration error", run, &AxisResult::diffusion,
                    [](const Diffusion& known) { return percent(known.iteration_error, 2); }))
      .row(diffusion("  relative diffusivity", &Diffusion::relative_diffusivity))
      .row(diffusion("  tortuosity factor", &Diffusion::tortuosity_factor))
      .row(field("Iteration error of the velocity", &FieldErrors::velocity))
      .row(field("  of the pressure", &FieldErrors::pressure))
      .row(field("  of the flux through a section", &FieldErrors::flux));
}

Sheet tensor_table(const SampleFacts& sample, const PermeabilityTensor& tensor, double tolerance) {
  const auto& k = tensor.principal_voxel2;
  // Rounding noise reads as 0.
  const auto millidarcy = [&](double voxel2) {
    return std::abs(voxel2) < 1e-6 * k[0] ? "0" : rounded(sample.millidarcy(voxel2), 4);
  };
  Sheet table;
  table.table({"Permeability tensor, mD", entries_of(kAxes, axis_name)});
  for (const Axis axis : kAxes) table.row(fmt::format("  {}", axis_name(axis)), tensor.voxel2[axis], millidarcy);
  if (k[2] >= (1 - tolerance) * k[0]) {
    return table.remark("The principal values are equal within the tolerance, so no axis stands out.");
  }
  table.row({"Principal values and their axes"});
  for (std::size_t n = 0; n < 3; ++n) {
    table.row(fmt::format("  {} mD", millidarcy(k[n])), tensor.principal_axes[n],
              [](double part) { return fmt::format("{:.3f}", std::abs(part) < 5e-4 ? 0 : part); });
  }
  if (k[1] >= (1 - tolerance) * k[0] || k[2] >= (1 - tolerance) * k[1])
    table.remark("Equal values share a plane, in which any axes would do.");
  return table;
}

}  // namespace

Sheet resolution_table(const PermeabilityRecord& run) {
  std::optional<Resolution> worst;
  for (const AxisResult& along : run.result.axes) {
    if (along.resolution && (!worst || along.resolution->wall_sensitivity > worst->wall_sensitivity)) {
      worst = along.resolution;
    }
  }
  if (!worst) return {};
  const auto width = [&](const char* label, std::size_t percentile) {
    return part_row(label, run, &AxisResult::resolution,
                    [=](const Resolution& known) { return fmt::format("{:.1f}", known.throat_width[percentile]); });
  };
  return table_of_axes("Resolution", run.sample)
      .row(width("Throat width, voxels: median", 1))
      .row(width("  narrowest tenth", 0))
      .row(width("  widest tenth", 2))
      .row(part_row("Change if walls move 1/4 voxel", run, &AxisResult::resolution,
                    [](const Resolution& known) { return percent(known.wall_sensitivity, 2); }))
      .remark(
          fmt::format("Half of the pressure is lost in throats up to {:.1f} voxels wide. Segmenting a scan can easily\n"
                      "move every wall by a quarter of a voxel, which would change the permeability by about {}.\n"
                      "This is apart from the iteration error: only finer voxels reduce it.",
                      worst->throat_width[1], percent(worst->wall_sensitivity, 2)));
}

Sheet sample_lines(const SampleFacts& sample) {
  Sheet lines;
  lines.line("Sample", sample.name)
      .line("Size", describe_box(sample.size, sample.voxel_size_m))
      .line("Boundaries", sample.boundaries == Boundaries::sealed ? "sealed sides" : "periodic")
      .line("Porosity", percent(sample.porosity, 4) + (sample.grey.empty() ? "" : ", with the pores of grey voxels"));
  if (sample.plug_area_m2) {
    lines.line("Plug",
               rounded(*sample.plug_area_m2, 4) + " m2 in section. Every figure refers to the plug, not to its box.");
  }
  for (const SampleFacts::Grey& grey : sample.grey) {
    lines.line(fmt::format("Grey label {}", grey.label),
               fmt::format("{} of the volume, at {} porosity and {} mD", percent(grey.volume_share, 4),
                           percent(grey.porosity, 4), rounded(grey.permeability_m2 / kMillidarcyM2, 4)));
  }
  return lines;
}

Sheet sample_lines(const PermeabilityRecord& run) {
  return sample_lines(run.sample)
      .line("Specific surface", rounded(run.specific_surface_per_m(), 4) + " m2 per m3 of sample");
}

Sheet connectivity_table(const SampleFacts& sample) {
  Sheet table = table_of_axes("", sample);
  add_connectivity_rows(table, sample);
  return table;
}

Sheet result_tables(const PermeabilityRecord& run) {
  Sheet tables = table_of_axes("", run.sample);
  add_permeability_rows(tables, run);
  add_connectivity_rows(tables, run.sample);
  add_transport_rows(tables, run);
  if (run.result.tensor) tables.add(tensor_table(run.sample, *run.result.tensor, run.options.tolerance));
  return tables;
}

std::string summary(const PermeabilityRecord& run) {
  Sheet sheet = sample_lines(run).add(result_tables(run)).add(resolution_table(run)).add(sub_volume_table(run));
  return sheet.notes(run.notes()).add(tracer_tables(run.tracers)).text() + '\n' +
         closing_lines(run, run.status(), run.result.peak_device_bytes).text();
}

}  // namespace pumice
