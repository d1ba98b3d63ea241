// The lines, tables and numbers of the sheets that a person reads.
#include "solver/output/sheet.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <ostream>

#include "platform/host_memory.hpp"

namespace pumice {
namespace {

std::string aligned_text(const Sheet::Table& table) {
  std::string text;
  for (const auto& [label, entries, link] : table.rows) text += entries.empty() ? label + '\n' : row(label, entries);
  return text;
}

std::string fitted_text(const Sheet::Table& table) {
  std::vector<std::string> lines(table.rows.size());
  for (std::size_t column = 0; column <= table.rows.front().entries.size(); ++column) {
    const auto text_in = [&](const Sheet::Row& of) {
      return column == 0 ? of.label : column > of.entries.size() ? "" : of.entries[column - 1].value_or("-");
    };
    std::size_t width = 0;
    for (const Sheet::Row& of : table.rows) width = std::max(width, text_in(of).size());
    for (std::size_t i = 0; i < lines.size(); ++i) {
      lines[i] += table.layout == Sheet::Layout::words ? fmt::format("{:<{}}  ", text_in(table.rows[i]), width)
                                                       : fmt::format("{:>{}}  ", text_in(table.rows[i]), width);
    }
  }
  for (std::string& line : lines) line.erase(line.find_last_not_of(' ') + 1);
  return fmt::format("{}\n", fmt::join(lines, "\n"));
}

}  // namespace

std::string rounded(double value, int digits) {
  if (value == 0) return "0";
  const double magnitude = std::floor(std::log10(std::abs(value)));
  if (!(magnitude >= -4 && magnitude < 7)) return fmt::format("{:.{}e}", value, digits - 1);
  return fmt::format("{:.{}f}", value, std::max(0, digits - 1 - static_cast<int>(magnitude)));
}

std::string percent(double share, int digits) { return rounded(100 * share, digits) + " %"; }

std::pair<double, const char*> length_unit(double length_m) {
  if (length_m >= 1) return {1, "m"};
  if (length_m >= 1e-3) return {1e-3, "mm"};
  return length_m >= 1e-6 ? std::pair(1e-6, "um") : std::pair(1e-9, "nm");
}

std::string describe(const DeviceInfo& device) {
  return fmt::format("{}, {}{}", backend_name(device.backend), device.name,
                     device.detail.empty() ? "" : " (" + device.detail + ")");
}

std::string describe_box(const Int3& size, double voxel_size_m) {
  const auto [voxel_unit_m, voxel_unit] = length_unit(voxel_size_m);
  const auto [box_unit_m, box_unit] = length_unit(voxel_size_m * std::ranges::max(size));
  std::array<double, 3> edges{};
  for (const Axis axis : kAxes) edges[axis] = size[axis] * voxel_size_m / box_unit_m;
  return fmt::format("{} voxels of {:g} {}, or {:.4g} {}", fmt::join(size, " x "), voxel_size_m / voxel_unit_m,
                     voxel_unit, fmt::join(edges, " x "), box_unit);
}

std::string labelled(std::string_view label, std::string_view text) { return fmt::format("{:18}{}\n", label, text); }

std::string row(std::string_view label, std::span<const Entry> entries) {
  if (std::ranges::none_of(entries, &Entry::has_value)) return "";
  std::string line = fmt::format("{:34}", label);
  for (const Entry& entry : entries) line += fmt::format(" {:>12}", entry.value_or("-"));
  return line + '\n';
}

std::string note_lines(const std::vector<std::string>& notes) {
  std::string lines;
  for (const std::string& note : notes) lines += "Note: " + note + '\n';
  return lines.empty() ? "" : '\n' + lines;
}

Sheet& Sheet::line(std::string label, std::string text) {
  parts.emplace_back(Line{std::move(label), std::move(text)});
  return *this;
}

Sheet& Sheet::table(Row headings, Layout layout) {
  parts.emplace_back(Table{{std::move(headings)}, layout});
  return *this;
}

Sheet& Sheet::row(Row added) {
  if (added.entries.empty() || std::ranges::any_of(added.entries, &Entry::has_value)) {
    std::get<Table>(parts.back()).rows.push_back(std::move(added));
  }
  return *this;
}

Sheet& Sheet::remark(std::string text) {
  parts.emplace_back(Remark{std::move(text)});
  return *this;
}

Sheet& Sheet::notes(Notes sentences) {
  if (!sentences.empty()) parts.emplace_back(std::move(sentences));
  return *this;
}

Sheet& Sheet::add(const Sheet& more) {
  parts.insert(parts.end(), more.parts.begin(), more.parts.end());
  return *this;
}

std::string Sheet::text() const {
  std::string text;
  bool needs_gap = false;  // before a line
  for (const auto& part : parts) {
    if (std::holds_alternative<Table>(part) || (needs_gap && std::holds_alternative<Line>(part))) text += '\n';
    if (const auto* one = std::get_if<Line>(&part)) text += labelled(one->label, one->text);
    if (const auto* rows = std::get_if<Table>(&part)) {
      text += rows->layout == Layout::aligned ? aligned_text(*rows) : fitted_text(*rows);
    }
    if (const auto* words = std::get_if<Remark>(&part)) text += words->text + '\n';
    if (const auto* sentences = std::get_if<Notes>(&part)) text += note_lines(*sentences);
    needs_gap = std::holds_alternative<Table>(part) || std::holds_alternative<Notes>(part);
  }
  return text;
}

std::ostream& operator<<(std::ostream& out, const Sheet& sheet) { return out << sheet.text(); }

const char* status_text(Status status) {
  return status == Status::not_converged ? "NOT CONVERGED" : status_name(status);
}

Sheet machine_lines(const RunFacts& run, std::size_t peak_device_bytes) {
  const auto [read, setup, solve, write, total] = run.seconds;
  std::string memory = format_bytes(run.peak_host_bytes) + " on the host";
  if (run.device.is_gpu && peak_device_bytes > 0) memory += ", " + format_bytes(peak_device_bytes) + " on the device";
  return Sheet()
      .line("Back end",
            describe(run.device) + (run.processes > 1 ? fmt::format(", in each of {} processes", run.processes) : ""))
      .line("Time", fmt::format("{:.2f} s: read {:.2f}, set-up {:.2f}, solve {:.2f}, write {:.2f}", total, read, setup,
                                solve, write))
      .line("Peak memory", memory);
}

Sheet closing_lines(const RunFacts& run, Status status, std::size_t peak_device_bytes) {
  Sheet sheet;
  sheet.line("Status", status_text(status)).add(machine_lines(run, peak_device_bytes));
  sheet.line("Results", run.folder.string());
  if (run.earlier_folder) sheet.line("Earlier results", run.earlier_folder->string());
  return sheet;
}

}  // namespace pumice
