// A volume whose voxels fill the rest of a file, side by side.
#include "geometry/readers/flat_volume.hpp"

#include <fmt/format.h>

#include <bit>

namespace pumice {
namespace {

class FlatVolume final : public Volume {
 public:
  FlatVolume(VolumeInfo info, BytesPtr bytes, std::size_t offset, Endian endian, LengthAdvice advice)
      : Volume(std::move(info)),
        bytes_(std::move(bytes)),
        offset_(offset),
        endian_(endian),
        advice_(std::move(advice)) {
    const auto [least, most] = bytes_->size_bounds();
    if (end() < least || end() > most) fail_length();
  }

  void read_slice(int index, std::span<std::byte> values) override {
    if (bytes_->read(offset_ + index * values.size(), values) < values.size()) fail_length();
    to_host_order(values, info().type, endian_);
  }

  [[nodiscard]] bool is_stream() const override { return bytes_->is_stream(); }

  void check_end() override {
    if (bytes_->size_up_to(end() + 1) != end()) fail_length();
  }

 private:
  [[nodiscard]] std::size_t end() const { return offset_ + info().bytes(); }

  [[noreturn]] void fail_length() {
    // A stream of unknown length is unpacked only so far, just to name its length.
    const std::size_t limit = end() + (std::size_t{1} << 28);
    const auto [least, most] = bytes_->size_bounds();
    const std::size_t size = least == most ? most : bytes_->size_up_to(limit);
    const bool known = least == most || size < limit;
    const std::size_t data = size - std::min(size, offset_);
    std::string cure = "The file is truncated or its header is wrong: copy or export it again.";
    if (advice_) cure = known ? advice_(data) : "Check `size` and `type`.";
    bytes_->fail(fmt::format("{} voxels of {} take {} bytes, but the file holds {}{}. {}",
                             fmt::join(info().size, " x "), element_name(info().type), info().bytes(),
                             known ? "" : "at least ", data, cure));
  }

  BytesPtr bytes_;
  std::size_t offset_;
  Endian endian_;
  LengthAdvice advice_;
};

class RescaledVolume final : public Volume {
 public:
  RescaledVolume(std::unique_ptr<FlatVolume> stored, Rescale rescale)
      : Volume(in_reals(stored->info())), stored_(std::move(stored)), rescale_(rescale) {}

 private:
  static VolumeInfo in_reals(VolumeInfo info) {
    info.type = element_bytes(info.type) > 2 ? ElementType::float64 : ElementType::float32;
    return info;
  }

  void read_slice(int index, std::span<std::byte> values) override {
    HostArray<std::byte> numbers(stored_->info().slice_bytes());
    stored_->read_slice(index, numbers);
    with_element_type(stored_->info().type, [&]<class T>(T) {
      using Real = std::conditional_t<(sizeof(T) > 2), double, float>;
      std::ranges::transform(
          std::span(reinterpret_cast<const T*>(numbers.data()), numbers.size() / sizeof(T)),
          reinterpret_cast<Real*>(values.data()), [rescale = rescale_](T number) {
            return static_cast<Real>(rescale.slope * static_cast<double>(number) + rescale.intercept);
          });
    });
  }

  [[nodiscard]] bool is_stream() const override { return stored_->is_stream(); }
  void check_end() override { stored_->check_end(); }

  std::unique_ptr<FlatVolume> stored_;
  Rescale rescale_;
};

}  // namespace

std::unique_ptr<Volume> flat_volume(VolumeInfo info, BytesPtr bytes, std::size_t offset, Endian endian,
                                    LengthAdvice advice) {
  return std::make_unique<FlatVolume>(std::move(info), std::move(bytes), offset, endian, std::move(advice));
}

std::unique_ptr<Volume> rescaled_volume(VolumeInfo info, BytesPtr bytes, std::size_t offset, Endian endian,
                                        Rescale rescale) {
  return std::make_unique<RescaledVolume>(
      std::make_unique<FlatVolume>(std::move(info), std::move(bytes), offset, endian, LengthAdvice{}), rescale);
}

std::size_t start_of_last(Bytes& bytes, std::size_t first, std::size_t count) {
  const std::size_t limit = first + count + kMostUnaccountedBytes;
  const std::size_t size = bytes.is_stream() ? bytes.size_up_to(limit) : bytes.size_bounds().most;
  return std::max(first, size - std::min(size, count));
}

void to_host_order(std::span<std::byte> values, ElementType type, Endian stored) {
  if ((stored == Endian::big) == (std::endian::native == std::endian::big)) return;
  with_element_type(type, [values]<class T>(T) {
    for (std::size_t i = 0; i < values.size(); i += sizeof(T)) {
      for (std::size_t k = 0; k < sizeof(T) / 2; ++k) std::swap(values[i + k], values[i + sizeof(T) - 1 - k]);
    }
  });
}

}  // namespace pumice
