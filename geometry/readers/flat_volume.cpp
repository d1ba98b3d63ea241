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

 private:
  void read_slice(int index, std::span<std::byte> values) override {
    if (bytes_->read(offset_ + index * values.size(), values) < values.size()) fail_length();
    to_host_order(values, info().type, endian_);
  }

  [[nodiscard]] bool is_stream() const override { return bytes_->is_stream(); }

  void check_end() override {
    if (bytes_->size_up_to(end() + 1) != end()) fail_length();
  }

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

}  // namespace

std::unique_ptr<Volume> flat_volume(VolumeInfo info, BytesPtr bytes, std::size_t offset, Endian endian,
                                    LengthAdvice advice) {
  return std::make_unique<FlatVolume>(std::move(info), std::move(bytes), offset, endian, std::move(advice));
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
