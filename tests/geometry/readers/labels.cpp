// Crops, fluid values and the census.
#include "tests/geometry/readers/samples.hpp"

namespace pumice::test {
namespace {

template <class T>
ImageFile save_row(const ScratchFolder& folder, const char* descr, const std::vector<T>& values, int components = 1) {
  const std::string shape = fmt::format("1, 1, {}, {}", values.size() / components, components);
  const std::string bytes(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T));
  return {save(folder / "row.npy", npy(descr, false, shape, bytes))};
}

std::uint64_t bits(const ImageFile& file, const FluidValue& fluid) { return mask_from(file, fluid).row(0, 0)[0]; }

TEST_CASE("any crop of either stored order holds the same voxels") {
  const ScratchFolder folder;
  const Int3 size{150, 7, 80};
  std::mt19937 random(3);
  for (const IndexOrder order : {IndexOrder::zyx, IndexOrder::xyz}) {
    const auto path = save(folder / "a.raw", sample_bytes<std::uint8_t>(order, Endian::little, size));
    const auto volume = open_volume({.path = path, .size = size, .order = order});
    for (int trial = 0; trial < 20; ++trial) {
      Int3 first{};
      Int3 edge{};
      Crop crop;
      for (const Axis axis : kAxes) {
        first[axis] = static_cast<int>(random() % size[axis]);
        edge[axis] = 1 + static_cast<int>(random() % (size[axis] - first[axis]));
        crop[axis] = {first[axis], first[axis] + edge[axis]};
      }
      CHECK(read_mask(*volume, {.labels = {3, 50, 97}}, crop) == mask_of(edge, [&](const Int3& v) {
              return sample_at({first[kX] + v[kX], first[kY] + v[kY], first[kZ] + v[kZ]}) % 47 == 3;
            }));
    }
    CHECK_REFUSED(read_mask(*volume, {.below = 9}, {{{}, VoxelRange{0, 8}, {}}}),
                  "y: [0, 8] must be a rising range within [0, 7]");
    CHECK_REFUSED(read_mask(*volume, {.below = 9}, {{VoxelRange{4, 4}, {}, {}}}), "x: [4, 4]");
  }
}

TEST_CASE("bounds are strict, and values outside the element's range do not wrap") {
  const ScratchFolder folder;
  const ImageFile file = save_row<std::int8_t>(folder, "|i1", {-128, -1, 0, 1, 127});
  CHECK(bits(file, {.below = 0}) == 0b00011);
  CHECK(bits(file, {.below = 0.5}) == 0b00111);
  CHECK(bits(file, {.above = -1}) == 0b11100);
  CHECK(bits(file, {.below = 127, .above = -128}) == 0b01110);
  CHECK(bits(file, {.below = 1000}) == 0b11111);
  CHECK(bits(file, {.labels = {255, 0.5, 1, -128}}) == 0b01001);
}

TEST_CASE("a label of 64 bits is exact, or is refused") {
  const ScratchFolder folder;
  constexpr std::int64_t kFirstInDoubt = std::int64_t{1} << 53;
  const ImageFile file =
      save_row<std::int64_t>(folder, "<i8", {0, kFirstInDoubt - 1, kFirstInDoubt, kFirstInDoubt + 1});
  CHECK(bits(file, {.labels = {0x1p53 - 1}}) == 0b0010);
  CHECK(bits(file, {.below = 1e30, .above = 0x1p53 - 1}) == 0b1100);
  CHECK_REFUSED(bits(file, {.labels = {static_cast<double>(kFirstInDoubt + 1)}}), "below 2^53");
  CHECK_REFUSED(bits(file, {.below = static_cast<double>(kFirstInDoubt + 1)}), "below 2^53");
}

TEST_CASE("floats are compared in their own precision, and NaN is refused") {
  const ScratchFolder folder;
  const ImageFile file = save_row<float>(folder, "<f4", {0, 0.1F, 0.2F});
  CHECK(bits(file, {.labels = {0.1}}) == 0b010);
  CHECK(bits(file, {.above = 0.1}) == 0b100);
  CHECK(bits(file, {.below = 0.1}) == 0b001);
  save_row<float>(folder, "<f4", {0, 0.1F, std::nanf(""), 0});
  CHECK_REFUSED(bits(file, {.below = 1}), "voxel (2, 0, 0) is NaN");
  CHECK(mask_from(file, {.below = 1}, {{VoxelRange{0, 2}, {}, {}}}).fluid_count() == 2);
  CHECK(describe(take_census(*open_volume(file))) == "labels 0 (50.0%), 0.1 (25.0%), NaN or infinite (25.0%)");
}

TEST_CASE("a fluid value that is missing or matches nothing lists the labels, but solid samples are allowed") {
  const ScratchFolder folder;
  const ImageFile file = save_row<std::uint8_t>(folder, "|u1", {0, 255, 255, 255});
  CHECK_REFUSED(bits(file, {}), "is missing. The image has labels 0 (25.0%), 255 (75.0%)");
  CHECK_REFUSED(bits(file, {.labels = {1}}), "matches no voxel. The image has labels 0 (25.0%), 255 (75.0%)");
  CHECK(mask_from(file, {.labels = {0}}, {{VoxelRange{1, 4}, {}, {}}}).fluid_count() == 0);
  CHECK(bits(save_row<std::uint8_t>(folder, "|u1", {1, 1}), {.labels = {0}}) == 0);
}

TEST_CASE("colour is refused, and opaque grey is not") {
  const ScratchFolder folder;
  CHECK(bits(save_row<std::uint8_t>(folder, "|u1", {9, 9, 9, 255, 0, 0, 0, 255}, 4), {.labels = {0}}) == 0b10);
  CHECK_REFUSED(bits(save_row<std::uint8_t>(folder, "|u1", {9, 9, 9, 0, 0, 7}, 3), {.labels = {0}}),
                "(1, 0, 0) is the colour (0, 0, 7)");
}

TEST_CASE("the census of a greyscale image is a histogram") {
  const ScratchFolder folder;
  const auto volume = open_volume({save(folder / "a.raw", sample_bytes<std::uint8_t>()), "", kSize});
  const LabelCensus census = take_census(*volume);
  REQUIRE(census.greyscale);
  CHECK(census.not_finite == 0);
  CHECK(describe(census).starts_with("greyscale from 0 to 100: 0 to 12.5 ("));
  for (const LabelCensus::Share& bin : census.shares) {
    CHECK(bin.voxels == mask_of(kSize, [&](const Int3& v) {
                          return sample_at(v) >= bin.low && (sample_at(v) < bin.high || bin.high == 100);
                        }).fluid_count());
  }
}

}  // namespace
}  // namespace pumice::test
