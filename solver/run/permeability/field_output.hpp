// The fields of a run, on their way through the case's medians, filter, transpose and padding into a file.
#pragma once

#include "solver/post/running_median.hpp"
#include "solver/run/permeability/sample.hpp"

namespace pumice {

// Throws InputError for padding that would crop the fields, and ResourceError if they would not fit as dense arrays.
void check_field_output(const Case& input, const Int3& box);

// Its arguments must outlive it.
class FieldOutput {
 public:
  FieldOutput(const Case& input, const PreparedSample& sample, Backend& backend)
      : input_(&input), sample_(&sample), backend_(&backend) {}

  void add_frame(const FlowField& flow);

  // Writes the median of the frames since the last call if there are any, or else `flow`. Returns the file's path,
  // which is `stem` with an ending.
  std::filesystem::path write(const std::filesystem::path& stem, const Cells& cells, const FlowField& flow);

 private:
  [[nodiscard]] Backend& backend_with_room(std::size_t bytes);
  [[nodiscard]] std::filesystem::path write_processed(const std::filesystem::path& stem, const Cells& cells,
                                                      std::span<const CellArray> arrays);

  const Case* input_;
  const PreparedSample* sample_;
  Backend* backend_;
  std::shared_ptr<Backend> host_;
  std::optional<RunningMedian> frames_;
};

}  // namespace pumice
