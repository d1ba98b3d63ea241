// A table of numbers, written row by row.
#pragma once

#include <filesystem>
#include <fstream>
#include <span>
#include <string>

namespace pumice {

// Failures are thrown as ResourceError.
// Of several processes, only the leader writes it.
class CsvFile {
 public:
  // A heading that holds a user's text must not begin with it, or a spreadsheet could take it for a formula.
  CsvFile(std::filesystem::path path, std::span<const std::string> headings);

  // A value that is not finite is left empty.
  void add_row(std::span<const double> values);

  void close();

 private:
  void check() const;

  std::filesystem::path path_;
  std::ofstream out_;
};

}  // namespace pumice
