// The files that a case reads, and a digest by which their content is known again.
#pragma once

#include <stop_token>

#include "solver/case/case.hpp"

namespace pumice {

struct InputFile {
  std::string key;  // that leads to it. Several files may share one.
  std::filesystem::path path;
};

std::vector<InputFile> input_files(const Case& input);

// The size and the CRC-32, unless it is stopped. Throws InputError if it cannot be read.
std::string content_digest(const std::filesystem::path& file, const std::stop_token& stop = {});

// The same for an image in memory, which is no input file.
std::string array_digest(const ImageFile& image);

}  // namespace pumice
