// The keys of a case. Parsing, defaults, --set, the resolved case and the reference page all come from them.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "solver/case/case.hpp"
#include "solver/case/value_form.hpp"

namespace pumice {

// Holds if an earlier key or a section is given, with one of the values if any are listed. With no path it always
// holds.
struct Condition {
  std::string path{};
  std::vector<std::string> values{};
  bool absent = false;    // it holds if the key is not given
  std::string or_path{};  // it also holds if this key is given
};

struct Key {
  std::string path;  // "geometry.crop.x"; the sections are implied
  std::string takes;
  std::function<void(Node&)> read;
  std::string meaning;
  ValueForm form{};
  Condition applies{};
  std::optional<Condition> required{};  // where it applies
  std::string default_yaml{};           // empty if it has none
};

// Stands in a path for the name that the user gives an entry: "openings.NAME.near".
inline constexpr const char* kAnyName = "NAME";
inline constexpr std::size_t kMaxEntries = 1000;

// A section that a single run passes over, and its own two keys.
inline constexpr const char* kSweepSection = "sweep";
inline constexpr const char* kSweepPair = "pair";
inline constexpr const char* kSweepPlot = "plot";

Key study_key(Case& target);

// The other keys of the target's study, in the order in which they are read. They write into `target`, which must
// outlive them. Named entries follow the written case. Without one they are kAnyName, and every form of a key is there.
std::vector<Key> declare_keys(Case& target, const Node* written = nullptr);

// The keys and sections right below `prefix`, which is empty or ends in a dot.
std::vector<std::string> names_under(const std::string& prefix, std::span<const Key> keys);

// For example "`shape: pipe` or `slit`".
std::string describe(const Condition& condition);

// Markdown: one table for each section.
std::string key_reference(Study study);

}  // namespace pumice
