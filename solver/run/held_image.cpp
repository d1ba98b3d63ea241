// An image that is read once for all the runs that crop it or threshold it.
#include "solver/run/held_image.hpp"

namespace pumice {
namespace {

constexpr std::size_t kHeldShareOfMemory = 4;

struct HeldImage {
  VolumeInfo info;
  HostArray<std::byte> slices{};  // as they are stored; empty if they are too large to hold
};

class HeldVolume final : public Volume {
 public:
  explicit HeldVolume(std::shared_ptr<const HeldImage> image) : Volume(image->info), image_(std::move(image)) {}

 private:
  void read_slice(int index, std::span<std::byte> values) override {
    std::copy_n(&image_->slices[index * values.size()], values.size(), values.data());
  }

  std::shared_ptr<const HeldImage> image_;
};

HeldImage hold(Volume& volume) {
  HeldImage image{volume.info()};
  if (image.info.bytes() > available_host_bytes() / kHeldShareOfMemory) return image;
  image.slices.resize(image.info.bytes());
  volume.for_each_slice(0, image.info.stored_size()[2], [&](int index, std::span<const std::byte> values) {
    std::ranges::copy(values, &image.slices[index * values.size()]);
  });
  return image;
}

}  // namespace

std::unique_ptr<Volume> open_image(const Case& input, GeometryCache* cache) {
  const ImageFile& file = input.geometry.image;
  if (cache == nullptr || !cache->holds_images()) return open_volume(file);
  const std::string key = cache_key(input, {"geometry.image", "geometry.member", "geometry.size", "geometry.type",
                                            "geometry.endian", "geometry.order"});
  auto image = GeometryCache::keep(cache, key, [&] { return hold(*open_volume(file)); });
  if (image->slices.empty()) return open_volume(file);
  return std::make_unique<HeldVolume>(std::move(image));
}

}  // namespace pumice
