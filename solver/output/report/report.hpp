// A page that tells a run or a sweep: one file of HTML, with no script, that needs no network.
#pragma once

#include "solver/output/plot.hpp"
#include "solver/output/report/picture.hpp"
#include "solver/output/sheet.hpp"

namespace pumice {

inline constexpr const char* kReportName = "report.html";

struct Headline {
  std::string label;
  std::string value;
  std::string unit{};
  std::vector<std::string> details{};  // such as its errors, a line each
};

// One with nothing but a title is left out.
struct ReportSection {
  std::string title;
  Sheet sheet{};
  std::vector<Picture> pictures{};
  std::vector<Plot> plots{};
};

enum class Verdict : std::uint8_t { good, doubtful, failed };

// All text is shown as it is given, and whatever is empty is left out.
struct Report {
  std::string study;  // "Permeability"
  std::string title;  // what was studied
  std::string status{};
  Verdict verdict = Verdict::good;
  std::string failure{};
  std::vector<Headline> headlines{};
  std::string definition{};  // of the headlines and their errors
  std::vector<std::string> notes{};
  std::vector<ReportSection> sections{};
  Sheet timing{};
  std::vector<std::string> files{};  // to link to, as paths from the report's folder
  std::string settings{};
};

// With the status and the timing filled in.
Report report_of_run(std::string study, std::string title, const RunFacts& run, Status status,
                     std::size_t peak_device_bytes);

std::string report_html(const Report& report);

}  // namespace pumice
