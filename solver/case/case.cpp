// Reads a case: the file, then the settings, then each declared key.
#include "solver/case/case.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "platform/errors.hpp"
#include "solver/case/keys.hpp"
#include "solver/case/spelling.hpp"
#include "solver/case/yaml.hpp"

namespace pumice {
namespace {

void mark_from_command_line(Node& node) {
  node.from_command_line = true;
  for (Node& item : node.items) mark_from_command_line(item);
}

void apply_setting(Node& root, const std::string& setting) {
  const std::string origin = "--set " + setting;
  const std::size_t equals = setting.find('=');
  const std::string path = setting.substr(0, equals);
  if (equals == std::string::npos || setting.find_first_not_of(' ', equals + 1) == std::string::npos ||
      std::cmp_greater(std::ranges::count(path, '.'), kMaxCaseDepth)) {
    throw InputError(origin + ": write it as key.path=value, such as --set solver.precision=float64.");
  }
  Node value = parse_yaml(setting.substr(equals + 1), origin);
  value.origin = origin;
  mark_from_command_line(value);
  root.make(path, origin).assign(std::move(value));
}

// `--set key=null` takes a key away.
const Node* given(const Node& root, std::string_view path) {
  const Node* node = root.find(path);
  return node != nullptr && node->kind == Node::Kind::nothing && node->from_command_line ? nullptr : node;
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
      parse(key, parse_yaml(key.default_yaml, ""));
    } else if (key.required && holds(*key.required)) {
      fail(key, fmt::format("is missing. It takes {}.", key.takes));
    }
  }

 private:
  bool holds(const Condition& condition) const {
    if (condition.values.empty()) return condition.path.empty() || given(*written_, condition.path) != nullptr;
    const Node* node = target_->resolved.find(condition.path);
    return node != nullptr && std::ranges::count(condition.values, node->text) > 0;
  }

  void parse(const Key& key, Node node) {
    try {
      key.read(node);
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

void check_one_geometry(const Node& written, const std::filesystem::path& file) {
  const bool has_image = given(written, "geometry.image") != nullptr;
  if (has_image != (given(written, "geometry.generate") != nullptr)) return;
  throw InputError(fmt::format("{}: geometry needs either `image` or `generate`, and has {}.",
                               origin_of(written, "geometry", file), has_image ? "both" : "neither"));
}

void check_combinations(const Case& read) {
  const SolverOptions& solver = read.permeability.solver;
  if (solver.precision == Precision::float16 && solver.accelerate) {
    throw InputError(read.where("solver.precision") +
                     ": float16 is too coarse for the accelerated method. Use float32, or add `accelerate: false`.");
  }
  if (read.field_steps.need_the_box() && read.field_layout == FieldLayout::sparse) {
    throw InputError(read.where("output.layout") +
                     ": `median`, `filter`, `transpose` and `pad` write the whole box. Remove them, or the layout.");
  }
  const GeneratedShape& shape = read.geometry.generated;
  if (shape.shape == Shape::sphere_array && std::ranges::count(shape.size, shape.size[kX]) != 3) {
    throw InputError(read.where("geometry.generate.size") + ": a sphere array fills a cube. Give one number.");
  }
}

}  // namespace

std::string Case::where(std::string_view path) const {
  return fmt::format("{}: {}", origin_of(resolved, path, file), path);
}

std::string Case::resolved_yaml() const {
  return "# The case as it was run, with every default filled in.\n" + to_yaml(resolved);
}

Case read_case(const std::filesystem::path& file, std::span<const std::string> settings) {
  Case read;
  read.file = file;
  const std::vector<Key> keys = declare_keys(read);
  Node written = read_yaml(file);
  // Before the settings too, which could hide a mistake in the file by replacing its section.
  check_spelling(written, keys);
  for (const std::string& setting : settings) apply_setting(written, setting);
  check_spelling(written, keys);
  if (written.items.empty()) throw InputError(file.string() + ": the case is empty. It needs `study` and `geometry`.");
  check_one_geometry(written, file);
  KeyReader reader(written, read);
  for (const Key& key : keys) reader.read(key);
  check_combinations(read);
  return read;
}

}  // namespace pumice
