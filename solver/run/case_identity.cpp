// Lists a case key by key, and compares it with a stored list.
#include "solver/run/case_identity.hpp"

#include <fmt/format.h>
#include <zlib.h>

#include <map>

#include "solver/checkpoint/checkpoint_file.hpp"

namespace pumice {
namespace {

void list_values(const Node& section, const std::string& prefix, CaseValues& values) {
  for (const Node& item : section.items) {
    if (item.kind == Node::Kind::map) {
      list_values(item, prefix + item.key + '.', values);
    } else if (prefix + item.key != kCheckpointIntervalKey) {
      values.emplace_back(prefix + item.key, one_line(item));
    }
  }
}

// By key. If a file cannot be read, the run itself says so.
std::map<std::string, std::string> file_contents(const Case& input, const CaseIdentity::Digest& digest) try {
  std::map<std::string, std::string> contents;
  for (const auto& [key, path] : input_files(input)) {
    contents[key] += (contents[key].empty() ? "" : " and ") + digest(path);
  }
  if (input.geometry.image.array != nullptr) contents["geometry.image"] = array_digest(input.geometry.image);
  for (auto& [key, text] : contents) {
    constexpr std::size_t kLongest = 200;  // a folder of slices has more
    if (text.size() <= kLongest) continue;
    text = fmt::format("files with the checksum {:08x}",
                       crc32_z(0, reinterpret_cast<const Bytef*>(text.data()), text.size()));
  }
  return contents;
} catch (const std::exception&) {
  return {};
}

}  // namespace

CaseIdentity::CaseIdentity(const Case& input, const Digest& known) : input_(&input) {
  list_values(input.resolved, "", values_);
  if (known) {
    replace_paths(known);
  } else {
    digesting_ = std::jthread([this](const std::stop_token& stop) {
      replace_paths([&](const std::filesystem::path& file) { return content_digest(file, stop); });
    });
  }
}

void CaseIdentity::replace_paths(const Digest& digest) {
  const std::map contents = file_contents(*input_, digest);
  for (auto& [key, value] : values_) {
    if (contents.contains(key)) value = contents.at(key);
  }
}

const CaseValues& CaseIdentity::values() {
  if (digesting_.joinable()) digesting_.join();
  return values_;
}

void CaseIdentity::require_same_as(const CaseValues& stored, const std::filesystem::path& folder) {
  constexpr std::size_t kMostShown = 8;
  std::map<std::string, std::array<std::string, 2>> both;
  for (const auto& [key, value] : stored) both[key][0] = value;
  for (const auto& [key, value] : values()) both[key][1] = value;
  std::vector<std::string> differences;
  for (const auto& [key, texts] : both) {
    const auto& [was, is] = texts;
    // A key that a later version has added keeps the old behaviour by default.
    const Node* node = input_->resolved.find(key);
    if (was == is || (was.empty() && node != nullptr && node->is_default)) continue;
    const auto told = [](const std::string& text) { return text.empty() ? "not given" : text; };
    differences.push_back(fmt::format("  {} was {}, and is now {}\n", key, told(was), told(is)));
  }
  if (differences.empty()) return;
  differences.resize(std::min(differences.size(), kMostShown));
  throw CheckpointRefused(
      fmt::format("The checkpoint in {} is of another case:\n{}Undo that, or run without --resume, which keeps the "
                  "checkpoint in earlier/.",
                  folder.string(), fmt::join(differences, "")));
}

}  // namespace pumice
