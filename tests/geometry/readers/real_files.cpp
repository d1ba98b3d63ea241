// Files that other programs wrote, against the counts that come with them.
#include "tests/geometry/readers/samples.hpp"

namespace pumice::test {
namespace {

void check_sum(const char* name, const Int3& size, double expected) {
  CAPTURE(name);
  const auto volume = open_volume({data_folder() / "formats" / name});
  const HostArray<std::byte> bytes = volume->read_all();
  double sum = 0;
  with_element_type(volume->info().type, [&]<class T>(T) {
    for (const T value : std::span(reinterpret_cast<const T*>(bytes.data()), bytes.size() / sizeof(T))) {
      sum += static_cast<double>(value);
    }
  });
  CHECK(volume->info().size == size);
  CHECK(sum == expected);
  CHECK(!stored_voxel_size_m(volume->info()));
}

TEST_CASE("files from other programs hold their known sums" * doctest::skip(data_missing())) {
  check_sum("imagej_stack_50.tif", {50, 50, 50}, 4'298'835);
  check_sum("stack_1bit_100.tif", {100, 100, 100}, 398'309);
  check_sum("miniswhite-1c-1b.tiff", {157, 151, 1}, 11'854);
  check_sum("minisblack-1c-16b.tiff", {157, 151, 1}, 733'126'239);
  check_sum("test_001.mhd", {32, 32, 18}, 5'460);
  check_sum("BallBinary30x30x30_gz.nrrd", {30, 30, 30}, 14'328 * 257);
  check_sum("BallBinary30x30x30.nii.gz", {30, 30, 30}, 14'328 * 257);
  const auto volume = open_volume({data_folder() / "formats/test_001.mha"});
  CHECK(volume->read_all().size() == 32 * 32 * 18);
  CHECK(!has_cubic_voxels(volume->info()));
}

TEST_CASE("Palabos's text has its known labels" * doctest::skip(data_missing())) {
  const auto volume = open_volume({data_folder() / "formats/palabos_100cubed.dat.gz", "", Int3{100, 100, 100}});
  std::vector<std::size_t> counts;
  for (const LabelCensus::Share& share : take_census(*volume).shares) counts.push_back(share.voxels);
  CHECK(counts == std::vector<std::size_t>{297'212, 231'011, 471'777});
  CHECK(volume->info().stored_order == IndexOrder::xyz);
}

TEST_CASE("the rock scans have their known fluid, and Berea's parts match the whole" * doctest::skip(data_missing())) {
  const std::filesystem::path folder = data_folder() / "porous";
  const auto berea = open_volume({folder / "berea_400.tif.zip"});
  CHECK(read_mask(*berea, {.labels = {0}}).fluid_count() == 12'572'994);
  CHECK(take_census(*berea).shares.front().voxels == 12'572'994);
  CHECK(mask_from({folder / "berea_block6_128.mhd"}, {.labels = {0}}) ==
        read_mask(*berea, {.labels = {0}}, {VoxelRange{0, 128}, VoxelRange{256, 384}, VoxelRange{0, 128}}));
  CHECK(mask_from({folder / "berea_100_to_300.npz"}, {.labels = {1}}).fluid_count() == 1'589'722);
  CHECK(mask_from({folder / "ketton_512.raw.tar.gz", "", Int3{512, 512, 512}}, {.labels = {255}}).fluid_count() ==
        18'246'211);
  CHECK(mask_from({folder / "fiberform_100_grey.tif"}, {.below = 90}).fluid_count() == 832'860);
}

}  // namespace
}  // namespace pumice::test
