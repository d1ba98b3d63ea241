// What makes two cases the same run: their keys, and the content of their files wherever those lie.
#pragma once

#include "solver/run/input_files.hpp"

namespace pumice {

// Pairs of a key and its value.
using CaseValues = std::vector<std::pair<std::string, std::string>>;

// The case must outlive it.
class CaseIdentity {
 public:
  explicit CaseIdentity(const Case& input) : input_(&input) {}

  // The first call reads the files.
  const CaseValues& values();

  // Throws InputError, which names the differences.
  void require_same_as(const CaseValues& stored, const std::filesystem::path& folder);

 private:
  const Case* input_;
  std::filesystem::file_time_type read_at_ = std::filesystem::file_time_type::clock::now();
  CaseValues values_;
};

}  // namespace pumice
