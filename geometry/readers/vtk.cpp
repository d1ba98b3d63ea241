// VTK images (.vti), and the meshes of fluid voxels (.vtu) that Pumice writes, as one volume for each array.
#include <fmt/format.h>

#include <cmath>
#include <cstring>
#include <mutex>

#include "geometry/readers/formats.hpp"
#include "geometry/readers/header_text.hpp"
#include "geometry/readers/vtk_xml.hpp"
#include "platform/threads.hpp"

namespace pumice {
namespace {

constexpr std::string_view kSpace = " \t\r\n";

struct Grid {
  explicit Grid(const BytesPtr& bytes) : xml(with_random_access(bytes)) {}

  VtkXml xml;
  VolumeInfo info;
  std::vector<const XmlElement*> arrays;           // null for the hidden cells of a mesh, which it does not store
  std::optional<HostArray<std::size_t>> voxels{};  // of a mesh's cells

  [[nodiscard]] std::vector<double> numbers(const std::string& text, std::size_t count, const char* what) const {
    std::vector<double> found = numbers_in(text, kSpace);
    if (found.size() != count) xml.bytes().fail_damaged(fmt::format("its {} is not {} numbers", what, count));
    return found;
  }

  template <class T>
  [[nodiscard]] HostArray<T> read(const XmlElement& array, std::size_t count) const {
    xml.require_room_for(count, array.parent);
    require_host_memory(info.name, count * sizeof(T));
    HostArray<T> values(count);
    xml.read(array, std::as_writable_bytes(std::span(values)));
    return values;
  }
};

class ArrayVolume final : public Volume {
 public:
  ArrayVolume(std::shared_ptr<const Grid> grid, const XmlElement* array)
      : Volume(describe(*grid, array)), grid_(std::move(grid)), array_(array) {
    if (!grid_->voxels) grid_->xml.require_room_for(voxel_count(info().size) * info().components, array->parent);
  }

  [[nodiscard]] std::vector<std::unique_ptr<Volume>> other_arrays() const override {
    std::vector<std::unique_ptr<Volume>> others;
    for (const XmlElement* array : grid_->arrays) {
      if (array != array_) others.push_back(std::make_unique<ArrayVolume>(grid_, array));
    }
    return others;
  }

  void read_into(std::span<std::byte> all) override {
    if (!grid_->voxels) {
      grid_->xml.read(*array_, all);
      return;
    }
    const HostArray<std::size_t>& voxels = *grid_->voxels;
    const std::size_t bytes = info().voxel_bytes();
    const HostArray<std::byte> values =
        array_ != nullptr ? grid_->read<std::byte>(*array_, voxels.size() * bytes) : HostArray<std::byte>{};
    std::ranges::fill(all, std::byte{array_ != nullptr ? std::uint8_t{0} : kHiddenCell});
    parallel_for(voxels.size(), 1 << 16, [&](std::size_t cell) {
      if (array_ == nullptr) all[voxels[cell]] = {};
      if (array_ != nullptr) std::memcpy(&all[voxels[cell] * bytes], &values[cell * bytes], bytes);
    });
  }

 private:
  static VolumeInfo describe(const Grid& grid, const XmlElement* array) {
    VolumeInfo info = grid.info;
    info.array = array != nullptr ? array->attribute("Name") : kGhostArray;
    if (array == nullptr) return info;
    info.type = grid.xml.type_of(*array);
    info.components = as_count(grid.numbers(array->attribute("NumberOfComponents", "1"), 1, "count of components")[0]);
    return info;
  }

  void read_slice(int index, std::span<std::byte> values) override {
    const std::scoped_lock lock(mutex_);
    if (whole_.empty()) whole_ = read_all();
    std::memcpy(values.data(), &whole_[index * values.size()], values.size());
  }

