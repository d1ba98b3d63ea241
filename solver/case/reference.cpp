// The keys in words, for messages and for the reference page.
#include <fmt/format.h>

#include "solver/case/keys.hpp"

namespace pumice {
namespace {

std::string default_of(const Key& key) {
  if (!key.required) return key.default_yaml.empty() ? "" : "`" + key.default_yaml + "`";
  return key.required->path.empty() ? "required" : "required with " + describe(*key.required);
}

}  // namespace

std::string describe(const Condition& condition) {
  if (condition.values.empty()) return "`" + condition.path + "`";
  const std::string name = condition.path.substr(condition.path.rfind('.') + 1);
  return fmt::format("`{}: {}`", name, fmt::join(condition.values, "` or `"));
}

std::string key_reference() {
  Case unused;
  std::string page;
  std::optional<std::string> section;
  for (const Key& key : declare_keys(unused)) {
    const std::size_t dot = key.path.rfind('.');
    const std::string parent = dot == std::string::npos ? "" : key.path.substr(0, dot);
    if (std::exchange(section, parent) != parent) {
      page += fmt::format("\n### {}\n\n| Key | Takes | Default | Meaning |\n|---|---|---|---|\n",
                          parent.empty() ? "Top level" : "`" + parent + "`");
    }
    const bool conditional = !key.applies.path.empty() && key.applies.path != parent;
    page += fmt::format("| `{}` | {} | {} | {}{} |\n", key.path.substr(dot + 1), key.takes, default_of(key),
                        conditional ? "With " + describe(key.applies) + ". " : "", key.meaning);
  }
  return page;
}

}  // namespace pumice
