// Reads a case: the file, then the settings, then each declared key.
#include "solver/case/case.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "platform/errors.hpp"
#include "solver/case/key_list.hpp"
#include "solver/case/spelling.hpp"
#include "solver/case/yaml.hpp"

namespace pumice {
namespace {

void mark_from_command_line(Node& node) {
  node.from_command_line = true;
  for (Node& item : node.items) mark_from_command_line(item);
}

Setting parse_setting(const std::string& setting) {
  const std::string origin = "--set " + setting;
  const std::size_t equals = setting.find('=');
  const std::string path = setting.substr(0, equals);
  if (equals == std::string::npos || setting.find_first_not_of(' ', equals + 1) == std::string::npos) {
    throw InputError(origin + ": write it as key.path=value, such as --set solver.precision=float64.");
  }
  Node value = parse_yaml(setting.substr(equals + 1), origin);
  value.origin = origin;
  return {path, std::move(value)};
}

void apply_setting(Node& root, Setting setting) {
  const std::string origin = setting.value.origin;
  if (std::cmp_greater(std::ranges::count(setting.path, '.'), kMaxCaseDepth)) {
    throw InputError(origin + ": no key lies so deep. Name it by its key.path, such as solver.precision.");
  }
  mark_from_command_line(setting.value);
  root.make(setting.path, origin).assign(std::move(setting.value));
}

// Where a key is written or, if it is not, where its section is.
std::string origin_of(const Node& root, std::string_view path, const std::filesystem::path& file) {
  if (const Node* node = root.find(path); node != nullptr && !node->origin.empty()) return node->origin;
  const std::size_t dot = path.rfind('.');
  return dot == std::string_view::npos ? file.string() : origin_of(root, path.substr(0, dot), file);
}

class KeyReader {
 public:
  KeyReader(const Node& written, Case& target) : written_(&written), target_(&target) {}

  void read(const Key& key) {
    const Node* written = given(*written_, key.path);
    if (!holds(key.applies)) {
      if (written != nullptr) fail(key, fmt::format("only applies with {}. Remove it.", describe(key.applies)));
    } else if (written != nullptr) {
      if (written->kind == Node::Kind::nothing) fail(key, fmt::format("has no value. It takes {}.", key.takes));
      parse(key, *written);
    } else if (!key.default_yaml.empty()) {
      Node value = parse_yaml(key.default_yaml, "");
      value.is_default = true;
      parse(key, value);
    } else if (key.required && holds(*key.required)) {
      fail(key, fmt::format("is missing. It takes {}.", key.takes));
    }
  }

 private:
  bool holds(const Condition& condition) const {
    if (condition.path.empty()) return true;
    if (!condition.or_path.empty() && given(*written_, condition.or_path) != nullptr) return true;
    if (condition.values.empty()) return (given(*written_, condition.path) == nullptr) == condition.absent;
    const Node* node = target_->resolved.find(condition.path);
    return node != nullptr && std::ranges::count(condition.values, node->text) > 0;
  }

  void parse(const Key& key, Node node) {
    try {
      ImageFile& image = target_->geometry.image;
      if (image.array != nullptr && key.path == "geometry.image") {
        image.path = value::word().parse(node);
      } else {
        key.read(node);
      }
    } catch (const InputError& cause) {
      fail(key, fmt::format("is {}, which {}. It takes {}.", quote(node), cause.what(), key.takes));
    }
    const std::string section_origin = origin_of(*written_, key.path.substr(0, key.path.rfind('.')), target_->file);
    target_->resolved.make(key.path, section_origin).assign(std::move(node));
  }

  [[noreturn]] void fail(const Key& key, const std::string& cause) const {
    throw InputError(fmt::format("{}: {} {}", origin_of(*written_, key.path, target_->file), key.path, cause));
  }

  const Node* written_;
  Case* target_;
};

void check_one_geometry(const Node& written, const Case& read) {
  std::vector<std::string> kinds = keys_of(read.study).geometries;
  const auto count = std::ranges::count_if(
      kinds, [&](const std::string& kind) { return given(written, "geometry." + kind) != nullptr; });
  if (count == 1) return;
  const std::string last = kinds.back();
  kinds.pop_back();
  throw InputError(fmt::format("{}: geometry needs either `{}` or `{}`, and has {}.",
                               origin_of(written, "geometry", read.file), fmt::join(kinds, "`, `"), last,
                               count == 0          ? "neither"
                               : kinds.size() == 1 ? "both"
                                                   : "more than one"));
}

}  // namespace

std::string Case::where(std::string_view path) const {
  if (path.empty()) return file.string();
  return fmt::format("{}: {}", origin_of(resolved, path, file), path);
}

std::string Case::resolved_yaml() const {
  return "# The case as it was run, with every default filled in.\n" + to_yaml(resolved);
}

Case read_case(const std::filesystem::path& file, std::span<const std::string> settings) {
  CaseSource source{file, read_yaml(file)};
  for (const std::string& setting : settings) source.settings.push_back(parse_setting(setting));
  return read_case(source);
}

Case read_case(const CaseSource& source) {
  Case read;
  read.file = source.file;
  read.geometry.image.array = source.image;
  Node written = source.written;
  for (const Setting& setting : source.settings) apply_setting(written, setting);
  KeyReader reader(written, read);
  // A misspelt `study` is told as that, and not as missing.
  const bool has_study = given(written, "study") != nullptr;
  if (has_study) reader.read(study_key(read));
  // The settings could hide a mistake in the file by replacing its section.
  check_spelling(source.written, read.study);
  check_spelling(written, read.study);
  if (written.items.empty()) throw InputError(read.where("") + ": the case is empty. It needs `study` and `geometry`.");
  if (!has_study) reader.read(study_key(read));
  check_one_geometry(written, read);
  for (const Key& key : declare_keys(read, &written)) reader.read(key);
  keys_of(read.study).complete(read);
  return read;
}

}  // namespace pumice
