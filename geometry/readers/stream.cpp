// Seeking in bytes that can only be unpacked forwards.
#include "geometry/readers/stream.hpp"

#include "platform/host_memory.hpp"

namespace pumice {

std::size_t Stream::read(std::size_t offset, std::span<std::byte> out) {
  const std::scoped_lock lock(mutex_);
  if (offset < position_) {
    rewind();
    position_ = 0;
  }
  skip_to(offset);
  return advance(out);
}

std::size_t Stream::size_up_to(std::size_t limit) {
  const std::scoped_lock lock(mutex_);
  if (!size_) skip_to(limit);
  return std::min(limit, size_.value_or(limit));
}

std::size_t Stream::advance(std::span<std::byte> out) {
  std::size_t done = 0;
  while (done < out.size() && size_ != position_) {
    const std::size_t count = unpack(out.subspan(done));
    done += count;
    position_ += count;
    if (count == 0) size_ = position_;
  }
  return done;
}

void Stream::skip_to(std::size_t offset) {
  if (position_ >= offset) return;
  HostArray<std::byte> skipped(std::size_t{1} << 18);
  while (position_ < offset && size_ != position_) {
    advance(std::span(skipped).first(std::min(skipped.size(), offset - position_)));
  }
}

}  // namespace pumice
