// A sweep for a person to read: on the terminal, and as a page.
#include "solver/sweep/summary.hpp"

#include <fmt/format.h>

#include <cmath>
#include <map>

#include "solver/output/report/report.hpp"

namespace pumice {
namespace {

Entry shown(const SweepColumn& column, std::size_t row) {
  const std::string& text = column.cells[row];
  if (text.empty()) return std::nullopt;
  const bool is_real = !column.result_key.empty() && text.find_first_of(".e") != std::string::npos;
  return is_real && !std::isnan(column.number(row)) ? rounded(column.number(row), 4) : text;
}

// For example "26 converged, 1 failed; 9 skipped, as done before".
std::string tally(const SweepOutcome& sweep, const SweepTable& table) {
  std::map<std::string, std::size_t> counts;
  for (const std::string& status : table.columns[table.status].cells) ++counts[status];
  std::string text;
  for (const auto& [status, count] : counts) text += fmt::format("{}{} {}", text.empty() ? "" : ", ", count, status);
  std::ranges::replace(text, '_', ' ');
  const auto reused = std::ranges::count(sweep.rows, true, &SweepRow::is_reused);
  return fmt::format("{}{}", text, reused > 0 ? fmt::format("; {} skipped, as done before", reused) : "");
}

std::vector<std::string> notes_of(const SweepOutcome& sweep, const SweepTable& table, std::size_t most_failures) {
  std::vector<std::string> notes;
  for (std::size_t row = 0; row < sweep.rows.size() && notes.size() < most_failures; ++row) {
    const SweepRow& run = sweep.rows[row];
    if (run.failure) notes.push_back(fmt::format("Row {} ({}): {}", row + 1, fmt::join(run.values, "; "), run.message));
  }
  for (const std::string& pattern : table.unmatched) {
    notes.push_back(fmt::format("`{}` is not plotted, since no column of results has that name.", pattern));
  }
  return notes;
}

Sheet rows_sheet(const SweepOutcome& sweep, const SweepTable& table, std::size_t most_rows, std::size_t most_results) {
  const std::vector<std::size_t> columns = table.main_columns(most_results);
  Sheet sheet;
  sheet.table({"Row", entries_of(columns, [&](std::size_t i) { return table.columns[i].heading; })},
              Sheet::Layout::numbers);
  for (std::size_t row = 0; row < std::min(table.rows(), most_rows); ++row) {
    const std::string& folder = sweep.rows[row].folder;
    sheet.row({std::to_string(row + 1),
               entries_of(columns, [&](std::size_t i) { return shown(table.columns[i], row); }),
               folder.empty() ? "" : folder + '/' + kReportName});
  }
  if (table.rows() > most_rows)
    sheet.remark(fmt::format("{} has {} more rows.", kSweepTableName, table.rows() - most_rows));
  return sheet;
}

Sheet timing_sheet(const SweepFacts& facts) {
  return Sheet().line("Back end", describe(facts.device)).line("Time", fmt::format("{:.2f} s", facts.seconds));
}

}  // namespace

std::string sweep_summary(const SweepOutcome& sweep, const SweepTable& table, const SweepFacts& facts) {
  constexpr std::size_t kMostRows = 50;
  constexpr std::size_t kMostResults = 4;
  constexpr std::size_t kMostFailures = 10;
  return rows_sheet(sweep, table, kMostRows, kMostResults)
      .notes(notes_of(sweep, table, kMostFailures))
      .line("Runs", tally(sweep, table))
      .add(timing_sheet(facts))
      .line("Results", (sweep.folder / kSweepTableName).string())
      .text();
}

std::string sweep_report(const SweepOutcome& sweep, const SweepTable& table, const SweepFacts& facts,
                         const std::vector<Plot>& plots) {
  constexpr std::size_t kMostResults = 12;
  const auto is_good = [](const SweepRow& row) {
    return row.status == Status::converged || row.status == Status::finished;
  };
  return report_html(
      {.study = "Sweep",
       .title = facts.case_name,
       .status = tally(sweep, table),
       .verdict = std::ranges::all_of(sweep.rows, is_good)   ? Verdict::good
                  : std::ranges::any_of(sweep.rows, is_good) ? Verdict::doubtful
                                                             : Verdict::failed,
       .definition =
           "Results are in SI unless their name has a unit. A row's number leads to the run's own report, with its "
           "errors and definitions. The plots leave out runs that did not converge.",
       .sections = {{.title = "Results", .plots = plots},
                    {"Runs", rows_sheet(sweep, table, kMaxSweepRuns, kMostResults)
                                 .notes(notes_of(sweep, table, kMaxSweepRuns))}},
       .timing = timing_sheet(facts),
       .files = {kSweepTableName, kSweepPlotName},
       .settings = facts.settings});
}

}  // namespace pumice
