// TIFF stacks: x is the column, y the row and z the page.
#include <fmt/core.h>

#include <mutex>

#include "geometry/readers/flat_volume.hpp"
#include "geometry/readers/formats.hpp"
#include "geometry/readers/header_text.hpp"
#include "geometry/readers/tiff_description.hpp"
#include "geometry/readers/tiff_page.hpp"

namespace pumice {
namespace {

class TiffVolume final : public Volume {
 public:
  TiffVolume(VolumeInfo info, BytesPtr bytes, std::vector<TiffPage> pages, Endian endian)
      : Volume(std::move(info)), bytes_(std::move(bytes)), pages_(std::move(pages)), endian_(endian) {}

 private:
  void read_slice(int index, std::span<std::byte> values) override {
    const TiffPage& page = pages_[index];
    if (page.flat_start) {
      if (bytes_->read(*page.flat_start, values) < values.size()) bytes_->fail_damaged("it ends early");
      to_host_order(values, info().type, endian_);
      return;
    }
    std::unique_ptr<TiffFile> file = take_file();
    file->check(TIFFSetSubDirectory(file->get(), page.directory) != 0);
    decode_page(*file, values);
    const std::scoped_lock lock(mutex_);
    idle_files_.push_back(std::move(file));
  }

  std::unique_ptr<TiffFile> take_file() {
    const std::scoped_lock lock(mutex_);
    if (idle_files_.empty()) return std::make_unique<TiffFile>(bytes_);
    std::unique_ptr<TiffFile> file = std::move(idle_files_.back());
    idle_files_.pop_back();
    return file;
  }

  BytesPtr bytes_;
  std::vector<TiffPage> pages_;
  Endian endian_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<TiffFile>> idle_files_;
};

std::vector<TiffPage> locate_pages(TiffFile& file, const Bytes& bytes) {
  const TiffPixels pixels = tiff_pixels(file);
  std::vector<TiffPage> pages{locate_page(file)};
  while (TIFFLastDirectory(file.get()) == 0 && pages.size() <= kMaxBoxEdge) {
    file.check(TIFFReadDirectory(file.get()) != 0);
    if ((file.tag<std::uint32_t>(TIFFTAG_SUBFILETYPE) & FILETYPE_REDUCEDIMAGE) != 0) continue;  // a thumbnail
    if (tiff_pixels(file) != pixels) {
      bytes.fail(
          fmt::format("page {} differs from the first in its size or type. Save the slices alike.", pages.size() + 1));
    }
    pages.push_back(locate_page(file));
  }
  return pages;
}

// Past 4 GB, ImageJ writes one directory and lets the other slices follow the first. tifffile can do the same.
void add_unlisted_pages(std::vector<TiffPage>& pages, int count) {
  const TiffPage first = pages.front();
  if (pages.size() > 1 || !first.flat_start) return;
  const std::size_t bytes = first.end - *first.flat_start;
  for (int i = 1; i < std::min(count, kMaxBoxEdge + 1); ++i) {
    pages.push_back({first.directory, *first.flat_start + i * bytes, first.end + i * bytes});
  }
}

// `end` is the last byte that the directories account for.
void check_length(Bytes& bytes, std::size_t end) {
  const std::size_t size = bytes.size_up_to(end + kMostUnaccountedBytes);
  if (size < end) bytes.fail_damaged(fmt::format("its pages take {} bytes, but it holds {}", end, size));
  if (bytes.is_packed() && size == end + kMostUnaccountedBytes)
    bytes.fail_damaged("it unpacks to far more than its pages take");
}

}  // namespace

std::unique_ptr<Volume> open_tiff(const ImageSource& source) {
  const BytesPtr bytes = with_random_access(source.bytes);
  TiffFile file(bytes);
  const TiffPixels pixels = tiff_pixels(file);
  const std::optional<ElementType> type = pixels.element_type();
  const bool is_colour = file.tag<std::uint16_t>(TIFFTAG_PHOTOMETRIC) > PHOTOMETRIC_MINISBLACK && pixels.samples > 1;
  const bool luma_chroma = file.tag<std::uint16_t>(TIFFTAG_PHOTOMETRIC) == PHOTOMETRIC_YCBCR &&
                           file.tag<std::uint16_t>(TIFFTAG_COMPRESSION) != COMPRESSION_JPEG;
  if (!type || luma_chroma || file.tag<std::uint32_t>(TIFFTAG_IMAGEDEPTH) > 1) {
    bytes->fail(
        fmt::format("this kind of {}-bit page cannot be read. Save it as a plain 8, 16 or 32-bit stack.", pixels.bits));
  }
  const std::string coding = fmt::format("{} {}", pixels.bits, file.tag<std::uint16_t>(TIFFTAG_PHOTOMETRIC));
  const char* text = file.tag<const char*>(TIFFTAG_IMAGEDESCRIPTION);
  const TiffDescription description =
      parse_tiff_description(text != nullptr ? text : "", pixels.samples,
                             {file.tag<float>(TIFFTAG_XRESOLUTION), file.tag<float>(TIFFTAG_YRESOLUTION)});
  if (description.interleaved) bytes->fail("the stack has several channels or times. Save one of them alone.");

  std::vector<TiffPage> pages = locate_pages(file, *bytes);
  add_unlisted_pages(pages, description.pages.value_or(1));
  const auto depth = static_cast<int>(pages.size());
  const int described = description.pages.value_or(depth);
  if (depth < described || (depth > described && !description.open_ended)) {
    bytes->fail(
        fmt::format("its description counts {} slices, but it has {} pages. Save one whole stack of one channel.",
                    described, depth));
  }
  const std::size_t end = std::max(file.reach(), std::ranges::max(pages, {}, &TiffPage::end).end);
  check_length(*bytes, end);
  const VolumeInfo info{.name = bytes->name(),
                        .format = "TIFF",
                        .size = {as_count(pixels.width), as_count(pixels.height), depth},
                        .type = *type,
                        .components = pixels.samples,
                        .spacing = description.spacing,
                        .unit_m = description.unit_m,
                        .is_2d = depth == 1,
                        .is_colour = is_colour,
                        .coding = coding};
  return std::make_unique<TiffVolume>(info, bytes, std::move(pages),
                                      TIFFIsBigEndian(file.get()) != 0 ? Endian::big : Endian::little);
}

}  // namespace pumice
