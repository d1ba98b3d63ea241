// Unpacks gzip and zlib data with zlib, which checks their checksums where libarchive does not.
#include <zlib.h>

#include <vector>

#include "geometry/readers/stream.hpp"

namespace pumice {
namespace {

class Inflated final : public Stream {
 public:
  Inflated(BytesPtr packed, std::size_t start)
      : Stream(packed->name()), packed_(std::move(packed)), start_(start), offset_(start) {
    constexpr int kEitherHeader = 32;
    if (inflateInit2(&state_, MAX_WBITS + kEitherHeader) != Z_OK) throw std::bad_alloc();
  }
  ~Inflated() override { inflateEnd(&state_); }

  [[nodiscard]] SizeBounds size_bounds() const override {
    return {0, std::min(packed_->size_bounds().most, kUnknownSize) * kBestDeflateRatio};
  }

 private:
  void rewind() override {
    inflateReset(&state_);
    state_.avail_in = 0;
    offset_ = start_;
    between_members_ = false;
  }

  std::size_t unpack(std::span<std::byte> out) override {
    const auto room = static_cast<uInt>(std::min(out.size(), std::size_t{1} << 30));
    state_.next_out = reinterpret_cast<Bytef*>(out.data());
    state_.avail_out = room;
    while (state_.avail_out == room) {
      if (state_.avail_in == 0) {
        state_.next_in = input_.data();
        state_.avail_in = packed_->read(offset_, std::as_writable_bytes(std::span(input_)));
        offset_ += state_.avail_in;
      }
      if (between_members_) {
        // Parallel compressors write several gzip members in a row. Anything else after the end is padding.
        constexpr Bytef kGzipMagic = 0x1f;
        if (state_.avail_in == 0 || *state_.next_in != kGzipMagic) break;
        inflateReset(&state_);
      }
      const int status = inflate(&state_, Z_NO_FLUSH);
      between_members_ = status == Z_STREAM_END;
      if (status != Z_OK && !between_members_) fail_damaged(state_.msg != nullptr ? state_.msg : "it ends early");
    }
    return room - state_.avail_out;
  }

  BytesPtr packed_;
  std::size_t start_;
  std::size_t offset_;
  std::vector<Bytef> input_ = std::vector<Bytef>(std::size_t{1} << 16);
  z_stream state_{};
  bool between_members_ = false;
};

}  // namespace

BytesPtr inflated(BytesPtr packed, std::size_t offset) { return std::make_shared<Inflated>(std::move(packed), offset); }

}  // namespace pumice
