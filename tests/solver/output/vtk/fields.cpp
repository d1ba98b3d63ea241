// Field files, as VTK's own readers see them.
#include "solver/output/vtk/fields.hpp"

#include <doctest/doctest.h>
#include <sys/resource.h>
#include <vtkCellData.h>
#include <vtkImageData.h>
#include <vtkMetaImageReader.h>
#include <vtkNew.h>
#include <vtkPointData.h>
#include <vtkUnstructuredGrid.h>
#include <vtkXMLGenericDataObjectReader.h>

#include <csignal>
#include <fstream>

#include "geometry/readers/image.hpp"
#include "platform/errors.hpp"
#include "platform/threads.hpp"
#include "solver/output/vtk/xml_file.hpp"
#include "tests/support/files.hpp"
#include "tests/support/masks.hpp"

namespace pumice::test {
namespace {

namespace fs = std::filesystem;

constexpr std::array kLayouts{FieldLayout::dense, FieldLayout::sparse};

vtkSmartPointer<vtkDataSet> read_back(const fs::path& path) {
  const vtkNew<vtkXMLGenericDataObjectReader> reader;
  reader->SetFileName(path.c_str());
  reader->Update();
  REQUIRE(reader->GetOutputAsDataSet() != nullptr);
  return reader->GetOutputAsDataSet();
}

std::string contents(const fs::path& path) { return (std::ostringstream() << std::ifstream(path).rdbuf()).str(); }

std::array<double, 3> cell_centre(vtkDataSet& data, vtkIdType cell) {
  std::array<double, 6> bounds{};
  data.GetCellBounds(cell, bounds.data());
  return {(bounds[0] + bounds[1]) / 2, (bounds[2] + bounds[3]) / 2, (bounds[4] + bounds[5]) / 2};
}

// Each cell's velocity is its voxel, and its pressure a third of its number.
template <class Real>
FlowField marked_flow(const Cells& cells) {
  HostArray<CellFlow<Real>> flow(cells.count());
  for (const Piece& piece : cells.pieces()) {
    for_each_cell(piece, [&](CellIndex cell, const Int3& voxel) {
      for (const Axis axis : kAxes) flow[cell].velocity[axis] = static_cast<Real>(voxel[axis]);
      flow[cell].pressure = static_cast<Real>(cell) / 3;
    });
  }
  return flow;
}

template <class Real>
void check_file(const fs::path& path, const Mask& mask, const Cells& cells, const Placement& placement) {
  const auto data = read_back(path);
  vtkDataArray* velocity = data->GetCellData()->GetVectors();
  vtkDataArray* pressure = data->GetCellData()->GetArray("pressure");
  vtkDataArray* connected = data->GetCellData()->GetArray("connected");
  REQUIRE((velocity != nullptr && pressure != nullptr && connected != nullptr));
  CHECK(velocity->GetDataTypeSize() == sizeof(Real));
  auto* image = vtkImageData::SafeDownCast(data);
  Mask visible(mask.size());
  std::size_t shown = 0;
  std::size_t wrong = 0;
  for (vtkIdType id = 0; id < data->GetNumberOfCells(); ++id) {
    if (image != nullptr && image->IsCellVisible(id) == 0) continue;
    const std::array<double, 3> centre = cell_centre(*data, id);
    Int3 voxel{};
    for (const Axis axis : kAxes) {
      const double place = (centre[axis] - placement.origin_m[axis]) / placement.voxel_size_m;
      voxel[axis] = static_cast<int>(std::lround(place));
      wrong += std::abs(place - voxel[axis]) > 1e-9;
    }
    visible.set(voxel, true);
    ++shown;
    const bool stepped = cells.contains(voxel);
    for (const Axis axis : kAxes) wrong += velocity->GetComponent(id, axis) != (stepped ? 2 * voxel[axis] : 0);
    wrong += pressure->GetTuple1(id) != (stepped ? static_cast<Real>(cells.cell_at(voxel)) / 3 * -4 : 0);
    wrong += connected->GetTuple1(id) != (stepped ? 1 : 0);
  }
  CHECK(wrong == 0);
  CHECK(shown == mask.fluid_count());
  CHECK(visible == mask);
}

TEST_CASE_TEMPLATE("both layouts show every fluid voxel once, in its place and with its values", Real, float, double) {
  const ScratchFolder folder;
  const Placement placement{5.345e-6, {1e-3, -2e-3, 3e-4}};
  // In the second box, arrays end with a whole block.
  for (const Int3& size : {Int3{131, 29, 23}, Int3{64, 32, 32}, Int3{1, 2, 70}}) {
    const Mask mask = noise_mask(size, 0.3, 1);
    const Cells all(mask, Ordering::hilbert);
    std::vector<PieceIndex> kept;
    for (PieceIndex i = 0; i < all.pieces().size(); ++i) {
      if (i % 5 != 0) kept.push_back(i);
    }
    const Cells cells(all, kept);
    const FlowField flow = marked_flow<Real>(cells);
    const std::array arrays{velocity_array(flow, 2), pressure_array(flow, -4)};
    for (const FieldLayout layout : kLayouts) {
      const fs::path path = write_fields(folder / "flow.1", mask, cells, arrays, placement, layout);
      CHECK(path.filename() == (layout == FieldLayout::dense ? "flow.1.vti" : "flow.1.vtu"));
      check_file<Real>(path, mask, cells, placement);
    }
  }
}

TEST_CASE("an all-solid sample gives a file with nothing to see") {
  const ScratchFolder folder;
  const Mask mask({3, 4, 5});
  const Cells cells(mask, Ordering::morton);
  const FlowField flow = marked_flow<float>(cells);
  const std::array arrays{velocity_array(flow, 2), pressure_array(flow, -4)};
  for (const FieldLayout layout : kLayouts) {
    check_file<float>(write_fields(folder / "flow", mask, cells, arrays, {}, layout), mask, cells, {});
  }
}

TEST_CASE("sparse voxels share their corners, and any name stays text") {
  const ScratchFolder folder;
  const Mask mask = mask_of({66, 5, 6}, [](const Int3& voxel) { return voxel[kX] > 60 && voxel[kY] > 1; });
  const Cells cells(mask, Ordering::morton);
  const std::vector<float> ones(cells.count(), 1);
  const std::array arrays{CellArray{"<script>\"a\" & 'b'", ones.data()}};
  const auto data = read_back(write_fields(folder / "flow", mask, cells, arrays, {}, FieldLayout::sparse));
  CHECK(data->GetNumberOfPoints() == 6 * 4 * 7);
  REQUIRE(data->GetCellData()->GetScalars() != nullptr);
  CHECK(data->GetCellData()->GetScalars()->GetName() == arrays[0].name);
}

TEST_CASE("the fields of a crop lie on the image where VTK puts it") {
  const ScratchFolder folder;
  const Mask whole = noise_mask({20, 30, 40}, 0.4, 2);
  std::string bytes;
  for_each_voxel(whole.size(), [&](const Int3& voxel) { bytes += whole.fluid(voxel) ? '\1' : '\0'; });
  std::ofstream(folder / "a.mha")
      << "ObjectType = Image\nNDims = 3\nDimSize = 20 30 40\nElementSpacing = 0.25 0.25 0.25\n"
      << "Offset = 1 -2 3\nElementType = MET_UCHAR\nElementDataFile = LOCAL\n"
      << bytes;
  const auto volume = open_volume({folder / "a.mha"});
  const Crop crop{VoxelRange{3, 9}, VoxelRange{10, 30}, VoxelRange{21, 30}};
  const Mask mask = read_mask(*volume, {.labels = {1}}, crop);
  const auto fields = read_back(write_fields(folder / "flow", mask, Cells(mask, Ordering::morton), {},
                                             {0.25, {crop_origin_m(volume->info(), crop, {0.25, 0.25, 0.25})}}));
  const vtkNew<vtkMetaImageReader> reader;
  reader->SetFileName((folder / "a.mha").c_str());
  reader->Update();
  vtkImageData* image = reader->GetOutput();
  REQUIRE(fields->GetNumberOfCells() == 6 * 20 * 9);
  for (vtkIdType id = 0; id < fields->GetNumberOfCells(); ++id) {
    std::array<double, 3> centre = cell_centre(*fields, id);
    const vtkIdType point = image->FindPoint(centre.data());
    REQUIRE(std::ranges::equal(centre, std::span(image->GetPoint(point), 3)));
    REQUIRE(image->GetPointData()->GetScalars()->GetTuple1(point) ==
            fields->GetCellData()->GetArray("connected")->GetTuple1(id));
  }
}

TEST_CASE("a file does not depend on the thread count, and a failed write leaves the earlier one") {
  const ScratchFolder folder;
  const Mask mask = noise_mask({100, 100, 90}, 0.2, 3);
  const Cells cells(mask, Ordering::morton);
  const FlowField flow = marked_flow<float>(cells);
  const std::array arrays{velocity_array(flow, 2), pressure_array(flow, -4)};
  const auto write = [&](const fs::path& stem) { return write_fields(stem, mask, cells, arrays, {}); };
  const int threads = thread_count();
  set_thread_count(1);
  const std::string earlier = contents(write(folder / "flow"));
  set_thread_count(threads + 1);
  const fs::path path = write(folder / "flow");
  set_thread_count(threads);
  check_file<float>(path, mask, cells, {});

  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit small{earlier.size() / 2, usual.rlim_max};
  std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &small);
  CHECK_THROWS_WITH_AS(write(folder / "flow"), doctest::Contains("flow.vti"), ResourceError);
  setrlimit(RLIMIT_FSIZE, &usual);
  CHECK_THROWS_AS(write(folder / "no/such/folder"), ResourceError);
  const bool same = contents(path) == earlier;
  CHECK(same);
  CHECK(std::distance(fs::directory_iterator(folder.path()), {}) == 1);
}

TEST_CASE("the sparse layout is chosen only where the dense one does not fit and is larger") {
  const FlowField flow = HostArray<CellFlow<float>>();
  const std::array arrays{velocity_array(flow, 1), pressure_array(flow, 1)};
  const Mask vessels = noise_mask({50, 50, 40}, 0.03, 1);
  CHECK(choose_layout(vessels, arrays, 1'800'000) == FieldLayout::dense);
  CHECK(choose_layout(vessels, arrays, 1'799'999) == FieldLayout::sparse);
  CHECK(choose_layout(noise_mask({50, 50, 40}, 0.4, 1), arrays, 0) == FieldLayout::dense);
}

TEST_CASE("long: VTK reads a file of more than 4 GB to its end" * doctest::skip(!long_tests_wanted())) {
  constexpr Int3 kCells{1024, 1024, 520};
  const std::size_t count = voxel_count(kCells);
  // It does not pack.
  const auto value = [](std::uint64_t cell) { return (cell * 0x9e3779b97f4a7c15 ^ cell >> 7) * 0xbf58476d1ce4e5b9; };
  const auto fill = [&]<class T>(std::size_t first, std::span<T> out) {
    for (T& element : out) element = static_cast<T>(value(first++) >> (64 - 8 * sizeof(T)));
  };
  const ScratchFolder folder;
  vtk::write_xml_file(folder / "large.vti", "ImageData",
                      vtk::image_document(kCells, {}, {1, 1, 1},
                                          {"<CellData>", vtk::data_array<std::uint64_t>("wide", count, 1, fill),
                                           vtk::data_array<std::uint8_t>("after", count, 1, fill), "</CellData>"}));
  CHECK(fs::file_size(folder / "large.vti") > (std::size_t{1} << 32) + count);
  const auto data = read_back(folder / "large.vti");
  for (const std::size_t cell : {std::size_t{1}, count / 2, count - 1}) {
    const auto id = static_cast<vtkIdType>(cell);
    CHECK(data->GetCellData()->GetArray("wide")->GetTuple1(id) == static_cast<double>(value(cell)));
    CHECK(data->GetCellData()->GetArray("after")->GetTuple1(id) == static_cast<double>(value(cell) >> 56));
  }
}

}  // namespace
}  // namespace pumice::test
