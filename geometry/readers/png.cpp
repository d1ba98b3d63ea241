// A PNG picture as one slice of stored numbers, through libpng.
#include <fmt/core.h>
#include <png.h>

#include <csetjmp>

#include "geometry/readers/flat_volume.hpp"
#include "geometry/readers/formats.hpp"

namespace pumice {
namespace {

// A libpng handle on Bytes that has read up to the pixels. Its failures are exceptions.
class PngFile {
 public:
  explicit PngFile(Bytes& bytes) : bytes_(bytes) {
    if (handles_.info == nullptr) throw std::bad_alloc();
    png_set_read_fn(handles_.png, this, on_read);
    guarded([this] { png_read_info(handles_.png, handles_.info); });
  }

  // A field of the header, such as png_get_bit_depth.
  template <class Getter>
  [[nodiscard]] int get(Getter getter) const {
    return static_cast<int>(getter(handles_.png, handles_.info));
  }

  [[nodiscard]] std::size_t position() const { return position_; }

  [[nodiscard]] std::string_view palette() const {
    png_color* colours = nullptr;
    int count = 0;
    png_get_PLTE(handles_.png, handles_.info, &colours, &count);
    return {reinterpret_cast<const char*>(colours), count * sizeof(png_color)};
  }

  // With a byte for each sample of fewer than 8 bits.
  void read_pixels(std::span<std::byte> values) {
    std::vector<png_bytep> rows(get(png_get_image_height));
    for (std::size_t y = 0; y < rows.size(); ++y) {
      rows[y] = reinterpret_cast<png_bytep>(&values[y * (values.size() / rows.size())]);
    }
    guarded([&] {
      png_set_packing(handles_.png);
      png_read_image(handles_.png, rows.data());
      png_read_end(handles_.png, nullptr);
    });
  }

 private:
  struct Handles {
    explicit Handles(PngFile* file)
        : png(png_create_read_struct(PNG_LIBPNG_VER_STRING, file, on_error, [](png_structp, const char*) {})),
          info(png_create_info_struct(png)) {}
    Handles(const Handles&) = delete;
    Handles& operator=(const Handles&) = delete;
    ~Handles() { png_destroy_read_struct(&png, &info, nullptr); }

    png_structp png;
    png_infop info;
  };

  // libpng leaves a failed step by longjmp, so the step may own nothing.
  template <class Step>
  void guarded(const Step& step) {
    if (setjmp(png_jmpbuf(handles_.png)) == 0) {  // NOLINT(modernize-avoid-setjmp-longjmp)
      step();
      return;
    }
    if (failure_) std::rethrow_exception(failure_);
    bytes_.fail_damaged(message_);
  }

  static void on_error(png_structp png, const char* message) {
    static_cast<PngFile*>(png_get_error_ptr(png))->message_ = message;
    png_longjmp(png, 1);
  }

  static void on_read(png_structp png, png_bytep out, std::size_t count) {
    auto& file = *static_cast<PngFile*>(png_get_io_ptr(png));
    std::size_t found = 0;
    try {
      found = file.bytes_.read(file.position_, std::as_writable_bytes(std::span(out, count)));
    } catch (...) {
      file.failure_ = std::current_exception();
    }
    file.position_ += found;
    if (found < count) png_error(png, "it ends early");
  }

  Bytes& bytes_;
  std::size_t position_ = 0;
  std::exception_ptr failure_;
  std::string message_;
  Handles handles_{this};
};

class PngVolume final : public Volume {
 public:
  PngVolume(VolumeInfo info, BytesPtr bytes) : Volume(std::move(info)), bytes_(std::move(bytes)) {}

 private:
  void read_slice(int /*index*/, std::span<std::byte> values) override {
    PngFile(*bytes_).read_pixels(values);
    to_host_order(values, info().type, Endian::big);
  }

  BytesPtr bytes_;
};

}  // namespace

std::unique_ptr<Volume> open_png(const ImageSource& source) {
  const BytesPtr bytes = with_random_access(source.bytes);
  const PngFile file(*bytes);
  if (bytes->read_text(0, file.position()).find(std::string_view("\0\0\0\10acTL", 8)) != std::string::npos) {
    bytes->fail("this PNG is an animation. Save its frames as a TIFF stack, or as a folder of slices.");
  }
  const int bits = file.get(png_get_bit_depth);
  const bool has_palette = file.get(png_get_color_type) == PNG_COLOR_TYPE_PALETTE;
  auto volume =
      std::make_unique<PngVolume>(VolumeInfo{.name = bytes->name(),
                                             .format = "PNG",
                                             .size = {file.get(png_get_image_width), file.get(png_get_image_height), 1},
                                             .type = bits == 16 ? ElementType::uint16 : ElementType::uint8,
                                             .components = file.get(png_get_channels),
                                             .is_2d = true,
                                             .is_colour = file.get(png_get_channels) > 1,
                                             .coding = fmt::format("{} {}", bits, has_palette ? file.palette() : "")},
                                  bytes);
  const std::size_t plain = static_cast<std::size_t>(file.get(png_get_rowbytes)) * volume->info().size[kY];
  const std::size_t most = 2 * plain + kMostUnaccountedBytes;
  const std::size_t size = bytes->size_up_to(most);
  if (size < plain / kBestDeflateRatio) {
    bytes->fail_damaged(fmt::format("its pixels take {} bytes, which {} cannot hold", plain, size));
  }
  if (size == most && bytes->is_packed()) bytes->fail_damaged("it unpacks to far more than its pixels take");
  return volume;
}

}  // namespace pumice
