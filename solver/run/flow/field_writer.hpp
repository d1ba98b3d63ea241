// Writes a flow's fields: the series on another thread while the solver runs on, and then the last ones and the means.
#pragma once

#include <future>

#include "solver/case/case.hpp"
#include "solver/output/flow/record.hpp"
#include "solver/output/folder.hpp"

namespace pumice {

// Its arguments must outlive it. Failures are thrown as ResourceError, from the next call after them.
class FieldWriter {
 public:
  static std::vector<std::string> file_names(const Case& input);
  static bool wants_cells(const Case& input);

  FieldWriter(const Case& input, const FlowRegion& region, const OutputFolder& folder);

  // Waits for the frame before, so that only one is ever held here.
  void add_frame(FlowFrame frame);

  // These two enter what they wrote in `run.files`.
  void end_series(FlowRecord& run);
  void write_result(FlowRecord& run);

  void keep(auto& archive) {
    wait();
    archive(target_.layout, frames_, cell_series_, wall_series_);
  }

 private:
  using Series = std::vector<std::pair<double, std::string>>;

  void wait();
  void write_frame(const FlowFrame& frame);
  [[nodiscard]] bool wants(Field field) const;
  [[nodiscard]] bool wants_wall() const;

  // These return the file's name, which is `stem` with an ending.
  std::string write_cells(const std::string& stem, const HostArray<FlowCell>& cells);
  std::string write_on_wall(const std::string& stem, const HostArray<WallFlow>& wall,
                            const std::optional<FlowMeans>& means = {});

  const Case* input_;
  const FlowRegion* region_;
  const OutputFolder* folder_;
  FieldTarget target_;  // the first file settles an automatic layout for all
  std::size_t frames_ = 0;
  Series cell_series_;
  Series wall_series_;
  std::future<void> writing_;  // the last member: it waits before the others go
};

}  // namespace pumice
