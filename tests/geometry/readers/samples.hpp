// An asymmetric volume, and writers for it that share no code with the readers.
#pragma once

#include <doctest/doctest.h>
#include <fmt/core.h>
#include <zlib.h>

#include <cstring>
#include <fstream>
#include <sstream>

#include "geometry/readers/image.hpp"
#include "platform/errors.hpp"
#include "tests/support/files.hpp"
#include "tests/support/masks.hpp"

#define CHECK_REFUSED(expression, text) CHECK_THROWS_WITH_AS(expression, doctest::Contains(text), InputError)

namespace pumice::test {

inline constexpr Int3 kSize{70, 19, 5};

// From 0 to 100. Swapping or flipping any axis changes it.
inline int sample_at(const Int3& v) { return (v[kX] * v[kX] + 7 * v[kY] + 31 * v[kZ] + v[kX] * v[kY]) % 101; }

template <class T>
std::string sample_bytes(IndexOrder order = IndexOrder::zyx, Endian endian = Endian::little, const Int3& size = kSize) {
  const auto flip = [&](const Int3& v) { return order == IndexOrder::zyx ? v : Int3{v[2], v[1], v[0]}; };
  std::string bytes;
  for_each_voxel(flip(size), [&](const Int3& stored) {
    auto value = std::bit_cast<std::array<char, sizeof(T)>>(static_cast<T>(sample_at(flip(stored))));
    if (endian == Endian::big) std::ranges::reverse(value);
    bytes.append(value.data(), value.size());
  });
  return bytes;
}

inline std::filesystem::path save(const std::filesystem::path& path, const std::string& bytes) {
  std::ofstream(path, std::ios::binary) << bytes;
  return path;
}

inline std::string load(const std::filesystem::path& path) {
  return (std::ostringstream() << std::ifstream(path, std::ios::binary).rdbuf()).str();
}

inline std::string deflated(const std::string& bytes) {
  uLongf size = compressBound(bytes.size());
  std::string packed(size, '\0');
  compress(reinterpret_cast<Bytef*>(packed.data()), &size, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
  return packed.substr(0, size);
}

inline std::string npy(std::string_view descr, bool fortran, std::string_view shape, const std::string& values) {
  const std::string header =
      fmt::format("{{'descr': '{}', 'fortran_order': {}, 'shape': ({}), }}", descr, fortran ? "True" : "False", shape);
  return std::string("\x93NUMPY\x01\x00\x76\x00", 10) + fmt::format("{:117}\n", header) + values;
}

inline std::string all_bytes(const ImageFile& file) {
  const HostArray<std::byte> values = open_volume(file)->read_all();
  return {reinterpret_cast<const char*>(values.data()), values.size()};
}

inline Mask mask_from(const ImageFile& file, const FluidValue& fluid, const Crop& crop = {}) {
  return read_mask(*open_volume(file), fluid, crop);
}

// The file holds the sample, as typed data and as a mask.
template <class T>
void check_sample(const ImageFile& file, const Int3& size = kSize) {
  CAPTURE(file.path);
  const bool same_values = all_bytes(file) == sample_bytes<T>(IndexOrder::zyx, Endian::little, size);
  CHECK(same_values);
  CHECK(mask_from(file, {.below = 40}) == mask_of(size, [](const Int3& v) { return sample_at(v) < 40; }));
}

// However a file is cut short, that is an error. Changed bytes may pass, but must do nothing worse than throw.
inline void check_damage(const ImageFile& file, std::size_t spare_bytes = 0) {
  const std::string whole = load(file.path);
  std::mt19937 random(1);
  for (std::size_t trial = 0; trial < 60; ++trial) {
    const std::size_t needed = whole.size() - spare_bytes;
    const std::size_t length = trial < 20 ? needed - 1 - trial : random() % needed;
    CAPTURE(length);
    save(file.path, whole.substr(0, length));
    CHECK_THROWS_AS(all_bytes(file), InputError);
    std::string changed = whole;
    changed[random() % (trial % 2 == 0 ? whole.size() : 128)] ^= static_cast<char>(1 << random() % 8);
    save(file.path, changed);
    try {
      all_bytes(file);
    } catch (const InputError& error) {
      CHECK(std::string(error.what()).starts_with(file.path.parent_path().string()));
    }
  }
  save(file.path, whole);
}

}  // namespace pumice::test
