// The image formats. Each is one file that defines its function here, and one line of the table in formats.cpp.
#pragma once

#include "geometry/readers/bytes.hpp"
#include "geometry/readers/volume.hpp"

namespace pumice {

// An image file, unpacked.
struct ImageSource {
  BytesPtr bytes;
  const ImageFile& file;
  std::function<BytesPtr(const std::string& name)> open_beside;  // in the same folder, or the same archive
  std::string array{};                                           // which, of a format that holds several
};

std::unique_ptr<Volume> open_metaimage(const ImageSource& source);
std::unique_ptr<Volume> open_numpy(const ImageSource& source);
std::unique_ptr<Volume> open_raw(const ImageSource& source);
std::unique_ptr<Volume> open_tiff(const ImageSource& source);
std::unique_ptr<Volume> open_vtk(const ImageSource& source);

}  // namespace pumice
