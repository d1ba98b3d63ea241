// Writes one array as a plain TIFF stack.
#include <fmt/core.h>
#include <tiffio.h>

#include "solver/post/field_files.hpp"

namespace pumice {
namespace {

// ImageJ's way of giving the depth and the spacing. The spacing is in micrometres if the unit is known. With a line
// `images`, ImageJ would take the pages to have no directories between them.
void describe_stack(TIFF* tiff, const VolumeInfo& grid) {
  const double scale = grid.unit_m ? *grid.unit_m / 1e-6 : 1;
  const std::array<double, 3>& spacing = *grid.spacing;
  const std::string text = fmt::format("ImageJ=1.11a\nslices={0}\n{1}spacing={2:.12g}\n", grid.size[kZ],
                                       grid.unit_m ? "unit=micron\n" : "", spacing[kZ] * scale);
  TIFFSetField(tiff, TIFFTAG_IMAGEDESCRIPTION, text.c_str());
  TIFFSetField(tiff, TIFFTAG_RESOLUTIONUNIT, RESUNIT_NONE);
  TIFFSetField(tiff, TIFFTAG_XRESOLUTION, 1 / (spacing[kX] * scale));
  TIFFSetField(tiff, TIFFTAG_YRESOLUTION, 1 / (spacing[kY] * scale));
}

void describe_page(TIFF* tiff, const ArrayShape& shape) {
  const char kind = element_name(shape.type).front();
  const bool is_colour = !shape.is_vector && (shape.components == 3 || shape.components == 4);
  const std::vector<u16> extra(shape.components - (is_colour ? 3 : 1), EXTRASAMPLE_UNSPECIFIED);
  TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, shape.size[kX]);
  TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, shape.size[kY]);
  TIFFSetField(tiff, TIFFTAG_ROWSPERSTRIP, shape.size[kY]);
  TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, shape.components);
  TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, static_cast<int>(8 * element_bytes(shape.type)));
  TIFFSetField(tiff, TIFFTAG_SAMPLEFORMAT,
               kind == 'f'   ? SAMPLEFORMAT_IEEEFP
               : kind == 'i' ? SAMPLEFORMAT_INT
                             : SAMPLEFORMAT_UINT);
  TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, is_colour ? PHOTOMETRIC_RGB : PHOTOMETRIC_MINISBLACK);
  TIFFSetField(tiff, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
  if (!extra.empty()) TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, static_cast<int>(extra.size()), extra.data());
}

}  // namespace

void write_tiff(const FieldSet& fields, PendingFile& file) {
  const VoxelArray& array = fields.arrays.front().values;
  const ArrayShape& shape = array.shape();
  const int pages = shape.size[kZ];
  const auto page_bytes = static_cast<tmsize_t>(shape.bytes() / pages);
  constexpr std::size_t kMostClassicBytes = 4'200'000'000;
  const std::unique_ptr<TIFF, decltype(&TIFFClose)> tiff(
      TIFFOpen(file.draft().c_str(), shape.bytes() > kMostClassicBytes ? "w8" : "w"), TIFFClose);
  if (!tiff) file.fail();
  if (fields.grid.spacing) describe_stack(tiff.get(), fields.grid);
  for (int page = 0; page < pages; ++page) {
    describe_page(tiff.get(), shape);
    void* const values = const_cast<std::byte*>(&array.values()[page * page_bytes]);
    if (TIFFWriteRawStrip(tiff.get(), 0, values, page_bytes) != page_bytes || TIFFWriteDirectory(tiff.get()) == 0) {
      file.fail();
    }
  }
}

}  // namespace pumice
