// One varied key and its values, from the command line or from the case.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "solver/case/tree.hpp"

namespace pumice {

struct SweepValue {
  std::string text;  // for the table
  Node node;
  std::string error{};  // if it is not valid YAML
};

struct Variation {
  std::string path;
  std::string origin;  // for messages
  bool is_file = false;
  std::vector<SweepValue> values{};
};

// These expand ranges and, for a key that takes a file, globs. They throw InputError for a range that cannot be
// expanded, and for too many values or none.
void add_typed_values(Variation& variation, std::string_view list, const std::filesystem::path& case_folder);
void add_written_values(Variation& variation, const Node& list, const std::filesystem::path& case_folder);

// At the commas outside brackets and quotes. Throws InputError, which begins with `origin`, if one is left open.
std::vector<std::string> split_at_commas(std::string_view list, const std::string& origin);

}  // namespace pumice
