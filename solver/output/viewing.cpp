// The files by which a person looks at a run: its report, and a script for ParaView.
#include "solver/output/viewing.hpp"

#include <algorithm>

#include "platform/team.hpp"
#include "solver/output/embedded.hpp"

namespace pumice {

std::string write_views(const OutputFolder& folder, Report report, std::string settings) {
  team::wait_for_all();
  if (!team::leads()) return {};
  bool has_fields = false;
  for (const std::filesystem::directory_entry& entry : std::filesystem::directory_iterator(folder.staged(""))) {
    if (!entry.is_regular_file()) continue;
    report.files.push_back(entry.path().filename());
    const std::string ending = entry.path().extension();
    has_fields |= ending.starts_with(".vt") || ending.starts_with(".pv");
  }
  if (has_fields) folder.write(report.files.emplace_back(kParaViewScriptName), kParaViewScript);
  std::ranges::sort(report.files);
  report.settings = std::move(settings);
  std::string html = report_html(report);
  folder.write(kReportName, html);
  return html;
}

}  // namespace pumice
