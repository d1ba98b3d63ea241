// TIFF stacks, as libtiff writes them.
#include <tiffio.h>

#include "tests/geometry/readers/samples.hpp"

namespace pumice::test {
namespace {

struct Style {
  const char* mode = "w";
  int compression = COMPRESSION_NONE;
  bool tiled = false;
  int samples = 1;
  bool planar = false;
  int packed_bits = 0;
  int pages = kSize[kZ];
  const char* description = nullptr;
  double resolution = 72;
};

// A strip or a tile, 16 rows high. With fewer than 8 bits, it holds the sample's low bits.
template <class T>
std::vector<T> tile_values(const Style& style, const Int3& corner, int width, int height) {
  const int samples = style.planar ? 1 : style.samples;
  const int bits = style.packed_bits;
  const int row = bits > 0 ? (width * bits + 7) / 8 : width * samples;
  std::vector<T> values(static_cast<std::size_t>(row) * height);
  for_each_voxel({width, height, samples}, [&](const Int3& v) {
    const int value = sample_at({corner[kX] + v[kX], corner[kY] + v[kY], corner[kZ]});
    if (bits > 0) {
      values[v[kY] * row + v[kX] * bits / 8] += static_cast<T>(value % (1 << bits) << (8 - bits - v[kX] * bits % 8));
    } else {
      values[v[kY] * row + v[kX] * samples + v[kZ]] = static_cast<T>(value);
    }
  });
  return values;
}

template <class T>
ImageFile save_tiff(const std::filesystem::path& path, const Style& style) {
  TIFF* tiff = TIFFOpen(path.c_str(), style.mode);
  for (int z = 0; z < style.pages; ++z) {
    const int format = std::is_signed_v<T> ? SAMPLEFORMAT_INT : SAMPLEFORMAT_UINT;
    TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, kSize[kX]);
    TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, kSize[kY]);
    TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, style.packed_bits > 0 ? style.packed_bits : 8 * int{sizeof(T)});
    TIFFSetField(tiff, TIFFTAG_SAMPLEFORMAT, std::is_floating_point_v<T> ? SAMPLEFORMAT_IEEEFP : format);
    TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, style.samples);
    TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, style.samples == 3 ? PHOTOMETRIC_RGB : PHOTOMETRIC_MINISWHITE);
    TIFFSetField(tiff, TIFFTAG_PLANARCONFIG, style.planar ? PLANARCONFIG_SEPARATE : PLANARCONFIG_CONTIG);
    TIFFSetField(tiff, TIFFTAG_COMPRESSION, style.compression);
    TIFFSetField(tiff, TIFFTAG_XRESOLUTION, style.resolution);
    TIFFSetField(tiff, TIFFTAG_YRESOLUTION, style.resolution);
    if (style.description != nullptr && z == 0) TIFFSetField(tiff, TIFFTAG_IMAGEDESCRIPTION, style.description);
    TIFFSetField(tiff, style.tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP, 16);
    if (style.tiled) TIFFSetField(tiff, TIFFTAG_TILEWIDTH, 32);
    std::uint32_t index = 0;
    for_each_voxel({style.tiled ? 3 : 1, 2, style.planar ? style.samples : 1}, [&](const Int3& tile) {
      const int height = style.tiled || tile[kY] == 0 ? 16 : kSize[kY] - 16;
      auto values = tile_values<T>(style, {32 * tile[kX], 16 * tile[kY], z}, style.tiled ? 32 : kSize[kX], height);
      const auto bytes = static_cast<tmsize_t>(values.size() * sizeof(T));
      (style.tiled ? TIFFWriteEncodedTile : TIFFWriteEncodedStrip)(tiff, index++, values.data(), bytes);
    });
    TIFFWriteDirectory(tiff);
  }
  TIFFClose(tiff);
  return {path};
}

TEST_CASE_TEMPLATE("every way of storing a TIFF stack gives the stored numbers", T, std::uint8_t, std::int16_t, float) {
  const ScratchFolder folder;
  for (const char* mode : {"wl", "wb", "w8"}) {
    for (const int compression : {COMPRESSION_NONE, COMPRESSION_LZW, COMPRESSION_ADOBE_DEFLATE}) {
      for (const bool tiled : {false, true})
        check_sample<T>(save_tiff<T>(folder / "a.tif", {mode, compression, tiled}));
    }
  }
  for (const bool planar : {false, true}) {
    CHECK(mask_from(save_tiff<T>(folder / "a.tif", {.samples = 3, .planar = planar}), {.above = 60}) ==
          mask_of(kSize, [](const Int3& v) { return sample_at(v) > 60; }));
  }
}

