// The keys in words, for messages and for the reference page.
#include <fmt/format.h>

#include <algorithm>

#include "solver/case/keys.hpp"

namespace pumice {
namespace {

std::string default_of(const Key& key) {
  if (!key.required) return key.default_yaml.empty() ? "" : "`" + key.default_yaml + "`";
  return key.required->path.empty() ? "required" : "required with " + describe(*key.required);
}

}  // namespace

std::string describe(const Condition& condition) {
  if (!condition.or_path.empty()) return fmt::format("`{}` or `{}`", condition.path, condition.or_path);
  if (condition.values.empty()) return (condition.absent ? "no `" : "`") + condition.path + "`";
  const std::string name = condition.path.substr(condition.path.rfind('.') + 1);
  return fmt::format("`{}: {}`", name, fmt::join(condition.values, "` or `"));
}

std::string key_reference(Study study) {
  Case unused;
  unused.study = study;
  std::vector<std::pair<std::string, std::string>> tables;
  for (const Key& key : declare_keys(unused)) {
    const std::size_t dot = key.path.rfind('.');
    const std::string parent = dot == std::string::npos ? "" : key.path.substr(0, dot);
    auto table = std::ranges::find(tables, parent, &std::pair<std::string, std::string>::first);
    if (table == tables.end()) table = tables.insert(table, {parent, ""});
    const bool conditional = !key.applies.path.empty() && key.applies.path != parent;
    table->second += fmt::format("| `{}` | {} | {} | {}{} |\n", key.path.substr(dot + 1), key.takes, default_of(key),
                                 conditional ? "With " + describe(key.applies) + ". " : "", key.meaning);
  }
  std::string page = fmt::format("\n## Keys for `study: {}`\n", study_names().at(static_cast<std::size_t>(study)));
  for (const auto& [section, rows] : tables) {
    page += fmt::format("\n### {}\n\n| Key | Takes | Default | Meaning |\n|---|---|---|---|\n{}",
                        section.empty() ? "Top level" : "`" + section + "`", rows);
  }
  return page;
}

}  // namespace pumice
