// Finds the keys that no declaration knows, and what was meant.
#include "solver/case/spelling.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <span>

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

// Only their paths may be used.
std::vector<Key> all_keys(Study study) {
  Case unused;
  unused.study = study;
  std::vector<Key> keys = declare_keys(unused);
  keys.insert(keys.begin(), study_key(unused));
  keys.push_back({kSweepSection, {}, {}, {}});
  return keys;
}

std::optional<std::string> other_study(const std::string& prefix, const std::string& typed) {
  const std::vector<std::string> studies = study_names();
  for (std::size_t study = 0; study < studies.size(); ++study) {
    if (std::ranges::count(names_under(prefix, all_keys(static_cast<Study>(study))), typed) > 0) {
      return fmt::format("It only applies with `study: {}`.", studies[study]);
    }
  }
  return std::nullopt;
}

void check_name(const Node& section, const Node& entry) {
  constexpr std::size_t kLongest = 100;
  if (section.items.size() > kMaxEntries) {
    throw InputError(fmt::format("{}: `{}` may hold {} entries.", section.origin, section.key, kMaxEntries));
  }
  const auto is_unfit = [](unsigned char letter) { return letter == '.' || std::iscntrl(letter) != 0; };
  if (entry.key.empty() || entry.key.size() > kLongest || std::ranges::any_of(entry.key, is_unfit)) {
    throw InputError(fmt::format("{}: a name under `{}` takes 1 to {} bytes on one line, with no dot. Rename it.",
                                 entry.origin, section.key, kLongest));
  }
}

// `prefix` is as the keys are declared, and `typed_prefix` has the user's names.
void check_section(const Node& section, const std::string& prefix, const std::string& typed_prefix,
                   std::span<const Key> keys) {
  const std::vector<std::string> names = names_under(prefix, keys);
  if (section.kind == Node::Kind::scalar || section.kind == Node::Kind::list) {
    throw InputError(fmt::format("{}: {} holds keys, not {}. Write each as `key: value`. Valid here: {}.",
                                 section.origin, prefix.empty() ? "a case" : "`" + section.key + "`", quote(section),
                                 fmt::join(names, ", ")));
  }
  const bool is_named = names.front() == kAnyName;
  for (const Node& item : section.items) {
    if (is_named) {
      check_name(section, item);
    } else if (std::ranges::find(names, item.key) == names.end()) {
      throw InputError(fmt::format(
          "{}: unknown key {}. {} Valid here: {}.", item.origin, quote({Node::Kind::scalar, typed_prefix + item.key}),
          other_study(prefix, item.key).value_or(advice(item.key, names, keys)), fmt::join(names, ", ")));
    }
    const std::string path = prefix + (is_named ? kAnyName : item.key);
    const bool takes_a_value = std::ranges::find(keys, path, &Key::path) != keys.end();
    if (!takes_a_value || (item.kind == Node::Kind::map && !names_under(path + ".", keys).empty())) {
      check_section(item, path + ".", typed_prefix + item.key + ".", keys);
    }
  }
}

}  // namespace

void check_spelling(const Node& root, Study study) { check_section(root, "", "", all_keys(study)); }

}  // namespace pumice
