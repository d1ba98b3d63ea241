// A libtiff handle on Bytes, whose failures are exceptions.
#pragma once

#include <tiffio.h>

#include "geometry/readers/bytes.hpp"

namespace pumice {

// For one thread at a time.
class TiffFile {
 public:
  explicit TiffFile(BytesPtr bytes);
  TiffFile(const TiffFile&) = delete;
  TiffFile& operator=(const TiffFile&) = delete;

  [[nodiscard]] TIFF* get() const { return handle_.get(); }

  // A tag of the current page, or its default, or 0. T must be the type that libtiff gives it.
  template <class T>
  [[nodiscard]] T tag(std::uint32_t id) const {
    T value{};
    TIFFGetFieldDefaulted(get(), id, &value);
    return value;
  }

  // Throws if the last call to libtiff failed, or met the end of the file.
  void check(bool succeeded);

  // The end of the furthest read so far.
  [[nodiscard]] std::size_t reach() const { return reach_; }

 private:
  static tmsize_t on_read(thandle_t self, void* out, tmsize_t count);
  static toff_t on_seek(thandle_t self, toff_t offset, int whence);

  BytesPtr bytes_;
  std::size_t position_ = 0;
  std::size_t reach_ = 0;
  std::exception_ptr failure_;
  std::unique_ptr<TIFF, decltype(&TIFFClose)> handle_{nullptr, TIFFClose};
};

}  // namespace pumice
