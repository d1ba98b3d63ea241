// The runs in a sweep's folder. Each lies in a subfolder that is named after its inputs.
#include "solver/sweep/run_store.hpp"

#include <fmt/format.h>

#include "solver/output/folder.hpp"
#include "solver/output/interrupted.hpp"
#include "solver/output/manifest.hpp"
#include "solver/run/case_identity.hpp"
#include "solver/sweep/results.hpp"

namespace pumice {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kRunPrefix = "run_";
constexpr std::size_t kHashDigits = 16;

std::size_t hash_of(std::string_view text) { return std::hash<std::string_view>{}(text); }

// The text of a case, less what changes no result.
std::string essence_of(std::string yaml) {
  const std::string key(kCheckpointIntervalKey.substr(kCheckpointIntervalKey.find('.') + 1));
  const std::size_t start = yaml.find("\n  " + key + ':');
  if (start != std::string::npos) yaml.erase(start, yaml.find('\n', start + 1) - start);
  return yaml;
}

// Letters, digits and points, which mean nothing to a shell, a spreadsheet or a browser.
std::string plain_words(std::span<const std::string> values) {
  constexpr std::size_t kLongest = 60;
  std::string words;
  for (const std::string& value : values) {
    std::string word;
    for (const char letter : value) {
      if (std::isalnum(letter, std::locale::classic()) || letter == '.') {
        word += letter;
      } else if (letter != ' ' && !word.ends_with('-') && (!word.empty() || letter == '-')) {
        word += '-';
      }
    }
    if (word.ends_with('-')) word.pop_back();
    words += word + '_';
  }
  return words.size() > kLongest ? words.substr(words.size() - kLongest) : words;
}

}  // namespace

RunStore::RunStore(fs::path folder) : folder_(std::move(folder)) {
  for (const fs::directory_entry& entry : fs::directory_iterator(folder_)) {
    const std::string name = entry.path().filename();
    if (name.starts_with(kRunPrefix) && name.size() > kHashDigits)
      names_[name.substr(name.size() - kHashDigits)] = name;
  }
  had_runs_ = !names_.empty();  // NOLINT(cppcoreguidelines-prefer-member-initializer)
}

std::string RunStore::digest_of(const fs::path& file) {
  std::error_code told_on_reading;
  const std::uintmax_t size = fs::file_size(file, told_on_reading);
  const fs::file_time_type time = fs::last_write_time(file, told_on_reading);
  auto known = contents_.find(file);
  if (known == contents_.end()) known = contents_.emplace(file, FileContent{size, time, content_digest(file)}).first;
  if (known->second.size != size || known->second.time != time) {
    throw InputError(file.string() + " changed while the sweep ran. Run the sweep again.");
  }
  return known->second.digest;
}

std::string RunStore::subfolder(const Case& input, std::span<const std::string> values) {
  std::string inputs = PUMICE_VERSION + essence_of(input.resolved_yaml());
  for (const InputFile& file : input_files(input)) inputs += digest_of(file.path) + '\n';
  const std::string hash = fmt::format("{:0{}x}", hash_of(inputs), kHashDigits);
  return names_.try_emplace(hash, fmt::format("{}{}{}", kRunPrefix, plain_words(values), hash)).first->second;
}

bool RunStore::load(const Case& input, const std::string& name, SweepRow& row) const {
  const fs::path folder = folder_ / name;
  const auto is_result = [](const WrittenFile& file) { return file.name == kResultName && !file.edited; };
  if (std::ranges::none_of(read_manifest(folder), is_result)) return false;
  if (essence_of(file_text(folder / kCaseName)) != essence_of(input.resolved_yaml())) return false;
  if (holds_interruption(folder)) return false;
  row.folder = name;
  take_result(file_text(folder / kResultName), row);
  return true;
}

}  // namespace pumice
