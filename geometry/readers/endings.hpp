// What the ending of a file's name says about its format and its packing.
#pragma once

#include "geometry/readers/bytes.hpp"

namespace pumice {

// In lower case, and without any of .gz, .bz2, .xz and .zst.
std::string ending_of(const std::filesystem::path& path);

bool ends_in(const std::filesystem::path& path, std::span<const std::string_view> endings);

// The bytes of the file of this name, with any of those four packings undone.
BytesPtr unpacked(const std::filesystem::path& path, BytesPtr bytes);

}  // namespace pumice
