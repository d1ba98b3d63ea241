// A volume whose voxels fill the rest of a file as numbers in text.
#pragma once

#include "geometry/readers/flat_volume.hpp"

namespace pumice {

// Blanks or line ends part the numbers. There must be exactly one for each value.
std::unique_ptr<Volume> text_volume(VolumeInfo info, BytesPtr bytes, std::size_t offset);

// Whether the file starts with several numbers in text, and nothing else.
bool starts_with_numbers(Bytes& bytes);

}  // namespace pumice
