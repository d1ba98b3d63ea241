// The list of the files that a run wrote. Each line holds a fingerprint and a name.
#include "solver/output/manifest.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>

namespace pumice {
namespace {

namespace fs = std::filesystem;

// The size and a hash of the start, which is all of any file that people edit. Unlike a date, it survives a copy.
std::string fingerprint(const fs::path& file) {
  const std::uintmax_t size = fs::file_size(file);
  std::string start(std::min<std::uintmax_t>(size, 1U << 20U), '\0');
  std::ifstream(file, std::ios::binary).read(start.data(), std::ssize(start));
  return fmt::format("{}-{:x}", size, std::hash<std::string>{}(start));
}

// A name leads at most one folder down, and never through a link.
bool stays_inside(const fs::path& folder, const std::string& name) {
  const std::size_t slash = name.find('/');
  if (slash == std::string::npos) return true;
  return slash > 0 && slash == name.rfind('/') && name.front() != '.' &&
         fs::is_directory(fs::symlink_status(folder / name.substr(0, slash)));
}

}  // namespace

std::string make_manifest(const fs::path& folder, const std::vector<std::string>& names) {
  std::string text;
  for (const std::string& name : names) text += fmt::format("{} {}\n", fingerprint(folder / name), name);
  return text;
}

std::vector<WrittenFile> read_manifest(const fs::path& folder) {
  std::vector<WrittenFile> files;
  std::ifstream in(folder / kManifestName);
  for (std::string print, name; in >> print && std::getline(in >> std::ws, name);) {
    const fs::path file = folder / name;
    if (!stays_inside(folder, name) || !fs::is_regular_file(fs::symlink_status(file))) continue;
    files.push_back({name, print != fingerprint(file)});
  }
  return files;
}

}  // namespace pumice
