// A sweep's main results against what was varied.
#include "solver/sweep/plots.hpp"

#include <cmath>
#include <numeric>
#include <set>

namespace pumice {
namespace {

constexpr std::size_t kMostLines = 8;

// Runs that differ only along the x axis.
struct Line {
  std::string name;
  std::vector<std::size_t> rows;
};

struct Abscissa {
  std::string label;
  std::vector<double> values;
  std::vector<Line> lines;
  bool is_joined = false;
};

std::size_t distinct(const SweepColumn& column) { return std::set(column.cells.begin(), column.cells.end()).size(); }

// Whether a key is paired with another, so that each value of the other goes with one of its own.
bool follows(const SweepColumn& one, const SweepColumn& other) {
  std::set<std::pair<std::string, std::string>> pairs;
  for (std::size_t row = 0; row < one.cells.size(); ++row) pairs.emplace(one.cells[row], other.cells[row]);
  return pairs.size() == distinct(other);
}

bool spans_decades(const std::vector<PlotSeries>& all, std::vector<double> PlotSeries::* axis) {
  double least = HUGE_VAL;
  double most = 0;
  for (const PlotSeries& series : all) {
    for (const double value : series.*axis) {
      least = std::fmin(least, value);
      most = std::fmax(most, value);
    }
  }
  return least > 0 && most >= 50 * least;
}

std::vector<double> numbers_of(const SweepColumn& column) {
  std::vector<double> numbers(column.cells.size());
  for (std::size_t row = 0; row < numbers.size(); ++row) numbers[row] = column.number(row);
  return numbers;
}

std::vector<Line> lines_along(const SweepTable& table, const SweepColumn& x, std::span<const std::size_t> rows) {
  std::vector<const SweepColumn*> others;
  for (const VariedColumns& varied : table.varied) {
    if (!follows(table.columns[varied.as_typed], x)) others.push_back(&table.columns[varied.as_typed]);
  }
  std::vector<Line> lines;
  for (const std::size_t row : rows) {
    if (std::isnan(x.number(row))) continue;
    std::string name;
    for (const SweepColumn* other : others) {
      const std::string last_word = other->heading.substr(other->heading.rfind('.') + 1);
      name += (name.empty() ? "" : ", ") + last_word + ": " + other->cells[row];
    }
    auto line = std::ranges::find(lines, name, &Line::name);
    if (line == lines.end()) line = lines.insert(line, {name, {}});
    line->rows.push_back(row);
    if (lines.size() > kMostLines) return {};
  }
  for (Line& line : lines) std::ranges::sort(line.rows, {}, [&](std::size_t row) { return x.number(row); });
  return lines;
}

// The varied quantity with the most values. Where there is none, or it would take too many lines, the porosity if that
// varies, and else the number of the row.
Abscissa abscissa_of(const SweepTable& table) {
  std::vector<std::size_t> rows;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    const std::string& status = table.columns[table.status].cells[row];
    if (status == status_name(Status::converged) || status == status_name(Status::finished)) rows.push_back(row);
  }
  const SweepColumn* x = nullptr;
  for (const VariedColumns& varied : table.varied) {
    if (!varied.as_numbers) continue;
    const SweepColumn& column = table.columns[*varied.as_numbers];
    if (distinct(column) > (x != nullptr ? distinct(*x) : 1)) x = &column;
  }
  if (x != nullptr) {
    if (auto lines = lines_along(table, *x, rows); !lines.empty()) return {x->heading, numbers_of(*x), lines, true};
  }
  const auto porosity = std::ranges::find(table.columns, "porosity.total", &SweepColumn::result_key);
  if (porosity != table.columns.end() && distinct(*porosity) > 2) {
    return {porosity->heading, numbers_of(*porosity), {{"", rows}}};
  }
  std::vector<double> numbers(table.rows());
  std::iota(numbers.begin(), numbers.end(), 1);
  return {"row", numbers, {{"", rows}}};
}

Plot plot_of(const std::string& label, std::span<const std::size_t> columns, const SweepTable& table,
             const Abscissa& x) {
  Plot plot{.x = {x.label}, .y = {label}};
  for (const std::size_t index : columns) {
    const SweepColumn& column = table.columns[index];
    if (x.lines.size() > 1) plot.title = column.heading;
    for (const Line& line : x.lines) {
      PlotSeries& series = plot.series.emplace_back();
      series.name = x.lines.size() > 1 ? line.name : column.heading;
      series.style = x.is_joined ? PlotStyle::line_and_markers : PlotStyle::markers;
      for (const std::size_t row : line.rows) {
        series.x.push_back(x.values[row]);
        series.y.push_back(column.number(row));
      }
    }
  }
  plot.x.logarithmic = x.is_joined && spans_decades(plot.series, &PlotSeries::x);
  return plot;
}

}  // namespace

std::vector<Plot> sweep_plots(const SweepTable& table) {
  const Abscissa x = abscissa_of(table);
  std::vector<Plot> plots;
  for (const ResultGroup& headline : table.headlines) {
    const std::span columns = std::span(headline.columns).first(std::min(headline.columns.size(), kMostLines));
    const SweepColumn& first = table.columns[columns.front()];
    const bool is_constant = columns.size() == 1 && distinct(first) == 1;
    if (!plots.empty() && (first.heading == x.label || is_constant)) continue;
    const std::size_t together = x.lines.size() > 1 ? 1 : columns.size();
    const bool is_logarithmic = spans_decades(plot_of("", columns, table, x).series, &PlotSeries::y);
    for (std::size_t i = 0; i < columns.size(); i += together) {
      plots.push_back(plot_of(headline.label, columns.subspan(i, together), table, x));
      plots.back().y.logarithmic = is_logarithmic;
    }
  }
  if (plots.empty()) plots.push_back({"No run has a result"});
  return plots;
}

}  // namespace pumice
