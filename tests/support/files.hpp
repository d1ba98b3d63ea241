// Files for tests: the real data kept outside the project, and scratch folders.
#pragma once

#include <filesystem>

#include "platform/scratch_folder.hpp"

namespace pumice::test {

// The project's root: $PUMICE_SOURCE_DIR, or else where it was built from.
std::filesystem::path source_folder();

// $PUMICE_DATA, or else ../shared/data beside the project.
std::filesystem::path data_folder();

// For TEST_CASE("..." * doctest::skip(data_missing())), which doctest reports as skipped.
bool data_missing();

// Whether $PUMICE_LONG_TESTS is set. Those tests take minutes on a GPU or many cores.
bool long_tests_wanted();

using pumice::ScratchFolder;

}  // namespace pumice::test
