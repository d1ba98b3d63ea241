// Reads cases from text.
#pragma once

#include "platform/errors.hpp"
#include "solver/case/case.hpp"
#include "tests/solver/text_files.hpp"
#include "tests/support/files.hpp"

namespace pumice::test {

inline constexpr const char* kRock =
    "study: permeability\n"
    "geometry:\n"
    "  image: rock.raw\n"
    "  voxel_size: 5.345 um\n"
    "  fluid_value: 0\n";

inline constexpr const char* kSlit =
    "study: permeability\n"
    "geometry:\n"
    "  generate: {shape: slit, size: 20, width: 80 um}\n"
    "  voxel_size: 5 um\n";

// A folder with the file rock.raw, in which cases are saved as rock.yaml.
struct CaseFiles {
  ScratchFolder folder;
  std::filesystem::path image = write_text(folder / "rock.raw", "0");

  Case read(const std::string& text, const std::vector<std::string>& settings = {}) const {
    return read_case(write_text(folder / "rock.yaml", text), settings);
  }

  std::string refusal(const std::string& text, const std::vector<std::string>& settings = {}) const {
    try {
      read(text, settings);
    } catch (const InputError& error) {
      return error.what();
    }
    return "no refusal";
  }
};

}  // namespace pumice::test
