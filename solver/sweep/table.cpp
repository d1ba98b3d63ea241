// A sweep's results as one table, with a row for each run.
#include "solver/sweep/table.hpp"

#include <fmt/core.h>
#include <fnmatch.h>

#include <charconv>
#include <cmath>
#include <iomanip>
#include <map>
#include <sstream>

#include "solver/sweep/ranges.hpp"
#include "solver/sweep/results.hpp"

namespace pumice {
namespace {

using Pattern = std::pair<std::string, std::string>;  // of result keys, and their label

const std::vector<Pattern>& main_results() {
  static const std::vector<Pattern> patterns{
      {"permeability.?.mD", "permeability, mD"},
      {"formation_factor.?", "formation factor"},
      {"points.*.pressure_gradient", "pressure gradient, Pa/m"},
      {"fit.permeability", "fitted permeability, m²"},
      {"porosity.total", "porosity"},
      {"openings.*.pressure", "pressure, Pa"},
      {"openings.*.flow", "flow, m³/s"},
      {"wall_shear_stress.mean", "mean wall shear stress, Pa"},
      {"peak_speed", "peak speed, m/s"},
      {"tracer.*residence_time.mean", "mean residence time, s"},
      {"tracer.*dispersion.coefficient", "dispersion coefficient, m²/s"},
  };
  return patterns;
}

double plain_number(std::string_view text) {
  double number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc{} && end == text.end() && std::isfinite(number) ? number : std::nan("");
}

template <class Cell>
SweepColumn column_of(std::string heading, const SweepOutcome& sweep, const Cell& cell) {
  SweepColumn column{std::move(heading)};
  for (const SweepRow& row : sweep.rows) column.cells.emplace_back(std::invoke(cell, row));
  return column;
}

void add_varied_key(SweepTable& table, const SweepOutcome& sweep, std::size_t key) {
  VariedColumns& varied = table.varied.emplace_back(VariedColumns{table.columns.size(), {}});
  table.columns.push_back(column_of(sweep.keys[key], sweep, [&](const SweepRow& row) { return row.values[key]; }));
  const std::optional<NumberColumn> numbers = as_numbers(table.columns.back().cells);
  if (!numbers) return;
  if (!numbers->unit.empty()) {
    SweepColumn& column =
        table.columns.emplace_back(SweepColumn{fmt::format("{} [{}]", sweep.keys[key], numbers->unit)});
    for (const double number : numbers->numbers)
      column.cells.push_back(std::isnan(number) ? "" : fmt::format("{}", number));
  }
  varied.as_numbers = table.columns.size() - 1;
}

std::vector<SweepColumn> result_columns(const SweepOutcome& sweep) {
  std::vector<SweepColumn> columns;
  std::map<std::string, std::size_t> places;
  for (std::size_t row = 0; row < sweep.rows.size(); ++row) {
    for (auto& [key, text] : result_values(sweep.rows[row].result_json)) {
      const auto [place, is_new] = places.try_emplace(key, columns.size());
      if (is_new) {
        const bool is_varied = std::ranges::count(sweep.keys, key) > 0;
        columns.push_back({is_varied ? "result." + key : key, key, std::vector<std::string>(sweep.rows.size())});
      }
      columns[place->second].cells[row] = std::move(text);
    }
  }
  return columns;
}

// Moves the results that match into the table, and returns whether there were any.
bool add_headline(SweepTable& table, std::vector<SweepColumn>& results, const Pattern& pattern) {
  ResultGroup headline{pattern.second, {}};
  const auto matches = [&](const SweepColumn& column) {
    const auto is_named = [&](const std::string& name) { return fnmatch(pattern.first.c_str(), name.c_str(), 0) == 0; };
    return !column.result_key.empty() && (is_named(column.result_key) || is_named(column.heading));
  };
  for (const SweepColumn& column : results) {
    if (matches(column)) table.columns.push_back(column);
  }
  std::erase_if(results, matches);
  for (std::size_t i = 0; i < table.columns.size(); ++i) {
    if (matches(table.columns[i])) headline.columns.push_back(i);
  }
  if (!headline.columns.empty()) table.headlines.push_back(headline);
  return !headline.columns.empty();
}

const char* status_of(const SweepRow& row) {
  if (row.status) return status_name(*row.status);
  return row.failure ? "failed" : "interrupted";
}

void write_cell(std::ostream& out, std::string text) {
  // A row stays on one line.
  std::ranges::replace_if(text, [](unsigned char letter) { return letter < ' '; }, ' ');
  const std::size_t first = text.find_first_not_of(' ');
  if (first != std::string::npos && text.find_first_of("=+-@") == first && std::isnan(plain_number(text))) {
    text.insert(0, 1, '\'');
  }
  if (text.find_first_of(",;\"") == std::string::npos) {
    out << text;
  } else {
    out << std::quoted(text, '"', '"');
  }
}

}  // namespace

double SweepColumn::number(std::size_t row) const { return plain_number(cells[row]); }

std::vector<std::size_t> SweepTable::main_columns(std::size_t most_results) const {
  std::vector<std::size_t> chosen(varied.size());
  std::ranges::transform(varied, chosen.begin(), &VariedColumns::as_typed);
  chosen.push_back(status);
  for (const ResultGroup& headline : headlines)
    chosen.insert(chosen.end(), headline.columns.begin(), headline.columns.end());
  chosen.resize(std::min(chosen.size(), varied.size() + 1 + most_results));
  return chosen;
}

SweepTable sweep_table(const SweepOutcome& sweep, std::span<const std::string> patterns) {
  SweepTable table;
  table.columns.push_back(column_of("folder", sweep, &SweepRow::folder));
  for (std::size_t key = 0; key < sweep.keys.size(); ++key) add_varied_key(table, sweep, key);
  table.status = table.columns.size();
  table.columns.push_back(column_of("status", sweep, status_of));

  std::vector<SweepColumn> results = result_columns(sweep);
  for (const std::string& pattern : patterns) {
    if (!add_headline(table, results, {pattern, pattern})) table.unmatched.push_back(pattern);
  }
  if (table.headlines.empty()) {
    for (const Pattern& pattern : main_results()) add_headline(table, results, pattern);
  }
  std::ranges::move(results, std::back_inserter(table.columns));
  table.columns.push_back(column_of("message", sweep, &SweepRow::message));
  return table;
}

std::string table_csv(const SweepTable& table) {
  std::ostringstream out;
  for (std::size_t line = 0; line <= table.rows(); ++line) {
    for (const SweepColumn& column : table.columns) {
      write_cell(out, line == 0 ? column.heading : column.cells[line - 1]);
      out << (&column == &table.columns.back() ? '\n' : ',');
    }
  }
  return out.str();
}

}  // namespace pumice
