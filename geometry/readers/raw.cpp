// Raw files and numbers in text, which the user describes.
#include <fmt/format.h>

#include <cmath>

#include "geometry/readers/flat_volume.hpp"
#include "geometry/readers/formats.hpp"
#include "geometry/readers/text_volume.hpp"

namespace pumice {
namespace {

// Boxes of exactly this many voxels: the given one with at most one edge changed, and a cube.
std::vector<Int3> boxes_of(std::size_t voxels, const std::optional<Int3>& given, bool change_an_edge) {
  std::vector<Int3> boxes;
  const auto offer = [&](const Int3& box) {
    if (voxels > 0 && voxel_count(box) == voxels && std::ranges::count(boxes, box) == 0) boxes.push_back(box);
  };
  if (given) offer(*given);
  const auto edge = static_cast<int>(std::lround(std::cbrt(static_cast<double>(voxels))));
  offer({edge, edge, edge});
  for (const Axis axis : kAxes) {
    if (!given || !change_an_edge) break;
    Int3 box = *given;
    box[axis] = 1;
    box[axis] = static_cast<int>(std::min<std::size_t>(voxels / voxel_count(box), kMaxBoxEdge));
    offer(box);
  }
  return boxes;
}

std::string sizes_that_fit(std::size_t bytes, const std::optional<Int3>& size, ElementType given) {
  std::vector<std::string> fits;
  const auto offer = [&](ElementType type) {
    if (bytes % element_bytes(type) != 0) return;
    for (const Int3& box : boxes_of(bytes / element_bytes(type), size, type == given)) {
      fits.push_back(fmt::format("[{}] of {}", fmt::join(box, ", "), element_name(type)));
    }
  };
  offer(given);
  for (const ElementType type : {ElementType::uint8, ElementType::uint16, ElementType::float32, ElementType::float64}) {
    if (element_bytes(type) != element_bytes(given)) offer(type);
  }
  return fits.empty() ? "" : fmt::format(" These would fit: {}.", fmt::join(fits, "; "));
}

}  // namespace

std::unique_ptr<Volume> open_raw(const ImageSource& source) {
  const ImageFile& file = source.file;
  const ElementType type = file.type.value_or(ElementType::uint8);
  if (!file.size) {
    source.bytes->fail("a raw file does not store its size. Give `size: [nx, ny, nz]` and `type`." +
                       sizes_that_fit(source.bytes->size_bounds().least, {}, type));
  }
  const VolumeInfo info{.name = source.bytes->name(),
                        .format = "raw",
                        .size = *file.size,
                        .type = type,
                        .stored_order = file.order.value_or(IndexOrder::zyx)};
  return flat_volume(info, source.bytes, 0, file.endian, [size = file.size, type](std::size_t bytes) {
    return "Check `size` and `type`, and that the file is whole and has no header." + sizes_that_fit(bytes, size, type);
  });
}

// Palabos writes z fastest.
std::unique_ptr<Volume> open_text(const ImageSource& source) {
  const ImageFile& file = source.file;
  if (!file.size) source.bytes->fail("numbers in text do not store their size. Give `size: [nx, ny, nz]`.");
  return text_volume({.name = source.bytes->name(),
                      .format = "text",
                      .size = *file.size,
                      .type = file.type.value_or(ElementType::uint8),
                      .stored_order = file.order.value_or(IndexOrder::xyz)},
                     source.bytes, 0);
}

}  // namespace pumice
