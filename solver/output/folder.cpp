// The output folder. A run's files are staged out of sight, and appear together or not at all.
#include "solver/output/folder.hpp"

#include <fmt/core.h>
#include <fnmatch.h>

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <cstring>
#include <fstream>
#include <ranges>
#include <set>
#include <sstream>

#include "platform/errors.hpp"
#include "platform/team.hpp"
#include "solver/output/interrupted.hpp"
#include "solver/output/manifest.hpp"

namespace pumice {
namespace {

namespace fs = std::filesystem;

constexpr const char* kEarlier = "earlier";
constexpr const char* kReplaced = "old";

bool is_taken(const fs::path& path) { return fs::exists(fs::symlink_status(path)); }

// Renames that are undone, last first, unless they are kept. Folders that they needed go again too.
class Moves {
 public:
  Moves() = default;
  Moves(const Moves&) = delete;
  Moves& operator=(const Moves&) = delete;
  ~Moves() {
    std::error_code ignored;
    for (const auto& [from, to] : done_ | std::views::reverse) fs::rename(to, from, ignored);
    for (const fs::path& folder : created_ | std::views::reverse) fs::remove(folder, ignored);
  }

  void move(const std::string& name, const fs::path& from, const fs::path& to) {
    for (const fs::path& folder : {to.parent_path(), to, (to / name).parent_path()}) {
      if (!folder.empty() && fs::create_directory(folder)) created_.push_back(folder);
    }
    fs::rename(from / name, to / name);
    done_.emplace_back(from / name, to / name);
  }

  void keep() {
    done_.clear();
    created_.clear();
  }

 private:
  std::vector<std::pair<fs::path, fs::path>> done_;
  std::vector<fs::path> created_;
};

// One past the highest number, so that the order of the runs survives when some are deleted.
fs::path next_earlier(const fs::path& folder) {
  std::uint64_t highest = 0;
  std::error_code absent;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder / kEarlier, absent)) {
    const std::string name = entry.path().filename();
    std::uint32_t number = 0;
    if (std::from_chars(name.data(), name.data() + name.size(), number).ptr != name.data() + name.size()) continue;
    highest = std::max<std::uint64_t>(highest, number);
  }
  return folder / kEarlier / std::to_string(highest + 1);
}

std::vector<std::string> names_with_result_last(const fs::path& folder) {
  std::vector<std::string> names;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    if (!entry.is_directory()) names.push_back(entry.path().lexically_relative(folder));
  }
  std::ranges::sort(names, {}, [](const std::string& name) { return std::pair(name == kResultName, name); });
  return names;
}

// What is there under a name, which may be a pattern such as "frames/*.vti".
std::vector<std::string> taken_names(const fs::path& folder, const fs::path& name) {
  if (name.string().find('*') == std::string::npos) {
    return is_taken(folder / name) ? std::vector{name.string()} : std::vector<std::string>{};
  }
  std::vector<std::string> names;
  std::error_code absent;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder / name.parent_path(), absent)) {
    const fs::path found = name.parent_path() / entry.path().filename();
    if (fnmatch(name.c_str(), found.c_str(), 0) == 0) names.push_back(found);
  }
  return names;
}

void write_file(const fs::path& file, std::string_view text, const fs::path& name_to_tell) {
  std::ofstream out(file, std::ios::binary);
  out << text;
  out.close();
  if (!out) cannot_write(name_to_tell, std::strerror(errno));
}

}  // namespace

std::string file_text(const fs::path& file) {
  std::ostringstream text;
  text << std::ifstream(file, std::ios::binary).rdbuf();
  return text.str();
}

void cannot_write(const fs::path& path, std::string_view cause) {
  throw ResourceError(
      fmt::format("Cannot write {}: {}. Free some space, or name another folder with --output.", path.string(), cause));
}

OutputFolder::OutputFolder(const fs::path& folder, const std::vector<std::string>& names, Unfinished unfinished)
    : folder_(folder), staging_(folder / ".pumice-staging") {
  if (team::leads()) prepare(names, unfinished);
  team::wait_for_all();
  if (!fs::is_directory(staged(""))) {
    throw ResourceError(fmt::format("Not every machine sees {}. Name a folder on a shared file system with --output.",
                                    folder.string()));
  }
}

void OutputFolder::prepare(const std::vector<std::string>& names, Unfinished unfinished) {
  lock_.emplace(folder_);
  take_back_half_commit();
  require_free(names);
  std::error_code error;
  if (!is_taken(checkpoint()) || unfinished == Unfinished::dropped) {
    fs::remove(checkpoint(), error);
    fs::remove_all(staging_, error);
  } else if (unfinished == Unfinished::set_aside) {
    fs::create_directories(set_aside_.emplace(next_earlier(folder_)), error);
    if (!error) fs::rename(staging_, *set_aside_ / staging_.filename(), error);
    std::ofstream(*set_aside_ / "unfinished.txt")
        << "A run was set aside here, in .pumice-staging. Run its case with --resume, and this folder as --output.\n";
  }
  if (!error) fs::create_directories(staged(""), error);
  for (const fs::path name : names) {
    if (!error) fs::create_directory(staged(name.parent_path()), error);
  }
  if (error) cannot_write(staging_, error.message());
}

OutputFolder::~OutputFolder() {
  std::error_code ignored;
  if (lock_ && !fs::exists(checkpoint(), ignored)) fs::remove_all(staging_, ignored);
}

