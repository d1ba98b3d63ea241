// A flow's samples over time, as CSV files.
#pragma once

#include "solver/output/csv_file.hpp"
#include "solver/output/flow/record.hpp"
#include "solver/output/folder.hpp"

namespace pumice {

class FlowCurves {
 public:
  static std::vector<std::string> file_names();

  FlowCurves(const OutputFolder& folder, const FlowFacts& flow);

  void add(const FlowSample& sample, const FlowProgress& progress);

  // Hands over all the samples.
  std::vector<FlowMoment> close();

  // For each opening, or empty if no sample fell in that time.
  [[nodiscard]] std::vector<OpeningRanges> ranges(double from_s, double to_s) const;

  // What is loaded is written again.
  void keep(auto& archive) {
    archive(history_);
    if (!archive.is_loading()) return;
    for (const auto& [sample, progress] : std::exchange(history_, {})) add(sample, progress);
  }

 private:
  std::vector<std::optional<CsvFile>> files_;  // in the order of their names; absent with nothing to hold
  std::vector<FlowMoment> history_;
};

}  // namespace pumice
