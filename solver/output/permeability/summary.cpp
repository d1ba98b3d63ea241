// The sheet that a person reads: the sample, a column for each axis, the resolution, notes and times.
#include "solver/output/permeability/summary.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "solver/output/permeability/sub_volumes.hpp"
#include "solver/output/sheet.hpp"

namespace pumice {
namespace {

using pumice::row;

// A row for a part of the result that an axis may lack.
template <class Part, class Text>
std::string row(std::string_view label, const PermeabilityRecord& run, std::optional<Part> AxisResult::* part,
                const Text& text) {
  return row(label, run.result.axes, [&](const AxisResult& along) {
    return (along.*part).has_value() ? Entry(text(*(along.*part))) : std::nullopt;
  });
}

std::string axis_heading(std::string_view label, const SampleFacts& sample) {
  return '\n' + row(label, sample.axes, [](const SampleFacts::Along& along) { return axis_name(along.axis); });
}

std::string connectivity_rows(const SampleFacts& sample) {
  using Along = SampleFacts::Along;
  return row("Connected porosity", sample.axes,
             [](const Along& along) { return percent(along.connected_porosity, 4); }) +
         row("Separate flow paths", sample.axes, [](const Along& along) { return std::to_string(along.paths); }) +
         row("Face pores that meet solid", sample.axes, [](const Along& along) {
           return along.face_mismatch ? Entry(percent(*along.face_mismatch)) : std::nullopt;
         });
}

std::string permeability_rows(const PermeabilityRecord& run) {
  const auto& axes = run.result.axes;
  const SampleFacts& sample = run.sample;
  std::string rows =
      row(run.approximate() ? "Permeability (approximate), mD" : "Permeability, mD", axes,
          [&](const AxisResult& along) { return rounded(sample.millidarcy(along.permeability_voxel2), 4); });
  rows +=
      row("  in m2", axes, [&](const AxisResult& along) { return rounded(sample.m2(along.permeability_voxel2), 4); });
  rows += row("  iteration error", run, &AxisResult::iteration_error, [](double error) { return percent(error, 2); });
  rows += row("  steps", axes, [](const AxisResult& along) { return std::to_string(along.steps); });
  if (!run.converged()) {
    rows += row("  converged", axes, [](const AxisResult& along) { return along.converged ? "yes" : "NO"; });
  }
  return rows;
}

std::string transport_rows(const PermeabilityRecord& run) {
  const auto diffusion = [&](std::string_view label, double Diffusion::* value) {
    return row(label, run, &AxisResult::diffusion, [=](const Diffusion& known) { return rounded(known.*value, 4); });
  };
  const auto field = [&](std::string_view label, double FieldErrors::* error) {
    return row(label, run, &AxisResult::field_errors,
               [=](const FieldErrors& known) { return percent(known.*error, 2); });
  };
  return row("Hydraulic tortuosity", run, &AxisResult::hydraulic_tortuosity, [](double t) { return rounded(t, 4); }) +
         diffusion("Formation factor", &Diffusion::formation_factor) +
         row("  iteration error", run, &AxisResult::diffusion,
             [](const Diffusion& known) { return percent(known.iteration_error, 2); }) +
         diffusion("  relative diffusivity", &Diffusion::relative_diffusivity) +
         diffusion("  tortuosity factor", &Diffusion::tortuosity_factor) +
         field("Iteration error of the velocity", &FieldErrors::velocity) +
         field("  of the pressure", &FieldErrors::pressure) +
         field("  of the flux through a section", &FieldErrors::flux);
}

std::string tensor_table(const SampleFacts& sample, const PermeabilityTensor& tensor, double tolerance) {
  // Rounding noise reads as 0.
  const auto millidarcy = [&](double voxel2) {
    return std::abs(voxel2) < 1e-6 * tensor.principal_voxel2[0] ? "0" : rounded(sample.millidarcy(voxel2), 4);
  };
  std::string table = '\n' + row("Permeability tensor, mD", kAxes, axis_name);
  for (const Axis axis : kAxes) table += row(fmt::format("  {}", axis_name(axis)), tensor.voxel2[axis], millidarcy);
  if (tensor.principal_voxel2[2] >= (1 - tolerance) * tensor.principal_voxel2[0]) {
    return table + "The principal values are equal within the tolerance, so no axis stands out.\n";
  }
  table += "Principal values and their axes\n";
  for (std::size_t n = 0; n < 3; ++n) {
    table += row(fmt::format("  {} mD", millidarcy(tensor.principal_voxel2[n])), tensor.principal_axes[n],
                 [](double part) { return fmt::format("{:.3f}", std::abs(part) < 5e-4 ? 0 : part); });
  }
  const auto& k = tensor.principal_voxel2;
  if (k[1] >= (1 - tolerance) * k[0] || k[2] >= (1 - tolerance) * k[1])
    table += "Equal values share a plane, in which any axes would do.\n";
  return table;
}

std::string resolution_table(const PermeabilityRecord& run) {
  std::optional<Resolution> worst;
  for (const AxisResult& along : run.result.axes) {
    if (along.resolution && (!worst || along.resolution->wall_sensitivity > worst->wall_sensitivity)) {
      worst = along.resolution;
    }
  }
  if (!worst) return "";
  const auto width = [&](std::string_view label, std::size_t percentile) {
    return row(label, run, &AxisResult::resolution,
               [=](const Resolution& known) { return fmt::format("{:.1f}", known.throat_width[percentile]); });
  };
  const std::string meaning = fmt::format(
      "Half of the pressure is lost in throats up to {:.1f} voxels wide. Segmenting a scan can easily\n"
      "move every wall by a quarter of a voxel, which would change the permeability by about {}.\n"
      "This is apart from the iteration error: only finer voxels reduce it.\n",
      worst->throat_width[1], percent(worst->wall_sensitivity, 2));
  return axis_heading("Resolution", run.sample) + width("Throat width, voxels: median", 1) +
         width("  narrowest tenth", 0) + width("  widest tenth", 2) +
         row("Change if walls move 1/4 voxel", run, &AxisResult::resolution,
             [](const Resolution& known) { return percent(known.wall_sensitivity, 2); }) +
         meaning;
}

}  // namespace

std::string sample_lines(const SampleFacts& sample) {
  std::string grey_lines;
  for (const SampleFacts::Grey& grey : sample.grey) {
    grey_lines += labelled(fmt::format("Grey label {}", grey.label),
                           fmt::format("{} of the volume, at {} porosity and {} mD", percent(grey.volume_share, 4),
                                       percent(grey.porosity, 4), rounded(grey.permeability_m2 / kMillidarcyM2, 4)));
  }
  return labelled("Sample", sample.name) + labelled("Size", describe_box(sample.size, sample.voxel_size_m)) +
         labelled("Boundaries", sample.boundaries == Boundaries::sealed ? "sealed sides" : "periodic") +
         labelled("Porosity",
                  percent(sample.porosity, 4) + (sample.grey.empty() ? "" : ", with the pores of grey voxels")) +
         grey_lines;
}

std::string connectivity_table(const SampleFacts& sample) {
  return axis_heading("", sample) + connectivity_rows(sample);
}

std::string summary(const PermeabilityRecord& run) {
  std::string sheet = sample_lines(run.sample);
  sheet += labelled("Specific surface", rounded(run.specific_surface_per_m(), 4) + " m2 per m3 of sample");
  sheet += axis_heading("", run.sample) + permeability_rows(run) + connectivity_rows(run.sample) + transport_rows(run);
  if (run.result.tensor) sheet += tensor_table(run.sample, *run.result.tensor, run.options.tolerance);
  return sheet + resolution_table(run) + sub_volume_table(run) + note_lines(run.notes()) + tracer_lines(run.tracers) +
         '\n' + closing_lines(run, run.status(), run.result.peak_device_bytes);
}

}  // namespace pumice