  std::shared_ptr<const Grid> grid_;
  const XmlElement* array_;
  std::mutex mutex_;
  HostArray<std::byte> whole_;
};

void place_image(Grid& grid, const std::string& wanted) {
  const VtkXml& xml = grid.xml;
  const XmlElement& image = xml.only("ImageData", "VTKFile");
  const auto extent = grid.numbers(xml.only("Piece", "ImageData").attribute("Extent"), 6, "extent");
  const auto origin = grid.numbers(image.attribute("Origin", "0 0 0"), 3, "origin");
  const auto spacing = grid.numbers(image.attribute("Spacing", "1 1 1"), 3, "spacing");
  constexpr const char* kUpright = "1 0 0 0 1 0 0 0 1";
  if (numbers_in(image.attribute("Direction", kUpright)) != numbers_in(kUpright) || std::ranges::min(spacing) <= 0) {
    xml.bytes().fail("its axes are turned or mirrored. Resample it to an upright image.");
  }
  const auto& on_points = xml.all("DataArray", "PointData");
  const auto& on_cells = xml.all("DataArray", "CellData");
  if (!on_points.empty() && !on_cells.empty() && wanted.empty()) {
    xml.bytes().fail("has both point data and cell data. Name one array with `member`.");
  }
  grid.info.on_cells = on_points.empty() || xml.find_array(wanted, "CellData") != nullptr;
  grid.arrays = grid.info.on_cells ? on_cells : on_points;
  for (const Axis axis : kAxes) {
    const double first = extent[2 * axis + 0];
    const double cells = extent[2 * axis + 1] - first;
    grid.info.size[axis] = as_count(grid.info.on_cells && cells != 0 ? cells : cells + 1);
    (*grid.info.spacing)[axis] = spacing[axis];
    (*grid.info.origin)[axis] = origin[axis] + (first + (grid.info.on_cells && cells != 0 ? 0.5 : 0)) * spacing[axis];
  }
}

// A cell is the voxel whose lowest corner is its first point.
template <class Index>
void find_voxels(Grid& grid, const XmlElement& connectivity) {
  constexpr std::size_t kCorners = 8;
  const XmlElement& piece = grid.xml.only("Piece", "UnstructuredGrid");
  const auto count = [&](const char* key) {
    return static_cast<std::size_t>(std::clamp(grid.numbers(piece.attribute(key), 1, key)[0], 0.0, 1e15));
  };
  const std::size_t point_count = count("NumberOfPoints");
  const auto points = grid.read<double>(grid.xml.only("DataArray", "Points"), 3 * point_count);
  const auto corners = grid.read<Index>(connectivity, kCorners * count("NumberOfCells"));
  const VolumeInfo& info = grid.info;
  HostArray<std::size_t>& voxels = grid.voxels.emplace(corners.size() / kCorners);
  parallel_for(voxels.size(), 1 << 16, [&](std::size_t cell) {
    const std::size_t point = corners[kCorners * cell];
    if (point >= point_count) grid.xml.bytes().fail_damaged("a cell has a corner that is not among its points");
    voxels[cell] = 0;
    for (const Axis axis : {kZ, kY, kX}) {
      const double place = (points[3 * point + axis] - (*info.origin)[axis]) / (*info.spacing)[axis] + 0.5;
      if (!(place > -0.5 && place < info.size[axis] - 0.5))
        grid.xml.bytes().fail_damaged("a cell lies outside its box");
      voxels[cell] = voxels[cell] * info.size[axis] + std::lround(place);
    }
  });
}

void place_mesh(Grid& grid) {
  const VtkXml& xml = grid.xml;
  const XmlElement* box = xml.find_array(kVoxelBoxArray, "FieldData");
  const XmlElement* connectivity = xml.find_array("connectivity", "Cells");
  if (box == nullptr || connectivity == nullptr || xml.type_of(*box) != ElementType::float64) {
    xml.bytes().fail("is not a mesh of voxels as Pumice writes it. Resample it to an image, and save that as .vti.");
  }
  const HostArray<double> numbers = grid.read<double>(*box, 7);
  grid.info.on_cells = true;
  for (const Axis axis : kAxes) {
    grid.info.size[axis] = as_count(numbers[axis]);
    (*grid.info.origin)[axis] = numbers[3 + axis];
    (*grid.info.spacing)[axis] = numbers[6];
  }
  if (element_bytes(xml.type_of(*connectivity)) == sizeof(std::uint32_t)) {
    find_voxels<std::uint32_t>(grid, *connectivity);
  } else {
    find_voxels<std::uint64_t>(grid, *connectivity);
  }
  grid.arrays = xml.all("DataArray", "CellData");
  grid.arrays.push_back(nullptr);
}

// Unpacks to the end, where the checksum is. A value takes less than this in any encoding, and so does a mesh's cell.
void check_packed_length(const Grid& grid) {
  constexpr double kMostBytesPerValue = 32 * 9;
  Bytes& bytes = grid.xml.bytes();
  double most = kMostBytesPerValue * static_cast<double>(grid.arrays.size() + 2);
  for (const int edge : grid.info.size) most *= std::max(edge, 0);
  const std::size_t limit = static_cast<std::size_t>(std::min(most, 1e15)) + kMostUnaccountedBytes;
  if (bytes.is_packed() && bytes.size_up_to(limit) == limit)
    bytes.fail_damaged("it unpacks to far more than its arrays take");
}

}  // namespace

std::unique_ptr<Volume> open_vtk(const ImageSource& source) {
  const auto grid = std::make_shared<Grid>(source.bytes);
  grid->info = {.name = source.bytes->name(), .format = "VTK", .spacing = {{0, 0, 0}}, .origin = {{0, 0, 0}}};
  const std::string& wanted = source.array;
  if (grid->xml.only("VTKFile", "").attribute("type") == "UnstructuredGrid") {
    place_mesh(*grid);
  } else {
    place_image(*grid, wanted);
  }
  if (grid->arrays.empty()) source.bytes->fail("holds no arrays. Save it with its point data or cell data.");
  check_packed_length(*grid);
  std::vector<std::string> names;
  for (const XmlElement* array : grid->arrays) {
    names.push_back(array != nullptr ? array->attribute("Name") : kGhostArray);
    if (wanted.empty() || names.back() == wanted) return std::make_unique<ArrayVolume>(grid, array);
  }
  source.bytes->fail(fmt::format("has no array `{}`. Name one of: {}.", wanted, fmt::join(names, ", ")));
}

}  // namespace pumice
