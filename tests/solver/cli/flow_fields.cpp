// A flow's fields and wall, read back with VTK.
#include <vtkCellData.h>
#include <vtkDataArray.h>
#include <vtkDataSet.h>
#include <vtkNew.h>
#include <vtkPointData.h>
#include <vtkSmartPointer.h>
#include <vtkXMLGenericDataObjectReader.h>

#include <regex>

#include "tests/solver/cli/vessel.hpp"

namespace pumice::test {
namespace {

vtkSmartPointer<vtkDataSet> read_vtk(const std::filesystem::path& file) {
  REQUIRE(std::filesystem::exists(file));
  vtkNew<vtkXMLGenericDataObjectReader> reader;
  reader->SetFileName(file.c_str());
  reader->Update();
  return reader->GetOutputAsDataSet();
}

// The least and the largest value of a component, or of the magnitude.
std::array<double, 2> range(vtkFieldData* data, const char* name, int component = -1) {
  vtkDataArray* array = data->GetArray(name);
  REQUIRE_MESSAGE(array != nullptr, name);
  std::array<double, 2> ends{};
  array->GetRange(ends.data(), array->GetNumberOfComponents() == 1 ? 0 : component);
  return ends;
}

std::vector<std::pair<double, std::string>> read_series(const std::filesystem::path& file) {
  const std::string text = read_text(file);
  const std::regex entry(R"x(timestep="([^"]*)" file="([^"]*)")x");
  std::vector<std::pair<double, std::string>> files;
  for (std::sregex_iterator at(text.begin(), text.end(), entry); at != std::sregex_iterator(); ++at) {
    files.emplace_back(std::stod((*at)[1]), (*at)[2]);
  }
  return files;
}

TEST_CASE_FIXTURE(Vessel, "a pulsatile run writes series, means, and the indices on the user's surface") {
  write_wave(4);
  const Result result = solved("--set openings.in.waveform=wave.csv --set output.every=50ms");
  CHECK(relative_error(result.number("period"), 0.2) < 1e-12);
  CHECK(relative_error(result.number("openings/in/flow"), kFlowM3S) < 0.005);
  CHECK(relative_error(result.number("openings/in/max_flow"), 1.25 * kFlowM3S) < 0.005);

  const auto wall = read_vtk(folder / "out/wall.vtp");
  CHECK(wall->GetNumberOfCells() >= 192);
  CHECK(relative_error(wall->GetBounds()[0], 9e-3) < 1e-6);
  CHECK(relative_error(wall->GetBounds()[5], 34e-3) < 1e-6);
  // The stress never turns, so its mean is that of the mean flow.
  for (const double tawss : range(wall->GetPointData(), "TAWSS")) CHECK(relative_error(tawss, kWallStressPa) < 0.15);
  for (const double rrt : range(wall->GetPointData(), "RRT")) CHECK(relative_error(1 / rrt, kWallStressPa) < 0.15);
  CHECK(range(wall->GetPointData(), "OSI")[1] < 1e-3);
  CHECK(range(wall->GetPointData(), "wall_shear_stress", kZ)[0] > 0);
  const double mean_peak = range(read_vtk(folder / "out/mean.vti")->GetCellData(), "velocity", kZ)[1];
  CHECK(relative_error(mean_peak, 2 * kMeanSpeedMS) < 0.05);

  const auto frames = read_series(folder / "out/flow.pvd");
  REQUIRE(frames.size() >= 8);
  const auto walls = read_series(folder / "out/wall.pvd");
  REQUIRE(walls.size() == frames.size());
  CHECK(read_vtk(folder / "out" / walls.back().second)->GetNumberOfPoints() == wall->GetNumberOfPoints());
  // At a Womersley number near 1 the profile is all but steady.
  for (const auto& [time_s, file] : std::span(frames).last(4)) {
    const double peak = range(read_vtk(folder / "out" / file)->GetCellData(), "velocity", kZ)[1];
    CHECK(relative_error(peak, mean_peak * (1 + std::sin(2 * std::numbers::pi * time_s / 0.2) / 4)) < 0.02);
  }
}

TEST_CASE_FIXTURE(Vessel, "a table with no mean needs its unit, and gives an OSI of a half and a finite RRT") {
  write_wave(0);
  check_mentions(run("--set openings.in.waveform=wave.csv").err, {"mean of about 0", "waveform_unit"});
  const Result result = solved("--set 'openings.in={near: [10, 20, 30], waveform: wave.csv, waveform_unit: mL/min}'");
  CHECK(relative_error(result.number("openings/in/min_flow"), -1e-6 / 60) < 0.005);
  const auto wall = read_vtk(folder / "out/wall.vtp");
  for (const double osi : range(wall->GetPointData(), "OSI")) CHECK(std::abs(osi - 0.49) <= 0.01 + 1e-7);
  CHECK(std::isfinite(range(wall->GetPointData(), "RRT")[1]));
}

TEST_CASE_FIXTURE(Shell, "Taylor and Green's vortex has its energy, pressure, vorticity, Q and shear rate") {
  write_text(folder / "rock.yaml", R"(study: flow
geometry: {generate: {shape: box, size: 6.283185307 m}, spacing: 0.1963495408 m, periodic: [x, y, z]}
fluid: {density: 2 kg/m3, viscosity: 0.02 Pa s}
initial: {taylor_green: 1 m/s}
time: {until: 0.1 s}
output: {fields: [pressure, vorticity, q_criterion, shear_rate, wall_shear_stress], layout: sparse}
)");
  const Result result = solve();
  CHECK(result.text("status") == "finished");
  CHECK(relative_error(result.number("kinetic_energy"), 2 * std::pow(2 * std::numbers::pi, 3) / 8) < 0.01);
  CHECK(!result.has("wall_shear_stress/mean"));
  const auto fields = read_vtk(folder / "rock.out" / result.text("files/fields"));
  CHECK(fields->GetCellData()->GetArray("velocity") == nullptr);
  // The cells' centres miss the peaks by half a cell along each axis, which costs up to 3%.
  CHECK(relative_error(range(fields->GetCellData(), "pressure")[1], 2 * 6.0 / 16) < 0.06);
  CHECK(relative_error(range(fields->GetCellData(), "vorticity", kZ)[1], 2) < 0.06);
  CHECK(relative_error(range(fields->GetCellData(), "q_criterion")[1], 1) < 0.06);
  CHECK(relative_error(range(fields->GetCellData(), "shear_rate")[1], 2) < 0.06);
}

}  // namespace
}  // namespace pumice::test
