// The runs in a sweep's folder. Each lies in a subfolder that is named after its inputs.
#pragma once

#include <map>

#include "solver/sweep/sweep.hpp"

namespace pumice {

// One thread at a time may call.
class RunStore {
 public:
  explicit RunStore(std::filesystem::path folder);

  [[nodiscard]] bool had_runs() const { return had_runs_; }

  // The subfolder for these inputs: the resolved case, the content of its files, and the version of Pumice. A new one
  // also has the values in its name. Throws InputError for a file that has changed since the first call that read it.
  std::string subfolder(const Case& input, std::span<const std::string> values);

  // Reads each file once. Throws InputError if it has changed since.
  std::string digest_of(const std::filesystem::path& file);

  // Fills in the row if its folder holds the result of this very case, as it was written.
  bool load(const Case& input, const std::string& name, SweepRow& row) const;

 private:
  struct FileContent {
    std::uintmax_t size;
    std::filesystem::file_time_type time;
    std::string digest;
  };

  std::filesystem::path folder_;
  std::map<std::string, std::string> names_;  // by the hash that ends them
  bool had_runs_;
  std::map<std::filesystem::path, FileContent> contents_;
};

}  // namespace pumice
