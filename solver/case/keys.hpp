// The keys of a case. Parsing, defaults, --set, the resolved case and the reference page all come from them.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "solver/case/case.hpp"

namespace pumice {

// Holds if an earlier key or a section is given, with one of the values if any are listed. With no path it always
// holds.
struct Condition {
  std::string path{};
  std::vector<std::string> values{};
};

struct Key {
  std::string path;  // "geometry.crop.x"; the sections are implied
  std::string takes;
  std::function<void(Node&)> read;
  std::string meaning;
  Condition applies{};
  std::optional<Condition> required{};  // where it applies
  std::string default_yaml{};           // empty if it has none
};

// In the order in which they are read. They write into `target`, which must outlive them.
std::vector<Key> declare_keys(Case& target);

// For example "`shape: pipe` or `slit`".
std::string describe(const Condition& condition);

// Markdown: one table for each section.
std::string key_reference();

}  // namespace pumice
