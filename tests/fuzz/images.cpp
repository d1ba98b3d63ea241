// Every image format, and the archives around them.
#include "geometry/readers/formats.hpp"
#include "geometry/readers/image.hpp"
#include "tests/fuzz/input.hpp"

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace pumice;
  constexpr Int3 kSeedSize{7, 5, 3};
  static const auto kBesideHeaders = fuzz::save("data.raw", std::string(voxel_count(kSeedSize), '\1'));
  return fuzz::with_file(data, size, [&](const std::filesystem::path& path) {
    ImageFile file{path};
    if (needs_a_size(path)) file.size = kSeedSize;
    for (const auto& volume : open_arrays(file).arrays) {
      if (volume->info().bytes() > 1 << 18) continue;  // only slow
      fuzz::require(volume->read_all().size() == volume->info().bytes());
      fuzz::require(read_mask(*volume, {.below = 40}).size() == volume->info().size);
      fuzz::require(!describe(take_census(*volume)).empty());
      if (volume->info().type == ElementType::uint8 || size % 16 == 0)
        fuzz::require(otsu_split(*volume).separation < 1.001);
    }
  });
}
