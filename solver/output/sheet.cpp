// The lines, tables and numbers of the sheets that a person reads.
#include "solver/output/sheet.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "platform/host_memory.hpp"

namespace pumice {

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

std::string closing_lines(const RunFacts& run, Status status, std::size_t peak_device_bytes) {
  const auto [read, setup, solve, write, total] = run.seconds;
  std::string memory = format_bytes(run.peak_host_bytes) + " on the host";
  if (run.device.is_gpu && peak_device_bytes > 0) memory += ", " + format_bytes(peak_device_bytes) + " on the device";
  std::string lines = labelled("Status", status == Status::not_converged ? "NOT CONVERGED" : status_name(status));
  lines += labelled("Back end", describe(run.device));
  lines += labelled("Time", fmt::format("{:.2f} s: read {:.2f}, set-up {:.2f}, solve {:.2f}, write {:.2f}", total, read,
                                        setup, solve, write));
  lines += labelled("Peak memory", memory) + labelled("Results", run.folder.string());
  return lines + (run.earlier_folder ? labelled("Earlier results", run.earlier_folder->string()) : "");
}

}  // namespace pumice
