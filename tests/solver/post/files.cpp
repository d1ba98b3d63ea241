// Field sets in files, checked with VTK's own reader and writer where it has them.
#include <vtkCellData.h>
#include <vtkFloatArray.h>
#include <vtkImageData.h>
#include <vtkNew.h>
#include <vtkPointData.h>
#include <vtkXMLImageDataReader.h>
#include <vtkXMLImageDataWriter.h>

#include "platform/errors.hpp"
#include "solver/output/vtk/fields.hpp"
#include "solver/post/field_files.hpp"
#include "solver/post/scan.hpp"
#include "tests/solver/post/arrays.hpp"
#include "tests/solver/text_files.hpp"
#include "tests/support/files.hpp"

namespace pumice::test {
namespace {

namespace fs = std::filesystem;
using Triple = std::array<double, 3>;

void save(const FieldSet& fields, const fs::path& path) {
  PendingFile file(path);
  write_field_set(fields, path, file);
  file.commit();
}

FieldSet set_of(const Numbers& numbers, VolumeInfo grid = {}) {
  grid.size = numbers.shape.size;
  FieldSet fields{grid};
  fields.arrays.push_back({"a <b>", numbers.array()});
  return fields;
}

FieldSet load(const fs::path& path) { return read_field_set(open_arrays({path})); }

TEST_CASE("every format gives back every type that was written") {
  const ScratchFolder folder;
  std::mt19937 random(1);
  for (int trial = 0; trial < 30; ++trial) {
    const ArrayShape shape{random_size(random, 5000), static_cast<ElementType>(trial % 10), 1 + trial / 10};
    const Numbers numbers = random_numbers(shape, random);
    for (const char* name : {"a.vti", "a.npy", "a.TIF"}) {
      save(set_of(numbers, {.on_cells = trial % 2 == 0}), folder / name);
      check_equal(numbers_of(std::move(load(folder / name).arrays.at(0).values)), numbers, name);
    }
    save(set_of(numbers), folder / "a.raw");
    CHECK(std::ranges::equal(std::as_bytes(std::span<const char>(read_text(folder / "a.raw"))),
                             numbers.array().values()));
  }
}

TEST_CASE("a TIFF keeps vectors apart from colours") {
  const ScratchFolder folder;
  for (const bool is_vector : {true, false}) {
    save(set_of({{{4, 3, 2}, ElementType::float32, 3, is_vector}}), folder / "a.tif");
    CHECK(load(folder / "a.tif").arrays.at(0).values.shape().is_vector == is_vector);
  }
}

TEST_CASE("a TIFF keeps the voxel size") {
  const ScratchFolder folder;
  save(set_of({{{4, 3, 2}, ElementType::uint8}}, {.spacing = {{0.005, 0.005, 0.005}}, .unit_m = 1e-3}),
       folder / "a.tif");
  CHECK(relative_error(stored_voxel_size_m(load(folder / "a.tif").grid).value(), 5e-6) < 1e-9);
}

// 4 x 5 x 6 points, with the vector (i, i + 1000, i + 2000) at point or cell i.
void write_with_vtk(const fs::path& path, bool on_cells, int encoding, int compressor) {
  vtkNew<vtkImageData> image;
  image->SetExtent(2, 5, 0, 4, -1, 4);
  image->SetOrigin(10, 20, 30);
  image->SetSpacing(1, 2, 4);
  vtkNew<vtkFloatArray> array;
  array->SetName("u");
  array->SetNumberOfComponents(3);
  for (int i = 0; i < (on_cells ? 60 : 120); ++i) array->InsertNextTuple3(i, i + 1000, i + 2000);
  on_cells ? image->GetCellData()->AddArray(array) : image->GetPointData()->AddArray(array);
  vtkNew<vtkXMLImageDataWriter> writer;
  writer->SetInputData(image);
  writer->SetFileName(path.c_str());
  writer->SetDataMode(std::min(encoding, 2));
  writer->SetEncodeAppendedData(encoding == 3);
  writer->SetCompressorType(compressor);
  writer->SetBlockSize(256);
  writer->SetHeaderType(on_cells ? 32 : 64);
  writer->SetByteOrder(compressor % 2);
  REQUIRE(writer->Write() == 1);
}

TEST_CASE("images from VTK are read in every encoding") {
  const ScratchFolder folder;
  for (int trial = 0; trial < 24; ++trial) {
    const bool on_cells = trial >= 12;
    write_with_vtk(folder / "u.vti", on_cells, trial % 4, trial % 3);
    FieldSet fields = load(folder / "u.vti");
    CHECK(fields.grid.origin == (on_cells ? Triple{12.5, 21, 28} : Triple{12, 20, 26}));
    Numbers expected{{on_cells ? Int3{3, 4, 5} : Int3{4, 5, 6}, ElementType::float32, 3}};
    for (int i = 0; double& value : expected.values) {
      const auto [tuple, component] = std::div(i++, 3);
      value = tuple + 1000 * component;
    }
    check_equal(numbers_of(std::move(fields.arrays.at(0).values)), expected, fmt::format("trial {}", trial));
  }
}

TEST_CASE("a damaged VTK file is read or refused, and a truncated one is refused") {
  const ScratchFolder folder;
  std::mt19937 random(2);
  for (int trial = 0; trial < 12; ++trial) {
    write_with_vtk(folder / "u.vti", true, trial % 4, trial % 3);
    const std::string whole = read_text(folder / "u.vti");
    for (int damage = 0; damage < 100; ++damage) {
      CHECK_THROWS_AS(load(write_text(folder / "cut.vti", whole.substr(0, random() % (whole.size() - 40)))),
                      InputError);
      std::string changed = whole;
      changed[random() % changed.size()] = "019-\"<\xff"[random() % 7];
      try {
        const FieldSet fields = load(write_text(folder / "changed.vti", changed));
        CHECK(fields.arrays.size() == 1);
      } catch (const InputError& error) {
        check_mentions(error.what(), {"changed.vti"});
      }
    }
  }
}

TEST_CASE("VTK finds a transposed and padded vector where it belongs") {
  const ScratchFolder folder;
  write_with_vtk(folder / "u.vti", true, 2, 0);
  FieldSet fields = load(folder / "u.vti");
  transpose(cpu_backend(), fields, axis_order("xzy"));  // the new x, y and z were y, z and x
  extend(cpu_backend(), fields, {6, 5, 3}, {1, 0, 0});
  save(fields, folder / "turned.vti");
  vtkNew<vtkXMLImageDataReader> reader;
  reader->SetFileName((folder / "turned.vti").c_str());
  reader->Update();
  vtkImageData& image = *reader->GetOutput();
  CHECK(std::ranges::equal(std::span(image.GetBounds(), 6), std::array{18, 30, 26, 46, 12, 15}));
  // Cell (2, 1, 3) of the input was number 41.
  const double* vector = image.GetCellData()->GetArray("u")->GetTuple3((2 * 5 + 3) * 6 + 1 + 1);
  CHECK(std::ranges::equal(std::span(vector, 3), std::array{1041, 2041, 41}));
}

TEST_CASE("dense and sparse flow files give one set, and filtering keeps a constant in the connected pores") {
  const ScratchFolder folder;
  const Mask mask = noise_mask({13, 9, 7}, 0.6, 3);
  const Mask solved = mask_of(mask.size(), [&](const Int3& voxel) { return voxel[kX] > 3 && mask.fluid(voxel); });
  const Cells cells(solved, Ordering::morton);
  const std::vector<float> values(cells.count(), 8);
  const std::array arrays{CellArray{"pressure", values.data()}};
  for (const FieldLayout layout : {FieldLayout::dense, FieldLayout::sparse}) {
    FieldSet fields = load(write_fields(folder / "flow", mask, cells, arrays, {2, {10, 20, 30}}, layout));
    triangle_filter(cpu_backend(), fields, {3});
    median_over_space(cpu_backend(), fields, {});
    save(fields, folder / "smooth.vti");
    fields = load(folder / "smooth.vti");
    CHECK(fields.grid.origin == Triple{10, 20, 30});
    CHECK(fields.grid.spacing == Triple{2, 2, 2});
    const auto expected = [&](const Mask& where, ElementType type, double value) {
      Numbers numbers{{mask.size(), type}};
      for_each_voxel(mask.size(),
                     [&](const Int3& v) { numbers.values[numbers.index(v)] = where.fluid(v) ? value : 0; });
      return numbers;
    };
    check_equal(numbers_of(std::move(fields.arrays.at(0).values)), expected(solved, ElementType::float32, 8),
                "pressure");
    check_equal(numbers_of(std::move(fields.visible.value())), expected(mask, ElementType::uint8, 1), "visible");
    check_equal(numbers_of(std::move(fields.connected.value())), expected(solved, ElementType::uint8, 1), "connected");
  }
  CHECK_THROWS_AS(open_volume({folder / "flow.vti"}), InputError);
  CHECK(read_mask(*open_volume({folder / "flow.vti", "vtkGhostType"}), {{0}}) == mask);
}

TEST_CASE("the median of a scan is the majority of its neighbours, inside a crop too and in either order of the axes") {
  const ScratchFolder folder;
  std::mt19937 random(4);
  const Numbers scan = random_numbers({{11, 8, 9}, ElementType::int16}, random);
  const Mask expected = mask_of({6, 8, 8}, [&](const Int3& voxel) {
    int below = 0;
    for_each_voxel({3, 3, 3}, [&](Int3 other) {
      for (const Axis a : kAxes)
        other[a] = std::clamp(voxel[a] + Int3{2, 0, 1}[a] + other[a] - 1, 0, scan.shape.size[a] - 1);
      below += scan.values[scan.index(other)] < 100 ? 1 : 0;
    });
    return below > 13;
  });
  const Crop crop{VoxelRange{2, 8}, std::nullopt, VoxelRange{1, 9}};
  FieldSet fields = set_of(scan);
  for (const IndexOrder order : {IndexOrder::zyx, IndexOrder::xyz}) {
    save(fields, folder / "scan.npy");
    CHECK(read_median_mask(*open_volume({.path = folder / "scan.npy", .order = order}), {.below = 100}, crop) ==
          expected);
    transpose(cpu_backend(), fields, axis_order("xyz"));
  }
}

}  // namespace
}  // namespace pumice::test
