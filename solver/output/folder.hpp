// The output folder. A run's files are staged out of sight, and appear together or not at all.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "solver/output/folder_lock.hpp"

namespace pumice {

// It comes last and goes first, so a folder that has it is complete.
inline constexpr const char* kResultName = "result.json";

// Throws ResourceError.
[[noreturn]] void cannot_write(const std::filesystem::path& path, std::string_view cause);

class OutputFolder {
 public:
  // `names` are the files that the run may write, at most one folder down, with * for any text. Throws InputError if a
  // file of the user's has one of them, and ResourceError if the folder cannot be written or is in use.
  OutputFolder(const std::filesystem::path& folder, const std::vector<std::string>& names);
  OutputFolder(const OutputFolder&) = delete;
  OutputFolder& operator=(const OutputFolder&) = delete;

  // Drops whatever was not committed.
  ~OutputFolder();

  // Where to write a file that is to appear under this name.
  [[nodiscard]] std::filesystem::path staged(const std::string& name) const { return staging_ / "new" / name; }

  void write(const std::string& name, std::string_view text) const;

  // Puts the staged files in place. An earlier run's files move to earlier/N, which is returned. With `overwrite` they
  // are deleted instead, except those that were edited. If it throws, the folder is as it was.
  std::optional<std::filesystem::path> commit(bool overwrite);

 private:
  void require_free(const std::vector<std::string>& names) const;

  std::filesystem::path folder_;
  FolderLock lock_;
  std::filesystem::path staging_;
};

}  // namespace pumice
