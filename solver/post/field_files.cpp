// Field sets in files.
#include "solver/post/field_files.hpp"

#include <fmt/format.h>

#include <cstring>

#include "geometry/readers/header_text.hpp"
#include "platform/errors.hpp"
#include "platform/threads.hpp"
#include "solver/output/vtk/xml_file.hpp"

namespace pumice {
namespace {

namespace fs = std::filesystem;

bool is_mask(const VolumeInfo& info, const char* name) {
  return info.array == name && info.type == ElementType::uint8 && info.components == 1;
}

bool has_solid(const OpenedArrays& opened) {
  return std::ranges::any_of(opened.arrays, [](const auto& array) { return is_mask(array->info(), kGhostArray); });
}

VoxelArray read_array(Volume& volume) {
  const VolumeInfo& info = volume.info();
  const bool is_vector = info.components == 3 && !info.is_colour;
  VoxelArray array({info.size, info.type, info.components, is_vector});
  volume.read_into(array.values());
  return array;
}

u8 hidden_mark(const VolumeInfo& grid) { return grid.on_cells ? kHiddenCell : kHiddenPoint; }

vtk::DataArray data_array(const std::string& name, const VoxelArray& array) {
  const ArrayShape& shape = array.shape();
  return with_element_type(shape.type, [&]<class T>(T) {
    return vtk::data_array<T>(name, voxel_count(shape.size), shape.components,
                              [&](std::size_t first, std::span<T> out) {
                                std::memcpy(out.data(), &array.values<T>()[first * shape.components], out.size_bytes());
                              });
  });
}

void write_vti(const FieldSet& fields, PendingFile& file) {
  const VolumeInfo& grid = fields.grid;
  const char* section = grid.on_cells ? "CellData" : "PointData";
  std::string roles;
  for (const auto& [role, components] : {std::pair{"Scalars", 1}, std::pair{"Vectors", 3}}) {
    const auto array = std::ranges::find(fields.arrays, components,
                                         [](const NamedArray& named) { return named.values.shape().components; });
    if (array != fields.arrays.end()) roles += fmt::format(" {}=\"{}\"", role, vtk::xml_escaped(array->name));
  }
  vtk::Document data{fmt::format("<{}{}>", section, roles)};
  for (const NamedArray& array : fields.arrays) data.emplace_back(data_array(array.name, array.values));
  if (fields.connected) data.emplace_back(data_array(kConnectedArray, *fields.connected));
  if (fields.visible) {
    const auto fill = [visible = fields.visible->values<u8>(), mark = hidden_mark(grid)](std::size_t first,
                                                                                         std::span<u8> out) {
      std::ranges::transform(visible.subspan(first, out.size()), out.begin(),
                             [=](u8 is) { return is != 0 ? 0 : mark; });
    };
    data.emplace_back(vtk::data_array<u8>(kGhostArray, voxel_count(grid.size), 1, fill));
  }
  data.emplace_back(fmt::format("</{}>", section));
  const std::array<double, 3> spacing = grid.spacing.value_or(std::array<double, 3>{1, 1, 1});
  std::array<double, 3> corner = grid.origin.value_or(std::array<double, 3>{});
  Int3 cells = grid.size;
  for (const Axis axis : kAxes) {
    if (grid.on_cells) corner[axis] -= spacing[axis] / 2;
    if (!grid.on_cells) --cells[axis];
  }
  vtk::write_xml(file, "ImageData", vtk::image_document(cells, corner, spacing, std::move(data), fields.first));
}

void write_numpy(const FieldSet& fields, PendingFile& file) {
  const VoxelArray& array = fields.arrays.front().values;
  const ArrayShape& shape = array.shape();
  std::vector<int> edges(shape.size.rbegin(), shape.size.rend());
  if (shape.components > 1) edges.push_back(shape.components);
  if (shape.components == 1 && fields.grid.is_2d && edges.front() == 1) edges.erase(edges.begin());
  // The text fills 128 bytes with its preamble, so that the values are aligned.
  const std::string header =
      std::string("\x93NUMPY\x01\x00\x76\x00", 10) +
      fmt::format("{:117}\n",
                  fmt::format("{{'descr': '<{}{}', 'fortran_order': False, 'shape': ({}), }}",
                              element_name(shape.type).front(), element_bytes(shape.type), fmt::join(edges, ", ")));
  file.write(file.write(0, std::span(header)), array.values());
}

void write_raw(const FieldSet& fields, PendingFile& file) { file.write(0, fields.arrays.front().values.values()); }

struct Writer {
  std::string_view ending;
  void (*write)(const FieldSet&, PendingFile&);
};

const Writer& writer_for(const fs::path& path) {
  static_assert(std::endian::native == std::endian::little);
  static constexpr std::array kWriters{Writer{".vti", write_vti}, Writer{".npy", write_numpy},
                                       Writer{".tif", write_tiff}, Writer{".tiff", write_tiff},
                                       Writer{".raw", write_raw}};
  const auto* writer = std::ranges::find(kWriters, lower_case(path.extension().string()), &Writer::ending);
  if (writer == kWriters.end()) {
    throw InputError(path.string() + ": the ending names no format that can be written. Use .vti, .npy, .tif or .raw.");
  }
  return *writer;
}

}  // namespace

std::vector<Volume*> data_arrays(const OpenedArrays& opened, const std::string& member) {
  Volume* const first = opened.arrays.front().get();
  if (first->info().array == member) return {first};
  std::vector<Volume*> data;
  for (const auto& array : opened.arrays) {
    const VolumeInfo& info = array->info();
    if (!is_mask(info, kGhostArray) && !(has_solid(opened) && is_mask(info, kConnectedArray))) data.push_back(&*array);
  }
  return data.empty() ? std::vector{first} : data;
}

FieldSet read_field_set(const OpenedArrays& opened, const std::string& member) {
  FieldSet fields{opened.arrays.front()->info()};
  const std::vector<Volume*> data = data_arrays(opened, member);
  for (const auto& volume : opened.arrays) {
    const VolumeInfo& info = volume->info();
    if (std::ranges::count(data, volume.get()) > 0) {
      fields.arrays.push_back({info.array.empty() ? "values" : info.array, read_array(*volume)});
    } else if (is_mask(info, kGhostArray)) {
      const std::span<u8> marks = fields.visible.emplace(read_array(*volume)).values<u8>();
      parallel_for(marks.size(), 1 << 16, [marks, hidden = hidden_mark(info)](std::size_t voxel) {
        marks[voxel] = (marks[voxel] & hidden) == 0 ? 1 : 0;
      });
    } else if (is_mask(info, kConnectedArray)) {
      fields.connected = read_array(*volume);
    }
  }
  return fields;
}

void check_writable(const fs::path& path, std::span<const std::string> array_names) {
  if (writer_for(path).write != write_vti && array_names.size() > 1) {
    throw InputError(fmt::format("{} can hold one array, but the input has {}. Name one with --member, or write .vti.",
                                 path.string(), fmt::join(array_names, ", ")));
  }
}

void write_field_set(const FieldSet& fields, const fs::path& path, PendingFile& file) {
  std::vector<std::string> names;
  std::ranges::transform(fields.arrays, std::back_inserter(names), &NamedArray::name);
  check_writable(path, names);
  writer_for(path).write(fields, file);
}

}  // namespace pumice
