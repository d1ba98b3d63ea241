// Files for tests: the real data kept outside the project, and scratch folders.
#include "tests/support/files.hpp"

#include <cstdlib>

namespace pumice::test {
namespace {

std::filesystem::path from_environment(const char* name, const std::filesystem::path& otherwise) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : otherwise;
}

}  // namespace

std::filesystem::path source_folder() { return from_environment("PUMICE_SOURCE_DIR", PUMICE_SOURCE_DIR); }

std::filesystem::path data_folder() { return from_environment("PUMICE_DATA", source_folder() / "../shared/data"); }

bool data_missing() { return !std::filesystem::is_directory(data_folder()); }

bool long_tests_wanted() { return std::getenv("PUMICE_LONG_TESTS") != nullptr; }

}  // namespace pumice::test
