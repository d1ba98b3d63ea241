// The benchmark's tables as text and as JSON.
#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "solver/bench/bench.hpp"
#include "solver/output/sheet.hpp"

namespace pumice::bench {

std::string as_text(const Table& table) {
  std::vector<std::string> columns;
  std::size_t name_width = 0;
  for (const Row& row : table.rows) {
    name_width = std::max(name_width, row.name.size());
    for (const Figure& figure : row.figures) {
      if (std::ranges::count(columns, figure.key) == 0) columns.push_back(figure.key);
    }
  }
  const auto line = [&](std::string_view name, const auto& cell_of) {
    std::string text = fmt::format("  {:{}}", name, name_width);
    for (const std::string& column : columns)
      text += fmt::format("  {:>{}}", cell_of(column), std::max<std::size_t>(column.size(), 6));
    return text.erase(text.find_last_not_of(' ') + 1) + '\n';
  };
  std::string text = fmt::format("{}: {}\n", table.section, table.subject) + line("", std::identity());
  for (const Row& row : table.rows) {
    text += line(row.name, [&](const std::string& column) {
      const auto figure = std::ranges::find(row.figures, column, &Figure::key);
      if (figure == row.figures.end()) return std::string();
      return figure->value >= 100 ? fmt::format("{:.0f}", figure->value) : rounded(figure->value, 3);
    });
  }
  return text;
}

std::string as_json(const DeviceInfo& device, const std::vector<Table>& tables) {
  nlohmann::ordered_json json{
      {"backend", backend_name(device.backend)}, {"device", device.name}, {"detail", device.detail}};
  for (const Table& table : tables) {
    json[table.section]["subject"] = table.subject;
    for (const Row& row : table.rows) {
      for (const Figure& figure : row.figures) json[table.section]["rows"][row.name][figure.key] = figure.value;
    }
  }
  return json.dump(2, ' ', false, nlohmann::ordered_json::error_handler_t::replace) + '\n';
}

}  // namespace pumice::bench
