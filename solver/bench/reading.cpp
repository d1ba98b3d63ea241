// From an image file in the page cache to its mask, beside a plain read of as many bytes.
#include <fmt/format.h>

#include "geometry/readers/bytes.hpp"
#include "platform/threads.hpp"
#include "solver/bench/bench.hpp"
#include "solver/post/field_files.hpp"
#include "solver/run/permeability/sample.hpp"

namespace pumice::bench {
namespace {

FieldSet as_labels(const Mask& mask) {
  const Int3& size = mask.size();
  VoxelArray labels({size, ElementType::uint8});
  parallel_for(voxel_count({1, size[kY], size[kZ]}), 64, [&, out = labels.values<u8>()](std::size_t row) {
    for (Int3 voxel{0, static_cast<int>(row % size[kY]), static_cast<int>(row / size[kY])}; voxel[kX] < size[kX];
         ++voxel[kX]) {
      out[row * size[kX] + voxel[kX]] = mask.fluid(voxel) ? 1 : 0;
    }
  });
  FieldSet fields{{.size = size}};
  fields.arrays.push_back({"labels", std::move(labels)});
  return fields;
}

void read_and_discard(const std::filesystem::path& path) {
  constexpr std::size_t kPiece = std::size_t{1} << 18;
  const BytesPtr bytes = open_file(path);
  parallel_ranges(bytes->size_bounds().most, 8 * kPiece, [&](std::size_t first, std::size_t last) {
    HostArray<std::byte> piece(kPiece);
    for (; first < last; first += kPiece) bytes->read(first, piece);
  });
}

}  // namespace

Table time_reading(const Setup& setup) {
  const FieldSet labels = as_labels(load_sample(read_case(setup.case_file, setup.settings)).mask);
  const Int3 size = labels.grid.size;
  const double gigabytes = static_cast<double>(voxel_count(size)) / 1e9;
  std::vector<Row> rows;
  double plain_s = 0;
  for (const std::string ending : {".raw", ".tif", ".npy", ".vti"}) {
    const std::filesystem::path path = setup.scratch / ("labels" + ending);
    PendingFile file(path);
    write_field_set(labels, path, file);
    file.commit();
    if (rows.empty()) {
      plain_s = median_seconds(setup.backend, [&] { read_and_discard(path); });
      rows.push_back({"plain read", {{"GB_s", gigabytes / plain_s}}});
    }
    const double seconds =
        median_seconds(setup.backend, [&] { read_mask(*open_volume({.path = path, .size = size}), {.labels = {1}}); });
    rows.push_back(
        {ending + " to a mask", {{"GB_s", gigabytes / seconds}, {"percent_of_read", 100 * plain_s / seconds}}});
    std::filesystem::remove(path);
  }
  return {"reading", fmt::format("{} voxels of 8 bits, from the page cache", fmt::join(size, " x ")), rows};
}

}  // namespace pumice::bench
