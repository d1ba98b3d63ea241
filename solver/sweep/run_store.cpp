// The runs in a sweep's folder. Each lies in a subfolder that is named after its inputs.
#include "solver/sweep/run_store.hpp"

#include <fmt/format.h>

#include <fstream>
#include <sstream>

#include "geometry/readers/bytes.hpp"
#include "geometry/readers/header_text.hpp"
#include "platform/threads.hpp"
#include "solver/case/keys.hpp"
#include "solver/output/folder.hpp"
#include "solver/output/manifest.hpp"
#include "solver/sweep/results.hpp"

namespace pumice {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kRunPrefix = "run_";
constexpr std::size_t kHashDigits = 16;

std::size_t hash_of(std::string_view text) { return std::hash<std::string_view>{}(text); }

std::size_t hash_of_file(const fs::path& file) {
  constexpr std::size_t kBlock = std::size_t{1} << 20;
  const BytesPtr bytes = open_file(file);
  std::vector<std::size_t> blocks(bytes->size_bounds().most / kBlock + 1);
  parallel_for(blocks.size(), 1, [&](std::size_t i) { blocks[i] = hash_of(bytes->read_text(i * kBlock, kBlock)); });
  return hash_of(fmt::to_string(fmt::join(blocks, " ")));
}

std::vector<fs::path> input_files(const Case& input) {
  Case unused;
  unused.study = input.study;
  std::vector<fs::path> files;
  for (const Key& key : declare_keys(unused, &input.resolved)) {
    const Node* node = key.form.kind == ValueForm::Kind::file ? input.resolved.find(key.path) : nullptr;
    if (node != nullptr) files.emplace_back(node->text);
  }
  // A MetaImage header names the file of its voxels.
  if (lower_case(input.geometry.image.path.filename()).find(".mh") != std::string::npos) {
    const OpenedArrays image = input.at_key("geometry.image", [&] { return open_arrays(input.geometry.image); });
    files.insert(files.end(), image.files.begin() + 1, image.files.end());
  }
  return files;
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

std::string file_text(const fs::path& file) {
  std::ostringstream text;
  text << std::ifstream(file, std::ios::binary).rdbuf();
  return text.str();
}

RunStore::RunStore(fs::path folder) : folder_(std::move(folder)) {
  for (const fs::directory_entry& entry : fs::directory_iterator(folder_)) {
    const std::string name = entry.path().filename();
    if (name.starts_with(kRunPrefix) && name.size() > kHashDigits)
      names_[name.substr(name.size() - kHashDigits)] = name;
  }
  had_runs_ = !names_.empty();  // NOLINT(cppcoreguidelines-prefer-member-initializer)
}

std::size_t RunStore::content_hash(const fs::path& file) {
  std::error_code told_on_reading;
  const std::uintmax_t size = fs::file_size(file, told_on_reading);
  const fs::file_time_type time = fs::last_write_time(file, told_on_reading);
  auto known = contents_.find(file);
  if (known == contents_.end()) known = contents_.emplace(file, FileContent{size, time, hash_of_file(file)}).first;
  if (known->second.size != size || known->second.time != time) {
    throw InputError(file.string() + " changed while the sweep ran. Run the sweep again.");
  }
  return known->second.hash;
}

std::string RunStore::subfolder(const Case& input, std::span<const std::string> values) {
  std::string inputs = PUMICE_VERSION + input.resolved_yaml();
  for (const fs::path& file : input_files(input)) inputs += fmt::format("{:x}\n", content_hash(file));
  const std::string hash = fmt::format("{:0{}x}", hash_of(inputs), kHashDigits);
  return names_.try_emplace(hash, fmt::format("{}{}{}", kRunPrefix, plain_words(values), hash)).first->second;
}

bool RunStore::load(const Case& input, const std::string& name, SweepRow& row) const {
  const fs::path folder = folder_ / name;
  const auto is_result = [](const WrittenFile& file) { return file.name == kResultName && !file.edited; };
  if (std::ranges::none_of(read_manifest(folder), is_result)) return false;
  if (file_text(folder / "case.yaml") != input.resolved_yaml()) return false;
  row.folder = name;
  take_result(file_text(folder / kResultName), row);
  return true;
}

}  // namespace pumice
