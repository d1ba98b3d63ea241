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

// Whether the name is that of raw data or text, also as in rock.raw.tar.gz.
bool needs_a_size(std::filesystem::path path);

// From one voxel to the next along each axis of the array, in the file's space. A 2-D image leaves the last at 0.
using AxisSteps = std::array<std::array<double, 3>, 3>;

// Sets the spacing, and whether the axes are turned. Throws InputError if they are not at right angles.
void set_axis_steps(VolumeInfo& info, const AxisSteps& steps);

std::unique_ptr<Volume> open_metaimage(const ImageSource& source);
std::unique_ptr<Volume> open_nifti(const ImageSource& source);
std::unique_ptr<Volume> open_nrrd(const ImageSource& source);
std::unique_ptr<Volume> open_numpy(const ImageSource& source);
std::unique_ptr<Volume> open_png(const ImageSource& source);
std::unique_ptr<Volume> open_raw(const ImageSource& source);
std::unique_ptr<Volume> open_text(const ImageSource& source);
std::unique_ptr<Volume> open_tiff(const ImageSource& source);
std::unique_ptr<Volume> open_vtk(const ImageSource& source);

}  // namespace pumice
