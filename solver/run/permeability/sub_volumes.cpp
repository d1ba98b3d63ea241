// A case's representative-volume series, from its plan to its files.
#include "solver/run/permeability/sub_volumes.hpp"

#include <fmt/core.h>

#include <cmath>

#include "solver/output/permeability/sub_volumes.hpp"
#include "solver/output/sheet.hpp"

namespace pumice {

SubVolumeRun::SubVolumeRun(const Case& input, const PreparedSample& sample)
    : sample_(&sample), plan_(input.at_key("permeability.sub_volumes", [&] {
        return plan_sub_volumes(sample.facts.size, input.sub_volumes);
      })) {}

std::string SubVolumeRun::plan_line() const {
  std::string text;
  for (const Blocks& blocks : plan_) {
    text += fmt::format("{}{} of {}", text.empty() ? "" : ", ", blocks.corners.size(), blocks.edge);
  }
  return plan_.empty() ? "" : labelled("Sub-volumes", text + " voxels");
}

double SubVolumeRun::share_before(std::size_t size, std::size_t cube) const {
  auto all = static_cast<double>(voxel_count(sample_->facts.size));
  double before = all;
  for (std::size_t i = 0; i < plan_.size(); ++i) {
    const std::size_t count = plan_[i].corners.size();
    all += std::pow(plan_[i].edge, 3) * static_cast<double>(count);
    before += std::pow(plan_[i].edge, 3) * static_cast<double>(i < size ? count : i == size ? cube : 0);
  }
  return before / all;
}

RunProgress SubVolumeRun::with_cubes_to_come(RunProgress progress) const {
  if (progress.share_done) *progress.share_done *= share_before(0, 0);
  return progress;
}

void SubVolumeRun::solve_and_write(const Run& run, const OutputFolder& folder, PermeabilityRecord& record) const {
  if (plan_.empty()) return;
  const Case& input = run.input();
  const auto report = [&](std::size_t size, std::size_t cube) {
    const Blocks& blocks = plan_[size];
    run.observer().on_progress(
        {fmt::format("Solving sub-volumes of {} voxels", blocks.edge),
         fmt::format("sub-volume {} of {}, {} voxels", cube + 1, blocks.corners.size(), blocks.edge),
         share_before(size, cube)});
  };
  const Stopwatch solving;
  record.whole = sub_volume_of(record.sample.porosity, record.result);
  record.series = measure_sub_volumes(run.backend(), sample_->pores, plan_, input.permeability,
                                      input.sub_volumes.scatter, report, run.checkpoints());
  record.seconds.solve += record.series.solve_seconds;
  record.seconds.setup += solving.seconds() - record.series.solve_seconds;

  // Corners are told in the image's own voxels, so that `geometry.crop` finds a cube again.
  for (SubVolumeSize& size : record.series.sizes) {
    for (Int3& corner : size.blocks.corners) {
      for (const Axis axis : kAxes) corner[axis] += input.geometry.crop[axis].value_or(VoxelRange{}).first;
    }
  }
  const Stopwatch writing;
  write_sub_volumes(folder, record);
  record.seconds.write += writing.seconds();
}

}  // namespace pumice