void OutputFolder::write(const std::string& name, std::string_view text) const {
  if (lock_) write_file(staged(name), text, folder_ / name);
}

std::optional<std::string> OutputFolder::notice() const {
  if (!set_aside_) return std::nullopt;
  return "An unfinished run was moved to " + set_aside_->string() + ". Resume it with that as --output.";
}

std::vector<StagedFile> OutputFolder::staged_files() const {
  team::wait_for_all();
  std::vector<StagedFile> files;
  for (const std::string& name : names_with_result_last(staged("")))
    files.emplace_back(name, fs::file_size(staged(name)));
  return files;
}

std::optional<fs::path> OutputFolder::keep_only(const std::vector<StagedFile>& files) const {
  std::set<std::string> wanted;
  for (const auto& [name, size] : files) {
    if (std::error_code missing; fs::file_size(staged(name), missing) != size) return staged(name);
    wanted.insert(name);
  }
  team::wait_for_all();
  for (const std::string& name : lock_ ? names_with_result_last(staged("")) : std::vector<std::string>{}) {
    if (!wanted.contains(name)) fs::remove(staged(name));
  }
  team::wait_for_all();
  return std::nullopt;
}

// A commit retires the checkpoint first, and moves the result last. In between it may have been killed.
void OutputFolder::take_back_half_commit() const {
  const fs::path retired = staging_ / kReplaced / checkpoint().filename();
  if (!is_taken(retired) || !is_taken(staged(kResultName))) return;
  if (!is_taken(staged(kManifestName))) {
    for (const WrittenFile& file : read_manifest(folder_)) fs::rename(folder_ / file.name, staged(file.name));
    fs::remove(folder_ / kManifestName);
  }
  fs::rename(retired, checkpoint());
}

void OutputFolder::require_free(const std::vector<std::string>& names) const {
  const auto refuse = [&](const std::string& name) {
    throw InputError(
        fmt::format("{} is in the way, and Pumice did not write it. Move it, or name another folder with "
                    "--output.",
                    (folder_ / name).string()));
  };
  std::set<std::string> ours;
  for (const WrittenFile& file : read_manifest(folder_)) ours.insert(file.name);
  for (const fs::path name : names) {
    const fs::path subfolder = folder_ / name.parent_path();
    if (name.has_parent_path() && is_taken(subfolder) && !fs::is_directory(fs::symlink_status(subfolder))) {
      refuse(name.parent_path());
    }
    for (const std::string& taken : taken_names(folder_, name)) {
      if (!ours.contains(taken)) refuse(taken);
    }
  }
  if (!ours.empty() && is_taken(folder_ / kEarlier) && !fs::is_directory(folder_ / kEarlier)) refuse(kEarlier);
}

void OutputFolder::commit_interruption(std::span<const std::pair<std::string, std::string>> texts) {
  const fs::path fresh = staging_ / "interruption";
  if (lock_) {
    fs::remove_all(fresh);
    fs::create_directory(fresh);
    for (const auto& [name, text] : texts) write_file(fresh / name, text, folder_ / name);
  }
  commit_as_leader(fresh, false);
}

std::optional<fs::path> OutputFolder::commit(bool overwrite) { return commit_as_leader(staged(""), overwrite); }

// No process goes on to end the run, with or without an error, before the files are in place.
std::optional<fs::path> OutputFolder::commit_as_leader(const fs::path& fresh, bool overwrite) {
  team::wait_for_all();
  std::optional<fs::path> earlier = lock_ ? put_in_place(fresh, overwrite) : std::nullopt;
  team::wait_for_all();
  return earlier;
}

// Even if the process is killed between two renames, the folder holds files of one run only, and its manifest.
std::optional<fs::path> OutputFolder::put_in_place(const fs::path& fresh, bool overwrite) try {
  overwrite |= holds_interruption(folder_);
  const fs::path replaced = staging_ / kReplaced;
  const fs::path earlier = next_earlier(folder_);
  const std::vector<std::string> names = names_with_result_last(fresh);
  require_free(names);
  write_file(fresh / kManifestName, make_manifest(fresh, names), folder_ / kManifestName);

  Moves moves;
  if (fresh == staged("") && is_taken(checkpoint())) moves.move(checkpoint().filename(), staging_, replaced);
  bool any_kept = false;
  const std::vector<WrittenFile> old_files = read_manifest(folder_);
  for (const WrittenFile& file : old_files | std::views::reverse) {
    const bool is_kept = !overwrite || file.edited;
    moves.move(file.name, folder_, is_kept ? earlier : replaced);
    any_kept |= is_kept;
  }
  if (is_taken(folder_ / kManifestName)) moves.move(kManifestName, folder_, any_kept ? earlier : replaced);
  moves.move(kManifestName, fresh, folder_);
  for (const std::string& name : names) moves.move(name, fresh, folder_);
  moves.keep();
  for (const WrittenFile& file : old_files) {
    const fs::path subfolder = fs::path(file.name).parent_path();
    std::error_code not_empty;
    if (!subfolder.empty()) fs::remove(folder_ / subfolder, not_empty);
  }
  return any_kept ? std::optional(earlier) : std::nullopt;
} catch (const fs::filesystem_error& error) {
  cannot_write(error.path1(), error.code().message());
}

}  // namespace pumice
