// The output folder. A run's files are staged out of sight, and appear together or not at all.
#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "solver/output/folder_lock.hpp"

namespace pumice {

// It comes last and goes first, so a folder that has it is complete.
inline constexpr const char* kResultName = "result.json";
inline constexpr const char* kCaseName = "case.yaml";

// Throws ResourceError.
[[noreturn]] void cannot_write(const std::filesystem::path& path, std::string_view cause);

// Empty if it cannot be read.
std::string file_text(const std::filesystem::path& file);

// What becomes of a checkpoint that an earlier run has left in the folder, with the files that it had staged.
enum class Unfinished : std::uint8_t { set_aside, resumed, dropped };

using StagedFile = std::pair<std::string, std::uint64_t>;  // its name and size

// Of several processes the leader keeps it, and the others only stage files of their own.
class OutputFolder {
 public:
  // `names` are the files that the run may write, at most one folder down, with * for any text. Throws InputError if a
  // file of the user's has one of them, and ResourceError if the folder cannot be written or is in use.
  OutputFolder(const std::filesystem::path& folder, const std::vector<std::string>& names,
               Unfinished unfinished = Unfinished::set_aside);
  OutputFolder(const OutputFolder&) = delete;
  OutputFolder& operator=(const OutputFolder&) = delete;

  // Drops whatever was not committed, unless there is a checkpoint.
  ~OutputFolder();

  // Where to write a file that is to appear under this name.
  [[nodiscard]] std::filesystem::path staged(const std::string& name) const { return staging_ / "new" / name; }

  void write(const std::string& name, std::string_view text) const;

  [[nodiscard]] std::filesystem::path checkpoint() const { return staging_ / "checkpoint"; }

  // Says where an unfinished run was set aside, if one was.
  [[nodiscard]] std::optional<std::string> notice() const;

  [[nodiscard]] std::vector<StagedFile> staged_files() const;

  // Removes the other staged files. If one of these is missing or of another size, it returns that one instead.
  [[nodiscard]] std::optional<std::filesystem::path> keep_only(const std::vector<StagedFile>& files) const;

  // Commits these texts alone, by their names, and leaves the staged files. The next commit replaces them.
  void commit_interruption(std::span<const std::pair<std::string, std::string>> texts);

  // Puts the staged files in place. An earlier run's files move to earlier/N, which is returned. With `overwrite` they
  // are deleted instead, except those that were edited. If it throws, the folder is as it was.
  std::optional<std::filesystem::path> commit(bool overwrite);

 private:
  void prepare(const std::vector<std::string>& names, Unfinished unfinished);
  std::optional<std::filesystem::path> commit_as_leader(const std::filesystem::path& fresh, bool overwrite);
  void take_back_half_commit() const;
  std::optional<std::filesystem::path> put_in_place(const std::filesystem::path& fresh, bool overwrite);
  void require_free(const std::vector<std::string>& names) const;

  std::filesystem::path folder_;
  std::optional<FolderLock> lock_;  // the leader's
  std::filesystem::path staging_;
  std::optional<std::filesystem::path> set_aside_;
};

}  // namespace pumice
