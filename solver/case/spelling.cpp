// Finds the keys that no declaration knows, and what was meant.
#include "solver/case/spelling.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "platform/errors.hpp"

namespace pumice {
namespace {

// Levenshtein's distance, blind to the case of letters.
std::size_t edit_distance(std::string_view typed, std::string_view name) {
  std::vector<std::size_t> row(name.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const unsigned char letter : typed) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      const std::size_t replaced = diagonal + (std::tolower(letter) == name[j - 1] ? 0 : 1);
      diagonal = std::exchange(row[j], std::min({replaced, row[j] + 1, row[j - 1] + 1}));
    }
  }
  return row.back();
}

// The keys and sections right below `prefix`, which is empty or ends in a dot.
std::vector<std::string> names_under(const std::string& prefix, std::span<const Key> keys) {
  std::vector<std::string> names;
  for (const Key& key : keys) {
    if (!key.path.starts_with(prefix)) continue;
    std::string name = key.path.substr(prefix.size(), key.path.find('.', prefix.size()) - prefix.size());
    if (std::ranges::find(names, name) == names.end()) names.push_back(std::move(name));
  }
  return names;
}

std::string advice(const std::string& typed, const std::vector<std::string>& names, std::span<const Key> keys) {
  for (const Key& key : keys) {
    const std::size_t at = ("." + key.path + ".").find("." + typed + ".");
    if (at == std::string::npos) continue;
    const std::string path = key.path.substr(0, at + typed.size());
    const std::size_t dot = path.rfind('.');
    if (dot == std::string::npos) return "It belongs at the top level, with no indent.";
    return fmt::format("`{}` belongs under `{}`, indented.", path.substr(dot + 1), path.substr(0, dot));
  }
  const auto nearest =
      std::ranges::min_element(names, {}, [&](const auto& name) { return edit_distance(typed, name); });
  return fmt::format("The nearest valid key is `{}`.", *nearest);
}

void check_section(const Node& section, const std::string& prefix, std::span<const Key> keys) {
  const std::vector<std::string> names = names_under(prefix, keys);
  if (section.kind == Node::Kind::scalar || section.kind == Node::Kind::list) {
    throw InputError(fmt::format("{}: {} holds keys, not {}. Write each as `key: value`. Valid here: {}.",
                                 section.origin, prefix.empty() ? "a case" : "`" + section.key + "`", quote(section),
                                 fmt::join(names, ", ")));
  }
  for (const Node& item : section.items) {
    const std::string path = prefix + item.key;
    if (std::ranges::find(names, item.key) == names.end()) {
      throw InputError(fmt::format("{}: unknown key {}. {} Valid here: {}.", item.origin,
                                   quote({Node::Kind::scalar, path}), advice(item.key, names, keys),
                                   fmt::join(names, ", ")));
    }
    if (std::ranges::find(keys, path, &Key::path) == keys.end()) check_section(item, path + ".", keys);
  }
}

}  // namespace

void check_spelling(const Node& root, std::span<const Key> keys) { check_section(root, "", keys); }

}  // namespace pumice
