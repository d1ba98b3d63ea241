// The keys of a case as a JSON Schema, with which editors complete and check it.
#include "solver/case/schema.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <set>

#include "solver/case/keys.hpp"

namespace pumice {
namespace {

using Schema = nlohmann::ordered_json;

// YAML 1.1 and 1.2 differ on whether `1e6` and `yes` are text.
Schema schema_of(const ValueForm& form) {
  using enum ValueForm::Kind;
  switch (form.kind) {
    case text:
      return {{"type", {"string", "number"}}};
    case file:
      return {{"type", "string"}};
    case truth:
      return {{"enum", {true, false, "yes", "no", "on", "off"}}};
    case number:
      return {{"type", {"number", "string"}}, {"pattern", "^[-+]?[.0-9]"}};
    case quantity:
      return {{"type", {"string", "number"}}, {"pattern", "^[-+]?[.0-9]"}, {"minimum", 0}, {"maximum", 0}};
    case choice:
      return {{"enum", form.names}};
    case choices:
      return {{"type", {"array", "string"}}, {"items", {{"enum", form.names}}}};
    case any:
      break;
  }
  return Schema::object();
}

std::string description_of(const Key& key) {
  const std::string condition = key.applies.path.empty() ? "" : "With " + describe(key.applies) + ". ";
  const std::string otherwise = key.default_yaml.empty() ? "" : " The default is `" + key.default_yaml + "`.";
  return fmt::format("{}{} It takes {}.{}", condition, key.meaning, key.takes, otherwise);
}

// Of the key or section at the path, which is empty for the whole case. A key may be both.
Schema schema_at(const std::string& path, std::span<const Key> keys) {
  const std::string prefix = path.empty() ? "" : path + '.';
  Schema section{{"type", {"object", "null"}}, {"additionalProperties", false}};
  const std::vector<std::string> names = names_under(prefix, keys);
  for (const std::string& name : names) {
    (name == kAnyName ? section["additionalProperties"] : section["properties"][name]) = schema_at(prefix + name, keys);
  }
  const auto key = std::ranges::find(keys, path, &Key::path);
  if (key == keys.end()) return section;
  Schema value = schema_of(key->form);
  if (!names.empty()) value = {{"if", {{"type", "object"}}}, {"then", section}, {"else", value}};
  value["description"] = description_of(*key);
  return value;
}

Schema sweep_schema(std::span<const Key> keys) {
  std::set<std::string> paths{kSweepPair, kSweepPlot};
  std::set<std::string> named_sections;
  for (const Key& key : keys) {
    std::string path = key.path;
    if (const std::size_t name = path.find(kAnyName); name != std::string::npos) {
      path.resize(name - 1);
      named_sections.insert(path);
    }
    for (std::size_t end = path.size(); end != std::string::npos; end = path.rfind('.', end - 1)) {
      paths.insert(path.substr(0, end));
    }
  }
  Schema names = Schema::array({{{"enum", paths}}});
  for (const std::string& section : named_sections) names.push_back({{"pattern", "^" + section + "\\."}});
  return {{"description",
           "For `pumice sweep`: each key.path with a list of values, a range such as `1..3 mm step 0.5`, or a glob. "
           "`pair` lists keys that advance together, and `plot` the columns to plot."},
          {"type", {"object", "null"}},
          {"propertyNames", {{"anyOf", names}}}};
}

}  // namespace

std::string case_schema() {
  const std::vector<std::string> studies = study_names();
  Case unused;
  const Key study = study_key(unused);
  Schema schema{{"$schema", "http://json-schema.org/draft-07/schema#"},
                {"title", "A Pumice case"},
                {"type", "object"},
                {"required", {study.path}},
                {"properties", {{study.path, schema_at(study.path, std::span(&study, 1))}}}};
  for (std::size_t i = 0; i < studies.size(); ++i) {
    unused.study = static_cast<Study>(i);
    const std::vector<Key> keys = declare_keys(unused);
    Schema of_study = schema_at("", keys);
    of_study["properties"][study.path] = true;
    of_study["properties"][kSweepSection] = sweep_schema(keys);
    const Schema is_study{{"required", {study.path}}, {"properties", {{study.path, {{"const", studies[i]}}}}}};
    schema["allOf"].push_back({{"if", is_study}, {"then", of_study}});
  }
  return schema.dump(1) + '\n';
}

}  // namespace pumice
