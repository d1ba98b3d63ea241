// One varied key and its values, from the command line or from the case.
#include "solver/sweep/variation.hpp"

#include <fmt/core.h>
#include <glob.h>

#include <cstring>

#include "geometry/readers/header_text.hpp"
#include "solver/case/yaml.hpp"
#include "solver/sweep/ranges.hpp"
#include "solver/sweep/sweep.hpp"

namespace pumice {
namespace {

namespace fs = std::filesystem;
using Kind = Node::Kind;

std::string flow_text(const Node& node) {
  if (node.kind == Kind::nothing) return "null";
  if (node.kind == Kind::scalar) return yaml_scalar(node.text);
  const bool is_map = node.kind == Kind::map;
  std::string text;
  for (const Node& item : node.items) {
    text += (text.empty() ? "" : ", ") + (is_map ? yaml_scalar(item.key) + ": " : "") + flow_text(item);
  }
  return is_map ? '{' + text + '}' : '[' + text + ']';
}

// As the pattern spells them, with s2 before s10.
std::vector<std::string> matching_files(const std::string& pattern, const fs::path& folder) {
  const bool is_relative = !pattern.starts_with('/') && !pattern.starts_with("~/");
  const std::string prefix = is_relative && !folder.empty() ? (folder / "").string() : "";
  std::string escaped;
  for (const char letter : prefix)
    escaped += std::strchr("*?[\\~", letter) != nullptr ? std::string{'\\', letter} : std::string{letter};
  glob_t found{};
  glob((escaped + pattern).c_str(), GLOB_TILDE, nullptr, &found);
  std::vector<std::string> files;
  for (const char* path : std::span(found.gl_pathv, found.gl_pathc)) {
    if (std::error_code ignored; !fs::is_directory(path, ignored)) files.emplace_back(path + prefix.size());
  }
  globfree(&found);
  std::ranges::sort(files,
                    [](const auto& one, const auto& other) { return strverscmp(one.c_str(), other.c_str()) < 0; });
  return files;
}

// A pattern that matches nothing stays, and fails its row as a file that is not there.
std::vector<std::string> expand_glob(const Node& node, const fs::path& case_folder) {
  std::vector<fs::path> folders{case_folder};
  if (node.from_command_line) folders.insert(folders.begin(), fs::path());
  for (const fs::path& folder : folders) {
    if (std::error_code ignored; fs::exists(folder / node.text, ignored)) break;
    if (std::vector<std::string> files = matching_files(node.text, folder); !files.empty()) return files;
  }
  return {node.text};
}

void add_value(Variation& variation, const Node& node, const fs::path& case_folder) {
  if (node.kind != Kind::scalar) {
    variation.values.push_back({flow_text(node), node});
    return;
  }
  std::vector<std::string> texts{node.text};
  try {
    if (variation.is_file) {
      texts = expand_glob(node, case_folder);
    } else if (is_range(node.text)) {
      texts = expand_range(node.text);
    }
  } catch (const InputError& cause) {
    throw InputError(fmt::format(
        "{}: the range {} {}. Write it as `1..5`, `1..3 mm step 0.5`, `1..3 mm count 5` or `1..100 mm count 3 log`.",
        node.origin, quote(node), cause.what()));
  }
  for (const std::string& text : texts) {
    // A setting's path could also be meant from the working folder, and the case's own cannot.
    const bool is_beside_case = variation.is_file && !node.from_command_line && !text.starts_with("~/");
    variation.values.emplace_back(SweepValue{text, node}).node.text =
        is_beside_case ? (fs::current_path() / case_folder / text).string() : text;
  }
  if (variation.values.size() > kMaxSweepRuns) {
    throw InputError(fmt::format("{}: {} has more than {} values, the most runs that a sweep may have. Split it.",
                                 variation.origin, variation.path, kMaxSweepRuns));
  }
}

}  // namespace

std::vector<std::string> split_at_commas(std::string_view list, const std::string& origin) {
  std::vector<std::string> items(1);
  int depth = 0;
  char open_quote = 0;
  char before = ',';  // the last letter that is no blank
  for (std::size_t i = 0; i < list.size(); ++i) {
    const char letter = list[i];
    if (open_quote != 0) {
      const bool escapes = open_quote == '"' ? letter == '\\' : list.substr(i).starts_with("''");
      if (escapes && i + 1 < list.size()) {
        items.back() += list[i++];
      } else if (letter == open_quote) {
        open_quote = 0;
      }
    } else if ((letter == '"' || letter == '\'') && std::strchr(",[{:", before) != nullptr) {
      open_quote = letter;
    } else if (letter == '[' || letter == '{') {
      ++depth;
    } else if (letter == ']' || letter == '}') {
      depth = std::max(depth - 1, 0);
    }
    if (letter != ' ') before = letter;
    if (letter == ',' && depth == 0 && open_quote == 0) {
      items.emplace_back();
    } else {
      items.back() += list[i];
    }
  }
  if (depth > 0 || open_quote != 0) throw InputError(origin + ": a bracket or a quote is not closed. Close it.");
  for (std::string& item : items) item = std::string(trimmed(item));
  return items;
}

void add_typed_values(Variation& variation, std::string_view list, const fs::path& case_folder) {
  std::vector<std::string> items = split_at_commas(list, variation.origin);
  if (items.back().empty()) items.pop_back();  // as a shell's loop leaves it
  if (items.empty()) throw InputError(variation.origin + ": there is no value. Write it as key.path=a,b,c.");
  for (const std::string& item : items) {
    // A file's name or an empty value is not YAML, which would take `*.tif` for an alias.
    const bool is_text = item.empty() || (variation.is_file && item != "null" && item[0] != '"' && item[0] != '\'');
    Node node{.kind = Kind::scalar, .text = item, .origin = variation.origin};
    try {
      if (!is_text) node = parse_yaml(item, variation.origin);
    } catch (const InputError& error) {
      variation.values.push_back({item, {}, error.what()});
      continue;
    }
    node.origin = variation.origin;
    node.from_command_line = true;
    add_value(variation, node, case_folder);
  }
}

void add_written_values(Variation& variation, const Node& list, const fs::path& case_folder) {
  if (list.kind == Kind::scalar) add_value(variation, list, case_folder);
  for (const Node& item : list.items) add_value(variation, item, case_folder);
  if (variation.values.empty()) {
    throw InputError(
        fmt::format("{}: {} has no values. List them, as in [a, b, c].", variation.origin, variation.path));
  }
}

}  // namespace pumice
