// Tables of numbers in text files, as people and spreadsheets save them.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace pumice {

inline constexpr std::size_t kMaxTableBytes = std::size_t{1} << 30;

// At least one row, and every value is finite. Columns that are empty, or hold only words, are left out.
struct Table {
  std::string file;
  std::string preamble;              // the titles and comments above the first row, and the header
  std::vector<std::string> names;    // one for each column, such as "t [ms]"; all empty if there is no header
  std::vector<double> values;        // row after row
  std::vector<std::uint32_t> lines;  // where each row stands in the file, counting from 1

  [[nodiscard]] std::size_t columns() const { return names.size(); }
  [[nodiscard]] std::size_t rows() const { return lines.size(); }
  [[nodiscard]] double at(std::size_t row, std::size_t column) const { return values[row * columns() + column]; }

  // For messages, such as "flow.csv, line 7".
  [[nodiscard]] std::string origin(std::size_t row) const;
};

// If the text has the `heading`, the table is what follows the last one, and the rest is preamble. Throws InputError,
// which names the line.
Table read_table(const std::filesystem::path& file, std::string_view heading = {});

}  // namespace pumice
