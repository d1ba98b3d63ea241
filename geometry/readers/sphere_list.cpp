// Finds the centres and the sizes among a table's columns.
#include "geometry/readers/sphere_list.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <regex>

#include "geometry/readers/header_text.hpp"
#include "geometry/readers/table.hpp"
#include "platform/errors.hpp"

namespace pumice {
namespace {

struct Column {
  std::size_t index;
  std::string name;  // in lower case, with only its letters and digits
  double unit_m;
};

[[noreturn]] void refuse(const Table& table, std::string_view cause_and_cure) {
  throw InputError(fmt::format("{}: {}", table.file, cause_and_cure));
}

bool counts_the_rows(const Table& table) {
  for (std::size_t row = 1; row < table.rows(); ++row) {
    if (table.at(row, 0) != table.at(row - 1, 0) + 1) return false;
  }
  return table.rows() > 1;
}

std::vector<std::string> column_names(const Table& table, const SphereFile& file) {
  if (!file.columns.empty()) {
    if (file.columns.size() == table.columns()) return file.columns;
    refuse(table, fmt::format("its rows have {} numbers, but `columns` names {}. Name each, as `skip` if it is unused.",
                              table.columns(), file.columns.size()));
  }
  if (!std::ranges::all_of(table.names, &std::string::empty)) return table.names;
  if (table.columns() == 3) return {"x", "y", "z"};
  if (table.columns() == 4 && file.radius_m && counts_the_rows(table)) return {"index", "x", "y", "z"};
  refuse(table, fmt::format("no header names its {} columns. Add `columns`, such as `columns: [x, y, z, radius]`, "
                            "`[x, y, z, diameter]` or `[index, x, y, z]`.",
                            table.columns()));
}

// A name may end in its unit: "x [mm]", "Radius (um)", "d_mm".
Column column_of(std::size_t index, const std::string& heading, double default_unit_m) {
  constexpr auto kUnits = std::to_array<std::pair<std::string_view, double>>(
      {{"m", 1}, {"cm", 1e-2}, {"mm", 1e-3}, {"um", 1e-6}, {"\u00b5m", 1e-6}, {"\u03bcm", 1e-6}, {"nm", 1e-9}});
  Column column{index, lower_case(heading), default_unit_m};
  std::string& name = column.name;
  name.erase(name.find_last_not_of("]) ") + 1);
  if (const std::size_t mark = name.find_last_of("[(_/ "); mark != std::string::npos) {
    const auto* unit = std::ranges::find(kUnits, name.substr(mark + 1), [](const auto& named) { return named.first; });
    if (unit != kUnits.end()) column = {index, name.substr(0, mark), unit->second};
  }
  std::erase_if(name, [](unsigned char letter) { return std::isalnum(letter) == 0; });
  return column;
}

// The column that matches the earliest of the patterns that any does.
const Column* find_column(const Table& table, const std::vector<Column>& columns,
                          const std::vector<std::string>& patterns) {
  for (const std::string& pattern : patterns) {
    const std::regex expression(pattern);
    const auto matches = [&](const Column& column) { return std::regex_match(column.name, expression); };
    const auto found = std::ranges::find_if(columns, matches);
    if (found == columns.end()) continue;
    if (std::ranges::count_if(columns, matches) == 1) return &*found;
    refuse(table, fmt::format("more than one column could be `{}`. Name the columns with `columns`.", found->name));
  }
  return nullptr;
}

std::vector<std::string> coordinate_patterns(Axis axis) {
  const char* const place = "(p|c|pos|position|cent(re|er|roid)|coord(inate)?s?|points?)";
  const char* const name = axis_name(axis);
  return {name, fmt::format("(particle)?({0}({1}|{2})|{1}{0})", place, name, static_cast<int>(axis)),
          fmt::format("{}u", name), fmt::format("{}su?", name)};
}

// The numbers on the lines below the last item of this name in a LAMMPS dump, if it has one.
std::optional<std::vector<double>> dump_item(const Table& table, std::string_view name) {
  const std::size_t item = table.preamble.rfind(name);
  if (item == std::string::npos) return std::nullopt;
  return numbers_in(text_after(std::string_view(table.preamble).substr(item), "\n", "I").value_or(""), " \t\n");
}

std::optional<std::array<Vector3, 2>> dump_box(const Table& table, double unit_m) {
  const std::optional item = dump_item(table, "ITEM: BOX BOUNDS");
  if (!item) return std::nullopt;
  const std::vector<double>& bounds = *item;
  if (bounds.size() != 6) refuse(table, "its BOX BOUNDS are not those of an upright box. Dump a box with no tilt.");
  return {{unit_m * Vector3{{bounds[0], bounds[2], bounds[4]}}, unit_m * Vector3{{bounds[1], bounds[3], bounds[5]}}}};
}

void check_dump_count(const Table& table) {
  const std::vector<double> count = dump_item(table, "ITEM: NUMBER OF ATOMS").value_or(std::vector<double>{});
  if (count.size() != 1 || count[0] == static_cast<double>(table.rows())) return;
  refuse(table, fmt::format("its last frame announces {} particles, but has {}. Check that the file is whole.",
                            count[0], table.rows()));
}

}  // namespace

SphereList read_spheres(const SphereFile& file) {
  const Table table = read_table(file.path, "ITEM: ATOMS");
  check_dump_count(table);
  const std::vector<std::string> names = column_names(table, file);
  std::vector<Column> columns;
  columns.reserve(names.size());
  for (const std::string& name : names) columns.push_back(column_of(columns.size(), name, file.unit_m));

  SphereList list{std::vector<Sphere>(table.rows()), dump_box(table, file.unit_m)};
  for (const Axis axis : kAxes) {
    const Column* column = find_column(table, columns, coordinate_patterns(axis));
    if (column == nullptr) {
      refuse(table, fmt::format("none of its columns ({}) is `{}`. Name them with `columns`, such as "
                                "`columns: [index, x, y, z, radius]`.",
                                fmt::join(names, ", "), axis_name(axis)));
    }
    if (std::abs(column->unit_m / file.unit_m - 1) > 1e-9) {
      refuse(table, fmt::format("its column `{}` is not in the `unit`. Make the two agree.", names[column->index]));
    }
    const bool is_scaled = list.box && column->name.size() <= 3 && column->name[1] == 's';
    list.is_unwrapped |= column->name.ends_with('u');
    const double start_m = is_scaled ? (*list.box)[0][axis] : 0;
    const double scale_m = is_scaled ? (*list.box)[1][axis] - start_m : file.unit_m;
    for (std::size_t row = 0; row < table.rows(); ++row) {
      list.spheres[row].centre[axis] = start_m + scale_m * table.at(row, column->index);
    }
  }

  const Column* radius = find_column(table, columns, {"(particle)?(radius|radii|rad)", "r"});
  const Column* size = radius != nullptr ? radius : find_column(table, columns, {"(particle)?dia(m|meter)?", "dp?"});
  if (size == nullptr && !file.radius_m) {
    refuse(table, "no column gives a `radius` or a `diameter`. Name one with `columns`, or give a common `radius`.");
  }
  if (size != nullptr && file.radius_m) {
    refuse(table, fmt::format("its column `{}` gives the sizes, and so does `radius`. Remove `radius`, or call that "
                              "column `skip` in `columns`.",
                              names[size->index]));
  }
  for (std::size_t row = 0; row < table.rows(); ++row) {
    double& radius_m = list.spheres[row].radius;
    radius_m = file.radius_m ? *file.radius_m : table.at(row, size->index) * size->unit_m / (radius != nullptr ? 1 : 2);
    if (radius_m > 0) continue;
    throw InputError(
        fmt::format("{}: the sphere's size is not above 0. Correct it, or start the line with # to leave "
                    "it out.",
                    table.origin(row)));
  }
  return list;
}

}  // namespace pumice
