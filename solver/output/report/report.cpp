// A report, as HTML.
#include "solver/output/report/report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "platform/threads.hpp"
#include "solver/output/embedded.hpp"
#include "solver/output/vtk/xml_file.hpp"

namespace pumice {
namespace {

using vtk::xml_escaped;

// Nothing, if there is nothing inside.
std::string around(std::string_view tag, std::string_view style, std::string_view html) {
  if (html.empty()) return "";
  return style.empty() ? fmt::format("<{0}>{1}</{0}>\n", tag, html)
                       : fmt::format("<{0} class=\"{1}\">{2}</{0}>\n", tag, style, html);
}

std::string element(std::string_view tag, std::string_view style, std::string_view text) {
  return around(tag, style, xml_escaped(text));
}

template <class Items, class Html>
std::string each(const Items& items, const Html& html_of) {
  std::string html;
  for (const auto& item : items) html += html_of(item);
  return html;
}

// Whatever the path holds, it is taken for a file beside the report.
std::string link_html(std::string_view text, std::string_view path) {
  const std::string address = each(path, [](unsigned char letter) {
    const bool is_plain = std::isalnum(letter) != 0 || std::string_view("/._-").find(letter) != std::string_view::npos;
    return is_plain && letter < 128 ? std::string(1, letter) : fmt::format("%{:02X}", letter);
  });
  return fmt::format(R"(<a href="./{}">{}</a>)", address, xml_escaped(text));
}

std::string part_html(const Sheet::Line& line) {
  return around("dl", "", element("dt", "", line.label) + element("dd", "", line.text));
}

std::string part_html(const Sheet::Table& table) {
  std::size_t columns = 0;
  for (const Sheet::Row& row : table.rows) columns = std::max(columns, row.entries.size());
  const auto row_html = [&](const Sheet::Row& row) {
    const bool is_heading = &row == table.rows.data() || row.entries.empty();
    const std::size_t indent = std::min(row.label.find_first_not_of(' '), row.label.size());
    const std::string label = row.label.substr(indent);
    std::string cells =
        fmt::format(R"(<th class="indent{}" colspan="{}">{}</th>)", indent, row.entries.empty() ? columns + 1 : 1,
                    row.link.empty() ? xml_escaped(label) : link_html(label, row.link));
    for (std::size_t i = 0; i < columns && !row.entries.empty(); ++i) {
      cells += fmt::format("<{0}>{1}</{0}>", is_heading ? "th" : "td",
                           i < row.entries.size() ? xml_escaped(row.entries[i].value_or("–")) : "");
    }
    return around("tr", is_heading ? "heading" : "", cells);
  };
  return around("div", "table",
                around("table", std::array{"aligned", "numbers", "words"}.at(static_cast<std::size_t>(table.layout)),
                       each(table.rows, row_html)));
}

std::string part_html(const Sheet::Remark& remark) { return element("p", "remark", remark.text); }

std::string part_html(const Sheet::Notes& notes) {
  return each(notes, [](const std::string& note) { return element("p", "note", note); });
}

std::string sheet_html(const Sheet& sheet) {
  return each(sheet.parts,
              [](const auto& part) { return std::visit([](const auto& one) { return part_html(one); }, part); });
}

std::string css_colour(const Colour& colour) { return fmt::format("#{:02x}", fmt::join(colour, "")); }

std::string scale_html(const ColourScale& scale) {
  std::string stops;
  for (int eighth = 0; eighth <= 8; ++eighth) stops += ',' + css_colour(colour_at(scale.map, eighth / 8.0));
  // To about a thousandth of the range.
  const double step = scale.high > scale.low ? std::pow(10, std::floor(std::log10(scale.high - scale.low)) - 2) : 0;
  const auto end = [&](const char* sign, double value) {
    return element("span", "", fmt::format("{}{:.7g}", sign, step > 0 ? std::round(value / step) * step + 0.0 : value));
  };
  const std::string ends =
      end("", scale.low) + element("b", "", scale.label) + end(scale.is_exceeded ? "≥ " : "", scale.high);
  return fmt::format(R"x(<div class="bar" style="background:linear-gradient(90deg{})"></div>)x", stops) +
         around("div", "ends", ends);
}

double aspect_of(const Picture& picture) { return 1.0 * picture.columns / picture.rows; }

std::string picture_html(const Picture& picture) {
  const std::string key = each(picture.key, [](const auto& entry) {
    return fmt::format(R"(<span><i style="background:{}"></i>{}</span>)", css_colour(entry.first),
                       xml_escaped(entry.second));
  });
  return fmt::format(R"x(<figure style="--aspect:{:.3f}">{}<img class="{}" alt="{}" src="{}">{}{}{}</figure>)x"
                     "\n",
                     aspect_of(picture), element("h3", "", picture.title),
                     picture.palette.empty() ? "smooth" : "voxels", xml_escaped(picture.title), data_url(picture),
                     picture.scale ? scale_html(*picture.scale) : "", around("div", "key", key),
                     element("figcaption", "", picture.caption));
}

// In rows of three or two, unless that would leave them too low.
std::string pictures_html(const std::vector<Picture>& pictures) {
  constexpr double kWidestRow = 6;  // over its height
  std::vector<std::string> figures(pictures.size());
  parallel_for(pictures.size(), 1, [&](std::size_t i) { figures[i] = picture_html(pictures[i]); });
  const std::size_t most = pictures.size() % 3 == 0 ? 3 : 2;
  std::string html;
  for (std::size_t next = 0; next < pictures.size();) {
    std::string figure_row;
    double aspect = 0;
    for (std::size_t count = 0; count < most && next < pictures.size(); ++count) {
      aspect += aspect_of(pictures[next]);
      if (count > 0 && aspect > kWidestRow) break;
      figure_row += figures[next++];
    }
    html += around("div", "pictures", figure_row);
  }
  return html;
}

std::string titled(std::string_view title, std::string_view html) {
  return html.empty() ? "" : around("section", "", element("h2", "", title).append(html));
}

std::string section_html(const ReportSection& section) {
  return titled(section.title, sheet_html(section.sheet) + pictures_html(section.pictures) +
                                   around("div", "plots", each(section.plots, plot_svg)));
}

std::string headline_html(const Headline& headline) {
  return around("div", "headline",
                element("h3", "", headline.label) +
                    around("p", "value", element("b", "", headline.value) + xml_escaped(headline.unit)) +
                    each(headline.details, [](const std::string& detail) { return element("p", "", detail); }));
}

}  // namespace

Report report_of_run(std::string study, std::string title, const RunFacts& run, Status status,
                     std::size_t peak_device_bytes) {
  const bool is_good = status == Status::converged || status == Status::finished;
  return {.study = std::move(study),
          .title = std::move(title),
          .status = status_text(status),
          .verdict = is_good                      ? Verdict::good
                     : status == Status::unstable ? Verdict::failed
                                                  : Verdict::doubtful,
          .timing = machine_lines(run, peak_device_bytes)};
}

std::string report_html(const Report& report) {
  // The policy has the browser refuse any script or request, whatever the page may hold.
  std::string html = fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>{}: {}</title>
<style>
{}</style>
</head>
<body class="{}">
)",
                                 xml_escaped(report.study), xml_escaped(report.title), kReportStyle,
                                 std::array{"good", "doubtful", "failed"}.at(static_cast<std::size_t>(report.verdict)));
  html += around(
      "header", "",
      element("p", "study", report.study) + element("h1", "", report.title) + element("p", "status", report.status));
  html += element("p", "failure", report.failure) + around("div", "headlines", each(report.headlines, headline_html));
  html += element("p", "definition", report.definition) + part_html(report.notes);
  html += each(report.sections, section_html) + titled("Timing", sheet_html(report.timing));
  const auto file_html = [](const std::string& file) { return around("li", "", link_html(file, file)); };
  html += titled("Files", around("ul", "files", each(report.files, file_html)));
  html += titled("Settings", element("pre", "", report.settings));
  return html + "<footer>Pumice " PUMICE_VERSION "</footer>\n</body>\n</html>\n";
}

}  // namespace pumice
