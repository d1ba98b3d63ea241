// A sweep's results as one table, with a row for each run.
#pragma once

#include "solver/sweep/sweep.hpp"

namespace pumice {

struct SweepColumn {
  std::string heading;
  std::string result_key{};  // in result.json, if it is a result
  std::vector<std::string> cells{};

  // NaN for a cell that is no plain number.
  [[nodiscard]] double number(std::size_t row) const;
};

// Results that are read together, such as the permeability along each axis.
struct ResultGroup {
  std::string label;
  std::vector<std::size_t> columns;
};

struct VariedColumns {
  std::size_t as_typed;
  std::optional<std::size_t> as_numbers;  // the same column, if the values have no unit
};

struct SweepTable {
  std::vector<SweepColumn> columns;  // the folder, the varied keys, the status, the headlines, the rest, the message
  std::vector<VariedColumns> varied;
  std::size_t status = 0;
  std::vector<ResultGroup> headlines;
  std::vector<std::string> unmatched;  // the patterns that name no result

  [[nodiscard]] std::size_t rows() const { return columns.front().cells.size(); }

  // What a person reads first: the varied keys, the status, and up to so many results.
  [[nodiscard]] std::vector<std::size_t> main_columns(std::size_t most_results) const;
};

// Each pattern picks a headline. With none, or if none matches, the headlines are the study's main results.
SweepTable sweep_table(const SweepOutcome& sweep, std::span<const std::string> patterns);

// Text that a spreadsheet would take for a formula gets an apostrophe in front.
std::string table_csv(const SweepTable& table);

}  // namespace pumice
