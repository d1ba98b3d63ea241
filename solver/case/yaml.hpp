// YAML text to a tree, and back.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>

#include "solver/case/tree.hpp"

namespace pumice {

// The limits of a case. The first two also hold once its aliases are expanded.
inline constexpr std::size_t kMaxCaseBytes = std::size_t{1} << 20;
inline constexpr std::size_t kMaxCaseValues = 10'000;
inline constexpr std::size_t kMaxCaseDepth = 32;

// Expands aliases and `<<`. Throws InputError for bad syntax, a duplicated key, a second document, or past a limit.
Node read_yaml(const std::filesystem::path& file);

// The same for a value that was typed outside a file. Every node takes `origin`.
Node parse_yaml(const std::string& text, const std::string& origin);

std::string to_yaml(const Node& root);

// With quotes if it needs them, also inside brackets.
std::string yaml_scalar(const std::string& text);

}  // namespace pumice