TEST_CASE("samples of 1, 2 and 4 bits are unpacked") {
  const ScratchFolder folder;
  for (const Style& style : {Style{.packed_bits = 1}, Style{.compression = COMPRESSION_CCITTFAX4, .packed_bits = 1},
                             Style{.tiled = true, .packed_bits = 2}, Style{.packed_bits = 4}}) {
    CHECK(mask_from(save_tiff<std::uint8_t>(folder / "a.tif", style), {.labels = {1}}) ==
          mask_of(kSize, [&](const Int3& v) { return sample_at(v) % (1 << style.packed_bits) == 1; }));
  }
}

TEST_CASE("a truncated TIFF is refused, wherever it is cut") {
  const ScratchFolder folder;
  for (const int compression : {COMPRESSION_NONE, COMPRESSION_LZW}) {
    check_damage(save_tiff<std::uint8_t>(folder / "a.tif", {.compression = compression}));
  }
}

// The header, one directory, its description, then every slice.
std::string flat_stack(std::string_view words = "ImageJ=1.54\nimages=5\n") {
  const std::string description = fmt::format("{:32}", words);
  std::string file("II*\0\x08\0\0\0\x07\0", 10);
  const std::uint32_t text = 10 + 7 * 12 + 4;
  for (const auto& entry : std::vector<std::array<std::uint32_t, 3>>{{0x40100, 1, 70},
                                                                     {0x40101, 1, 19},
                                                                     {0x30102, 1, 8},
                                                                     {0x30106, 1, 1},
                                                                     {0x2010e, 32, text},
                                                                     {0x40111, 1, text + 32},
                                                                     {0x40117, 1, 70 * 19}}) {
    file.append(reinterpret_cast<const char*>(entry.data()), sizeof(entry));
  }
  return file + std::string(4, '\0') + description + sample_bytes<std::uint8_t>();
}

TEST_CASE("a stack with one directory gives every slice") {
  const ScratchFolder folder;
  const ImageFile file{save(folder / "a.tif", flat_stack())};
  check_sample<std::uint8_t>(file);
  check_sample<std::uint8_t>({save(folder / "a.tif.gz", deflated(flat_stack()))});
  check_sample<std::uint8_t>({save(folder / "b.tif", flat_stack(R"({"shape": [5, 19, 70]})"))});
  CHECK_REFUSED(open_volume({save(folder / "b.tif", flat_stack(R"({"shape": [2, 2, 19, 70]})"))}), "channels");
  check_damage(file);
  CHECK_REFUSED(open_volume({save(folder / "b.tif.gz", deflated(flat_stack() + std::string(1 << 24, '\0')))}),
                "far more");
  CHECK_REFUSED(open_volume({.path = file.path, .order = IndexOrder::xyz}), "`order`");
}

TEST_CASE("a TIFF gives a voxel size only if it names the unit") {
  const ScratchFolder folder;
  const auto info = [&](const char* description, double resolution) {
    return open_volume(
               save_tiff<std::uint8_t>(folder / "a.tif", {.description = description, .resolution = resolution}))
        ->info();
  };
  CHECK(!info(nullptr, 72).spacing);
  CHECK(!info("ImageJ=1.54\nimages=5\nunit=inch\n", 72).spacing);
  CHECK(!stored_voxel_size_m(info("ImageJ=1.54\nimages=5\nunit=pixel\nspacing=1\n", 1)));
  for (const char* text :
       {"ImageJ=1.54\nimages=5\nunit=micron\nspacing=5.345\n",
        "ImageJ=1.54\nimages=5\nunit=\\u00B5m\nzunit=nm\nspacing=5345\n",
        R"(<OME><Pixels SizeZ="5" PhysicalSizeX="5.345" PhysicalSizeY="5.345" PhysicalSizeZ="5.345">)"}) {
    CHECK(relative_error(stored_voxel_size_m(info(text, 1 / 5.345)).value_or(0), 5.345e-6) < 1e-12);
  }
  const VolumeInfo stretched = info("ImageJ=1.54\nimages=5\nunit=um\nspacing=3\n", 1);
  CHECK(!has_cubic_voxels(stretched));
  CHECK(!stored_voxel_size_m(stretched));
  CHECK_REFUSED(info("ImageJ=1.54\nimages=6\n", 1), "6 slices, but it has 5 pages");
  CHECK_REFUSED(info("ImageJ=1.54\nimages=4\nchannels=2\nslices=2\n", 1), "channels");
}

}  // namespace
}  // namespace pumice::test
