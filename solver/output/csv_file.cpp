// A table of numbers, written row by row.
#include "solver/output/csv_file.hpp"

#include <fmt/core.h>

#include <cerrno>
#include <cmath>
#include <cstring>
#include <iomanip>

#include "platform/team.hpp"
#include "solver/output/folder.hpp"

namespace pumice {

CsvFile::CsvFile(std::filesystem::path path, std::span<const std::string> headings)
    : path_(std::move(path)), out_(team::leads() ? path_ : "/dev/null", std::ios::binary) {
  for (const std::string& heading : headings) {
    if (&heading != headings.data()) out_ << ',';
    if (heading.find_first_of(",;\"\r\n") == std::string::npos) {
      out_ << heading;
    } else {
      out_ << std::quoted(heading, '"', '"');
    }
  }
  out_ << '\n';
  check();
}

void CsvFile::add_row(std::span<const double> values) {
  for (const double& value : values) {
    if (&value != values.data()) out_ << ',';
    if (std::isfinite(value)) out_ << fmt::format("{:.10g}", value);
  }
  out_ << '\n';
  check();
}

void CsvFile::close() {
  out_.close();
  check();
}

void CsvFile::check() const {
  if (!out_) cannot_write(path_, std::strerror(errno));
}

}  // namespace pumice
