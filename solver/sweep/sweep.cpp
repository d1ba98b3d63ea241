// Runs a case for many values of its keys, and keeps the sweep's own files.
#include "solver/sweep/sweep.hpp"

#include <set>
#include <sstream>

#include "platform/stopwatch.hpp"
#include "solver/output/folder.hpp"
#include "solver/output/report/report.hpp"
#include "solver/sweep/plots.hpp"
#include "solver/sweep/run_store.hpp"
#include "solver/sweep/runner.hpp"
#include "solver/sweep/summary.hpp"

namespace pumice {
namespace {

// Whether the folder has a table, and the new one lists every run of it. The earlier one is then of no more use.
bool covers_earlier_table(const SweepOutcome& sweep) {
  std::set<std::string> folders{"", "folder"};
  for (const SweepRow& row : sweep.rows) folders.insert(row.folder);
  std::istringstream lines(file_text(sweep.folder / kSweepTableName));
  if (lines.view().empty()) return false;
  for (std::string line; std::getline(lines, line);) {
    if (!folders.contains(line.substr(0, line.find(',')))) return false;
  }
  return true;
}

}  // namespace

SweepOutcome run_sweep(const SweepOptions& options, const PendingBackend& backend, const RunObserver& observer) {
  const Stopwatch clock;
  const SweepPlan plan(options);
  SweepOutcome sweep{options.output.folder, plan.keys(), {}};
  if (sweep.folder.empty()) sweep.folder = std::filesystem::path(options.case_file).replace_extension(".out");
  for (std::size_t row = 0; row < plan.rows(); ++row) sweep.rows.push_back({plan.values_of(row)});
  OutputFolder folder(sweep.folder, {kSweepTableName, kSweepPlotName, kReportName});
  if (const auto notice = folder.notice()) observer.on_notice(*notice);

  const auto conclude = [&] {
    const SweepTable table = sweep_table(sweep, plan.plots());
    const std::vector<Plot> plots = sweep_plots(table);
    const SweepFacts facts{options.case_file.filename(), device_of(*backend.get()), clock.seconds(),
                           plan.shared_yaml()};
    folder.write(kSweepTableName, table_csv(table));
    folder.write(kSweepPlotName, plots_svg(plots));
    folder.write(kReportName, sweep_report(sweep, table, facts, plots));
    folder.commit(covers_earlier_table(sweep));
    sweep.summary = sweep_summary(sweep, table, facts);
  };
  try {
    run_rows(plan, options, backend, observer, sweep);
  } catch (...) {
    if (std::ranges::any_of(sweep.rows, [](const SweepRow& row) { return row.status && !row.is_reused; })) conclude();
    throw;
  }
  conclude();
  return sweep;
}

}  // namespace pumice
