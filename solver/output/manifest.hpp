// The list of the files that a run wrote, by which the next run tells them from the user's.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace pumice {

inline constexpr const char* kManifestName = ".pumice-files";

struct WrittenFile {
  std::string name;
  bool edited;  // since it was written
};

// The text of the manifest for these files of a folder.
std::string make_manifest(const std::filesystem::path& folder, const std::vector<std::string>& names);

// The files of the folder's manifest that are still there, in its order.
std::vector<WrittenFile> read_manifest(const std::filesystem::path& folder);

}  // namespace pumice
