// The lines, tables and numbers of the sheets that a person reads.
#pragma once

#include <iosfwd>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "geometry/box.hpp"
#include "solver/output/run_facts.hpp"

namespace pumice {

// In fixed notation with so many significant digits, unless it is very large or small.
std::string rounded(double value, int digits);

// For example "19.6 %", for 0.196 and three significant digits.
std::string percent(double share, int digits = 3);

// A unit that suits a length, in metres and by name.
std::pair<double, const char*> length_unit(double length_m);

// For example "cpu, AMD EPYC (16 threads, AVX-512)".
std::string describe(const DeviceInfo& device);

// For example "20 x 30 x 40 voxels of 2 um, or 40 x 60 x 80 um".
std::string describe_box(const Int3& size, double voxel_size_m);

// One line of a sheet: a label, and its text in the next column.
std::string labelled(std::string_view label, std::string_view text);

using Entry = std::optional<std::string>;

template <class Columns, class EntryOf>
std::vector<Entry> entries_of(const Columns& columns, const EntryOf& entry_of) {
  std::vector<Entry> entries;
  entries.reserve(std::size(columns));
  for (const auto& column : columns) entries.emplace_back(entry_of(column));
  return entries;
}

// A row of a table, or nothing if no column has a value.
std::string row(std::string_view label, std::span<const Entry> entries);

template <class Columns, class EntryOf>
std::string row(std::string_view label, const Columns& columns, const EntryOf& entry_of) {
  return row(label, entries_of(columns, entry_of));
}

std::string note_lines(const std::vector<std::string>& notes);

// Figures and their wording, apart from their layout: the terminal and the report show the same sheets.
struct Sheet {
  struct Line {
    std::string label;
    std::string text;
  };

  // A label that begins with spaces belongs to the row above. A row with no entries is a heading.
  struct Row {
    std::string label;
    std::vector<Entry> entries{};
    std::string link{};  // in a report, the label leads to this path from its folder
  };

  // On a terminal, `aligned` tables share their columns, and the others are as wide as their own entries.
  enum class Layout : std::uint8_t { aligned, numbers, words };

  struct Table {
    std::vector<Row> rows;  // the first holds the headings
    Layout layout;
  };

  struct Remark {
    std::string text;
  };

  using Notes = std::vector<std::string>;

  std::vector<std::variant<Line, Table, Remark, Notes>> parts;

  Sheet& line(std::string label, std::string text);
  Sheet& table(Row headings, Layout layout = Layout::aligned);

  // Of the table begun last. It is left out if it has entries and none has a value.
  Sheet& row(Row added);

  template <class Columns, class EntryOf>
  Sheet& row(std::string label, const Columns& columns, const EntryOf& entry_of) {
    return row({std::move(label), entries_of(columns, entry_of)});
  }

  Sheet& remark(std::string text);
  Sheet& notes(Notes sentences);
  Sheet& add(const Sheet& more);

  [[nodiscard]] std::string text() const;
};

std::ostream& operator<<(std::ostream& out, const Sheet& sheet);

// For example "NOT CONVERGED".
const char* status_text(Status status);

// The back end, times and memory.
Sheet machine_lines(const RunFacts& run, std::size_t peak_device_bytes);

// The status, those, and the folders.
Sheet closing_lines(const RunFacts& run, Status status, std::size_t peak_device_bytes);

}  // namespace pumice
