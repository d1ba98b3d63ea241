// A volume whose slices are numbered files.
#pragma once

#include "geometry/readers/volume.hpp"

namespace pumice {

struct SliceFile {
  std::string name;
  std::function<std::unique_ptr<Volume>()> open;  // called from several threads
};

// The names must differ only in one number, which orders them and leaves none out. There is at least one file.
std::unique_ptr<Volume> slice_series(const std::string& name, std::vector<SliceFile> files);

}  // namespace pumice
