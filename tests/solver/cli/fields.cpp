// The written fields, read back with VTK.
#include <vtkCellData.h>
#include <vtkDataArray.h>
#include <vtkImageData.h>
#include <vtkNew.h>
#include <vtkXMLImageDataReader.h>

#include "tests/solver/cli/program.hpp"

namespace pumice::test {
namespace {

TEST_CASE_FIXTURE(Shell, "the fields obey Darcy's law in SI, and lie where the crop was taken") {
  write_rock(duct_along_y());
  const Result result = solve(
      "--set 'geometry.crop={y: [10, 30]}' --set 'fluid.viscosity=4 cP' --set 'permeability.pressure_gradient=2 "
      "bar/m'");
  vtkNew<vtkXMLImageDataReader> reader;
  reader->SetFileName((folder / "rock.out" / result.text("fields/y/file")).c_str());
  reader->Update();
  vtkImageData& image = *reader->GetOutput();
  REQUIRE(image.GetNumberOfCells() == 20 * 20 * 40);
  CHECK(relative_error(image.GetBounds()[2], 9.5 * 2e-6) < 1e-9);

  double mean_velocity = 0;
  for (vtkIdType cell = 0; cell < image.GetNumberOfCells(); ++cell) {
    mean_velocity += image.GetCellData()->GetArray("velocity")->GetComponent(cell, kY) / (20 * 20 * 40);
  }
  CHECK(relative_error(mean_velocity, kDuctVoxel2 * 4e-12 * 2e5 / 4e-3) < 1e-3);
  // The first voxel of the duct lies 19.5 voxels from the outlet.
  const double pressure = image.GetCellData()->GetArray("pressure")->GetComponent(((12 * 20) + 0) * 20 + 8, 0);
  CHECK(relative_error(pressure, 2e5 * 19.5 * 2e-6) < 1e-3);
}

TEST_CASE_FIXTURE(Shell, "the case chooses the fields and their layout") {
  write_rock(duct_along_y());
  CHECK(solve("--set 'output={layout: sparse, fields: [pressure]}'").text("fields/y/file") == "flow_y.vtu");
  const std::string sparse = read_text(folder / "rock.out/flow_y.vtu");
  CHECK(sparse.find("\"pressure\"") != std::string::npos);
  CHECK(sparse.find("\"velocity\"") == std::string::npos);
  CHECK(!solve("--set output.fields=[]").has("fields/y/file"));
  CHECK(!std::filesystem::exists(folder / "rock.out/flow_y.vtu"));
  CHECK(!std::filesystem::exists(folder / "rock.out/flow_y.vti"));
}

}  // namespace
}  // namespace pumice::test
