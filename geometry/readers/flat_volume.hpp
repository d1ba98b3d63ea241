// A volume whose voxels fill the rest of a file, side by side.
#pragma once

#include "geometry/readers/bytes.hpp"
#include "geometry/readers/volume.hpp"

namespace pumice {

// Tells the user what to do about data of this many bytes, which the volume does not fit.
using LengthAdvice = std::function<std::string(std::size_t bytes)>;

// The data must have exactly the volume's length. By default any other length means a damaged file.
std::unique_ptr<Volume> flat_volume(VolumeInfo info, BytesPtr bytes, std::size_t offset, Endian endian,
                                    LengthAdvice advice = {});

// A voxel's value is slope times its stored number, plus intercept.
struct Rescale {
  double slope;
  double intercept;
};

// `info` has the stored type. The volume's own is float32, or float64 for numbers of more than 16 bits.
std::unique_ptr<Volume> rescaled_volume(VolumeInfo info, BytesPtr bytes, std::size_t offset, Endian endian,
                                        Rescale rescale);

// Where the last `count` bytes start, but not before `first`.
std::size_t start_of_last(Bytes& bytes, std::size_t first, std::size_t count);

void to_host_order(std::span<std::byte> values, ElementType type, Endian stored);

}  // namespace pumice
