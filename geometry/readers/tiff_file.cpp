// A libtiff handle on Bytes, whose failures are exceptions.
#include "geometry/readers/tiff_file.hpp"

#include <array>
#include <cstdio>
#include <mutex>
#include <utility>

namespace pumice {
namespace {

std::string& last_error() {
  thread_local std::string message;
  return message;
}

void on_error(const char* /*module*/, const char* format, va_list arguments) {
  std::array<char, 256> message{};
  std::vsnprintf(message.data(), message.size(), format, arguments);
  last_error() = message.data();
}

}  // namespace

TiffFile::TiffFile(BytesPtr bytes) : bytes_(std::move(bytes)) {
  static std::once_flag handlers_set;
  std::call_once(handlers_set, [] {
    TIFFSetErrorHandler(on_error);
    TIFFSetWarningHandler(nullptr);
  });
  const auto write = [](thandle_t, void*, tmsize_t) { return tmsize_t{0}; };
  const auto close = [](thandle_t) { return 0; };
  const auto size = [](thandle_t self) { return toff_t{static_cast<TiffFile*>(self)->bytes_->size_bounds().most}; };
  // Read, with no memory map, and with the strips as they are stored.
  handle_.reset(TIFFClientOpen("TIFF", "rmc", this, on_read, write, on_seek, close, size, nullptr, nullptr));
  check(handle_ != nullptr);
}

void TiffFile::check(bool succeeded) {
  const std::string message = std::exchange(last_error(), {});
  if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
  if (!succeeded) bytes_->fail_damaged(message.empty() ? "a page cannot be read" : message);
}

tmsize_t TiffFile::on_read(thandle_t self, void* out, tmsize_t count) {
  auto& file = *static_cast<TiffFile*>(self);
  try {
    const std::span wanted(static_cast<std::byte*>(out), count);
    // libtiff would take a directory that is cut short for the last one.
    if (file.bytes_->read(file.position_, wanted) < wanted.size()) file.bytes_->fail_damaged("it ends early");
    file.position_ += wanted.size();
    file.reach_ = std::max(file.reach_, file.position_);
    return count;
  } catch (...) {
    file.failure_ = std::current_exception();
    return 0;
  }
}

toff_t TiffFile::on_seek(thandle_t self, toff_t offset, int whence) {
  auto& file = *static_cast<TiffFile*>(self);
  return file.position_ = file.bytes_->seek_target(file.position_, static_cast<std::int64_t>(offset), whence);
}

}  // namespace pumice
