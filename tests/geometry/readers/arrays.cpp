// Raw, NumPy and MetaImage files.
#include "tests/geometry/readers/samples.hpp"

namespace pumice::test {
namespace {

using enum ElementType;

TEST_CASE("raw files of every type, byte order and index order give the same volume") {
  const ScratchFolder folder;
  for (const ElementType type : {uint8, int8, uint16, int16, uint32, int32, uint64, int64, float32, float64}) {
    for (const Endian endian : {Endian::little, Endian::big}) {
      for (const IndexOrder order : {IndexOrder::zyx, IndexOrder::xyz}) {
        with_element_type(type, [&]<class T>(T) {
          check_sample<T>({save(folder / "a.raw", sample_bytes<T>(order, endian)), "", kSize, type, endian, order});
        });
      }
    }
  }
}

TEST_CASE("a raw file of the wrong size gives both byte counts and what would fit") {
  const ScratchFolder folder;
  const auto path = save(folder / "a.raw", std::string(8000, '\0'));
  CHECK_REFUSED(open_volume({path, "", Int3{20, 20, 10}}), "take 4000 bytes, but the file holds 8000");
  CHECK_REFUSED(open_volume({path, "", Int3{20, 20, 10}}),
                "[20, 20, 20] of uint8; [40, 20, 10] of uint8; [20, 40, 10] of uint8; [20, 20, 10] of uint16");
  CHECK_REFUSED(open_volume({path}), "[20, 20, 20] of uint8");
  CHECK_REFUSED(open_volume({path, "", Int3{60000, 60000, 60000}}), "the file holds 8000");
  CHECK_REFUSED(open_volume({path, "", Int3{0, 20, 20}}), "each edge");
}

TEST_CASE("a missing file, a folder and an unknown ending are named") {
  const ScratchFolder folder;
  CHECK_REFUSED(open_volume({folder / "none.tif"}), "none.tif: cannot be read: No such file");
  CHECK_REFUSED(open_volume({folder.path()}), "is a folder");
  CHECK_REFUSED(open_volume({save(folder / "a.docx", "text")}), ".tif, ");
}

TEST_CASE("a NumPy array is indexed as the user says, whatever its strides") {
  const ScratchFolder folder;
  const auto check = [&](bool fortran, const char* shape, IndexOrder stored, IndexOrder order, const Int3& size) {
    const std::string file = npy(">i2", fortran, shape, sample_bytes<std::int16_t>(stored, Endian::big, size));
    check_sample<std::int16_t>({.path = save(folder / "a.NPY", file), .order = order}, size);
  };
  using enum IndexOrder;
  check(false, "5, 19, 70", zyx, zyx, kSize);
  check(true, "5, 19, 70", xyz, zyx, kSize);
  check(false, "70, 19, 5", xyz, xyz, kSize);
  check(true, "70, 19, 5", zyx, xyz, kSize);
  check(true, "131, 3, 70", xyz, zyx, {70, 3, 131});
  check(false, "19, 70", zyx, zyx, {70, 19, 1});
  check(true, "19, 70", xyz, zyx, {70, 19, 1});
  check(false, "70, 19", xyz, xyz, {70, 19, 1});
}

TEST_CASE("NumPy files that hold no image, or not the one described, are refused") {
  const ScratchFolder folder;
  const auto path = folder / "a.npy";
  CHECK_REFUSED(open_volume({save(path, npy("<c8", false, "1, 1, 1", "12345678"))}), "'<c8'");
  CHECK_REFUSED(open_volume({save(path, npy("|u1", false, "3,", "123"))}), "2 or 3 dimensions");
  CHECK_REFUSED(open_volume({save(path, npy("|u1", false, "9000, 9000, 9000", "123"))}), "the file holds 3");
  save(path, npy("<f8", false, "5, 19, 70", sample_bytes<double>()));
  check_sample<double>({path, "", kSize, float64});
  CHECK_REFUSED(open_volume({path, "", Int3{5, 19, 70}}), "holds 70 x 19 x 5 voxels of float64");
  check_damage({path});
}

std::string meta_header(std::string_view extra, std::string_view data_file) {
  return fmt::format(
      "ObjectType = Image\nNDims = 3\nDimSize = 70 19 5\nElementType = MET_USHORT\n{}ElementDataFile = {}\n", extra,
      data_file);
}

TEST_CASE("MetaImage data is read from either place, compressed or not, and must be whole") {
  const ScratchFolder folder;
  const std::string values = sample_bytes<std::uint16_t>();
  const ImageFile local{folder / "a.mha"};
  for (const bool compressed : {false, true}) {
    const char* extra = compressed ? "CompressedData = True\n" : "";
    const std::string data = compressed ? deflated(values) : values;
    save(local.path, meta_header(extra, "LOCAL") + data);
    check_sample<std::uint16_t>(local);
    check_damage(local);
    save(folder / "my data.raw", data);
    check_sample<std::uint16_t>({save(folder / "a.mhd", meta_header(extra, "my data.raw"))});
  }
  save(local.path, meta_header("CompressedData = True\n", "LOCAL") + deflated(values.substr(100)));
  CHECK_REFUSED(mask_from(local, {.below = 40}, {{{}, {}, VoxelRange{0, 1}}}), "13300 bytes, but the file holds 13200");
  save(folder / "b.raw", "title" + sample_bytes<std::uint16_t>(IndexOrder::zyx, Endian::big));
  for (const std::string skip : {"5", "-1"}) {
    const std::string header = meta_header("ElementByteOrderMSB = True\r\n\r\nHeaderSize=" + skip + "\r\n", "b.raw\r");
    check_sample<std::uint16_t>({save(folder / "b.mhd", "\xef\xbb\xbf" + header)});
  }
}

TEST_CASE("a MetaImage spacing has no unit, and scales the origin") {
  const ScratchFolder folder;
  const auto open = [&](const char* extra) {
    return open_volume({save(folder / "a.mha", meta_header(extra, "LOCAL") + sample_bytes<std::uint16_t>())});
  };
  const VolumeInfo info = open("ElementSpacing = 0.5 0.5 0.5\nOffset = 1 -2 3\n")->info();
  CHECK(has_cubic_voxels(info));
  CHECK(!stored_voxel_size_m(info));
  CHECK(crop_origin_m(info, {{{}, VoxelRange{10, 12}, {}}}, {0.25, 0.25, 0.25}) == std::array{0.5, 1.5, 1.5});
  CHECK(!has_cubic_voxels(open("ElementSpacing = 0.5 0.5 0.6\n")->info()));
  CHECK_REFUSED(open("ElementSpacing = 0,5 0,5 0,5\n"), "line 5: ElementSpacing");
  CHECK_REFUSED(open("DimSize = 19 70 5\n"), "lines 3 and 5");
  CHECK_REFUSED(open("BinaryData = False\n"), "BinaryData");
}

}  // namespace
}  // namespace pumice::test
