// Files for tests: the real data kept outside the project, and scratch folders.
#pragma once

#include <filesystem>

namespace pumice::test {

// The project's root: $PUMICE_SOURCE_DIR, or else where it was built from.
std::filesystem::path source_folder();

// $PUMICE_DATA, or else ../shared/data beside the project.
std::filesystem::path data_folder();

// For TEST_CASE("..." * doctest::skip(data_missing())), which doctest reports as skipped.
bool data_missing();

// A new, empty folder that is removed with its contents.
class ScratchFolder {
 public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  std::filesystem::path operator/(const std::filesystem::path& name) const { return path_ / name; }

 private:
  std::filesystem::path path_;
};

}  // namespace pumice::test
