// The GPU programs as text, which the build embeds.
#pragma once

#include <span>
#include <string_view>

namespace pumice::opencl {

struct ProgramText {
  std::string_view name;
  std::string_view defines;
  std::string_view text;
};

std::span<const ProgramText> program_table();

}  // namespace pumice::opencl
