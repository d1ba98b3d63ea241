// Writes a flow's fields: the series on another thread while the solver runs on, and then the last ones and the means.
#include "solver/run/flow/field_writer.hpp"

#include <fmt/core.h>

#include "solver/output/flow/wall.hpp"
#include "solver/output/vtk/surface.hpp"
#include "solver/sampling/gradients.hpp"

namespace pumice {
namespace {

template <class Floats>
bool is_finite(const HostArray<Floats>& array) {
  const std::span values(reinterpret_cast<const float*>(array.data()), array.size() * sizeof(Floats) / sizeof(float));
  return std::ranges::all_of(values, [](float value) { return std::isfinite(value); });
}

}  // namespace

std::vector<std::string> FieldWriter::file_names(const Case& input) {
  if (input.fields.empty()) return {};
  std::vector<std::string> names{"flow.vti", "flow.vtu", "mean.vti", "mean.vtu", "wall.vtp"};
  if (input.flow.setup.frame_interval_s) {
    names.insert(names.end(), {"flow.pvd", "wall.pvd", "frames/flow_*.vt[iu]", "frames/wall_*.vtp"});
  }
  return names;
}

bool FieldWriter::wants_cells(const Case& input) {
  return std::ranges::any_of(input.fields, [](Field field) { return field != Field::wall_shear_stress; });
}

FieldWriter::FieldWriter(const Case& input, const FlowRegion& region, const OutputFolder& folder)
    : input_(&input), region_(&region), folder_(&folder), target_(input.field_target) {}

bool FieldWriter::wants(Field field) const { return std::ranges::count(input_->fields, field) > 0; }

bool FieldWriter::wants_wall() const { return wants(Field::wall_shear_stress) && !region_->surface.triangles.empty(); }

void FieldWriter::wait() {
  if (writing_.valid()) writing_.get();
}

void FieldWriter::add_frame(FlowFrame frame) {
  wait();
  if (team::size() > 1) {
    write_frame(frame);  // only this thread may call on the others
    return;
  }
  writing_ = std::async(std::launch::async, [this, held = std::move(frame)] { write_frame(held); });
}

void FieldWriter::write_frame(const FlowFrame& frame) {
  // A flow may blow up between two of the solver's checks.
  if (!team::all(is_finite(frame.cells) && is_finite(frame.wall))) return;
  const std::string number = fmt::format("{:05}", frames_++);
  if (wants_cells(*input_)) cell_series_.emplace_back(frame.time_s, write_cells("frames/flow_" + number, frame.cells));
  if (wants_wall()) wall_series_.emplace_back(frame.time_s, write_on_wall("frames/wall_" + number, frame.wall));
}

std::string FieldWriter::write_on_wall(const std::string& stem, const HostArray<WallFlow>& wall,
                                       const std::optional<FlowMeans>& means) {
  return stem + write_wall(folder_->staged(stem), region_->surface, wall, means, target_).extension().string();
}

std::string FieldWriter::write_cells(const std::string& stem, const HostArray<FlowCell>& cells) {
  constexpr std::size_t kStride = sizeof(FlowCell) / sizeof(float);
  constexpr std::size_t kRotationStride = sizeof(CellRotation) / sizeof(float);
  const FlowCell& first = first_of(cells);
  std::vector<CellArray> arrays;
  if (wants(Field::velocity)) arrays.push_back({"velocity", first.velocity_m_s, 3, kStride});
  if (wants(Field::pressure)) arrays.push_back({"pressure", &first.pressure_pa, 1, kStride});
  if (wants(Field::shear_rate)) arrays.push_back({"shear_rate", &first.shear_rate_per_s, 1, kStride});
  HostArray<CellRotation> rotations;
  if (wants(Field::vorticity) || wants(Field::q_criterion))
    rotations = cell_rotations(*region_, first.velocity_m_s, kStride);
  if (wants(Field::vorticity)) arrays.push_back({"vorticity", first_of(rotations).vorticity_per_s, 3, kRotationStride});
  if (wants(Field::q_criterion)) arrays.push_back({"q_criterion", &first_of(rotations).q_per_s2, 1, kRotationStride});
  if (target_.layout == FieldLayout::automatic)
    target_.layout = choose_layout(region_->mask, arrays, available_host_bytes());
  const std::filesystem::path file =
      write_fields(folder_->staged(stem), region_->mask, region_->cells(), arrays, region_->placement, target_);
  return stem + file.extension().string();
}

void FieldWriter::end_series(FlowRecord& run) {
  wait();
  if (!cell_series_.empty()) folder_->write(run.files["series"] = "flow.pvd", series_index(cell_series_));
  if (!wall_series_.empty()) folder_->write(run.files["wall_series"] = "wall.pvd", series_index(wall_series_));
}

void FieldWriter::write_result(FlowRecord& run) {
  const FlowResult& result = run.result;
  if (wants_cells(*input_)) {
    run.files["fields"] = write_cells("flow", result.last_frame.cells);
    if (result.means) run.files["means"] = write_cells("mean", result.means->frame.cells);
  }
  if (wants_wall()) run.files["wall"] = write_on_wall("wall", result.last_frame.wall, result.means);
}

}  // namespace pumice
