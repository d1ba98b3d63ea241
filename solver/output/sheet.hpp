// The lines, tables and numbers of the sheets that a person reads.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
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

// A row of a table, or nothing if no column has a value.
std::string row(std::string_view label, std::span<const Entry> entries);

template <class Columns, class EntryOf>
std::string row(std::string_view label, const Columns& columns, const EntryOf& entry_of) {
  std::vector<Entry> entries;
  entries.reserve(std::size(columns));
  for (const auto& column : columns) entries.emplace_back(entry_of(column));
  return row(label, entries);
}

std::string note_lines(const std::vector<std::string>& notes);

// The status, the back end, times, memory and folders.
std::string closing_lines(const RunFacts& run, Status status, std::size_t peak_device_bytes);

}  // namespace pumice
