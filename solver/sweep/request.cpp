// What a sweep is asked for, gathered from the case's `sweep` section and from the options.
#include "solver/sweep/request.hpp"

#include <fmt/core.h>

#include "geometry/readers/header_text.hpp"
#include "solver/case/spelling.hpp"
#include "solver/case/yaml.hpp"

namespace pumice {
namespace {

using Kind = Node::Kind;

struct Assignment {
  std::string path;
  std::string text;
  std::string origin;
};

Assignment split_assignment(const char* option, const std::string& typed, const char* form) {
  constexpr std::size_t kLongestShown = 100;
  const std::size_t equals = std::min(typed.find('='), typed.size());
  const std::string path(trimmed(typed.substr(0, equals)));
  const std::string origin = fmt::format("{} {}", option, typed.size() > kLongestShown ? path : typed);
  if (equals == typed.size() || trimmed(typed.substr(equals + 1)).empty() ||
      std::cmp_greater(std::ranges::count(path, '.'), kMaxCaseDepth)) {
    throw InputError(fmt::format("{}: write it as {}.", origin, form));
  }
  return {path, typed.substr(equals + 1), origin};
}

Study study_of(const Node& written, const CaseSource& source) {
  const Node* node = written.find("study");
  const std::vector<std::string> names = study_names();
  const auto name = std::ranges::find(names, node != nullptr ? lower_case(node->text) : "");
  // Reading the case tells what is wrong.
  return name != names.end() ? static_cast<Study>(name - names.begin()) : read_case(source).study;
}

// Throws InputError for a key that the study does not have.
Variation begin_variation(const std::string& path, const std::string& origin, Study study) {
  if (path == "study" || (path + '.').starts_with(std::string(kSweepSection) + '.') ||
      std::cmp_greater(std::ranges::count(path, '.'), kMaxCaseDepth)) {
    throw InputError(fmt::format("{}: `{}` cannot be varied. Make a sweep for each.", origin, path));
  }
  Node alone;
  alone.make(path, origin);
  check_spelling(alone, study);
  Case unused;
  unused.study = study;
  const std::vector<Key> keys = declare_keys(unused, &alone);
  const auto key = std::ranges::find(keys, path, &Key::path);
  if (key == keys.end() && std::ranges::any_of(keys, [&](const Key& each) {
        return each.form.kind != ValueForm::Kind::any && path.starts_with(each.path + '.');
      })) {
    throw InputError(fmt::format("{}: unknown key `{}`. The key above it takes a value: vary that.", origin, path));
  }
  return {path, origin, key != keys.end() && key->form.kind == ValueForm::Kind::file};
}

std::vector<std::string> words_of(const Node& node) {
  if (node.kind == Kind::scalar) return split_at_commas(node.text, node.origin);
  std::vector<std::string> words(node.items.size());
  std::ranges::transform(node.items, words.begin(), &Node::text);
  if (node.kind != Kind::list || std::ranges::count(words, "") > 0) {
    throw InputError(fmt::format("{}: {} is not a list of names. Write it as [one, two].", node.origin, quote(node)));
  }
  return words;
}

// Keys may be written with dots, or nested as in the case.
void read_section(const Node& section, const std::string& prefix, Study study, SweepRequest& request) {
  for (const Node& item : section.items) {
    const std::string path = prefix + item.key;
    if (item.kind == Kind::nothing && item.from_command_line) continue;
    if (path == kSweepPlot) {
      request.plots = words_of(item);
    } else if (path == kSweepPair) {
      const bool has_groups = !item.items.empty() && item.items.front().kind == Kind::list;
      for (const Node& group : has_groups ? item.items : std::vector{item}) {
        request.pairs.push_back({words_of(group), item.origin, true});
      }
    } else if (item.kind == Kind::map) {
      read_section(item, path + '.', study, request);
    } else {
      add_written_values(request.variations.emplace_back(begin_variation(path, item.origin, study)), item,
                         request.source.file.parent_path());
    }
  }
}

bool lies_in(const std::string& path, const std::string& section) { return (path + '.').starts_with(section + '.'); }

void refuse_clashes(const SweepRequest& request) {
  for (const Variation& variation : request.variations) {
    const Variation& first = *std::ranges::find(request.variations, variation.path, &Variation::path);
    if (&first != &variation) {
      throw InputError(fmt::format("{}: {} is varied twice (first at {}). Give all its values in one list.",
                                   variation.origin, variation.path, first.origin));
    }
    for (const Setting& setting : request.source.settings) {
      if (!lies_in(setting.path, variation.path)) continue;
      throw InputError(
          fmt::format("{}: this would replace {}. Remove one of the two.", variation.origin, setting.value.origin));
    }
  }
}

}  // namespace

SweepRequest read_request(const SweepOptions& options) {
  SweepRequest request{{options.case_file, read_yaml(options.case_file)}};
  CaseSource& source = request.source;
  Node written = source.written;
  for (const std::string& typed : options.settings) {
    const auto [path, text, origin] = split_assignment("--set", typed, "key.path=value");
    Node value = parse_yaml(text, origin);
    value.origin = origin;
    value.from_command_line = true;
    if (!lies_in(path, kSweepSection)) source.settings.push_back({path, value});
    written.make(path, origin).assign(std::move(value));
  }
  const Study study = study_of(written, source);
  check_spelling(source.written, study);
  check_spelling(written, study);

  if (const Node* section = written.find(kSweepSection)) {
    if (section->kind == Kind::scalar || section->kind == Kind::list) {
      throw InputError(section->origin + ": `sweep` holds keys. Write each as `key.path: [a, b, c]`.");
    }
    read_section(*section, "", study, request);
  }
  // No run needs the section, which may be long.
  std::erase_if(source.written.items, [](const Node& item) { return item.key == kSweepSection; });
  const auto is_fixed = [&](const std::string& path) {
    return std::ranges::count(source.settings, path, &Setting::path) > 0;
  };
  std::erase_if(request.variations, [&](const Variation& each) { return is_fixed(each.path); });
  for (PairedKeys& pair : request.pairs) {
    std::erase_if(pair.paths, is_fixed);
  }

  std::vector<Variation> typed_variations;
  for (const std::string& typed : options.variations) {
    const Assignment given = split_assignment("--vary", typed, "key.path=a,b,c");
    add_typed_values(typed_variations.emplace_back(begin_variation(given.path, given.origin, study)), given.text,
                     source.file.parent_path());
    std::erase_if(request.variations, [&](const Variation& each) { return each.path == given.path; });
  }
  std::ranges::move(typed_variations, std::back_inserter(request.variations));
  for (const std::string& typed : options.pairs) {
    const std::string origin = "--pair " + typed;
    request.pairs.push_back({split_at_commas(typed, origin), origin});
  }
  if (!options.plots.empty()) request.plots = options.plots;
  refuse_clashes(request);
  return request;
}

}  // namespace pumice
