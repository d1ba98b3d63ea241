// What makes two cases the same run: their keys, and the content of their files wherever those lie.
#pragma once

#include <functional>
#include <thread>

#include "solver/run/input_files.hpp"

namespace pumice {

// Pairs of a key and its value.
using CaseValues = std::vector<std::pair<std::string, std::string>>;

// A key that changes no result.
inline constexpr std::string_view kCheckpointIntervalKey = "output.checkpoint_every";

// The case must outlive it.
class CaseIdentity {
 public:
  using Digest = std::function<std::string(const std::filesystem::path&)>;

  // Unless their digests are known, it digests the files on another thread from now on, so that it sees what the run
  // reads, whatever becomes of them later.
  CaseIdentity(const Case& input, const Digest& known);

  // Waits for that thread.
  const CaseValues& values();

  // Throws CheckpointRefused, which names the differences.
  void require_same_as(const CaseValues& stored, const std::filesystem::path& folder);

 private:
  void replace_paths(const Digest& digest);

  const Case* input_;
  CaseValues values_;
  std::jthread digesting_;
};

}  // namespace pumice
