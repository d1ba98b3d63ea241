// A representative-volume series, as tables, a plot and a part of the sheet.
#include "solver/output/permeability/sub_volumes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <ranges>

#include "solver/output/csv_file.hpp"

namespace pumice {
namespace {

// One of the properties, as it is written.
struct Column {
  std::size_t property;
  std::string name;
  std::string unit;  // as a heading's ending
  double scale;
};

std::vector<Column> columns_of(const SampleFacts& sample) {
  std::vector<Column> columns{{0, "porosity", "", 1}};
  for (const SampleFacts::Along& along : sample.axes) {
    columns.push_back({columns.size(), fmt::format("k{}", axis_name(along.axis)), "_mD", sample.millidarcy(1)});
  }
  return columns;
}

// The edge of a cube of the same volume.
double whole_edge(const SampleFacts& sample) { return std::cbrt(static_cast<double>(voxel_count(sample.size))); }

void write_by_size(const std::filesystem::path& path, const PermeabilityRecord& run) {
  const std::vector<Column> columns = columns_of(run.sample);
  std::vector<std::string> headings{"edge_voxels", "edge_m", "count", "overlap"};
  for (const Column& column : columns) {
    for (const char* part : {"_mean", "_sd", "_min", "_max"}) headings.push_back(column.name + part + column.unit);
  }
  CsvFile file(path, headings);
  const auto add_row = [&](double edge, std::size_t count, bool overlap, const std::vector<Spread>& spreads) {
    std::vector<double> values{edge, edge * run.sample.voxel_size_m, static_cast<double>(count), overlap ? 1.0 : 0.0};
    for (const Column& column : columns) {
      const auto [mean, deviation, least, most] = spreads[column.property];
      for (const double value : {mean, deviation, least, most}) values.push_back(value * column.scale);
    }
    file.add_row(values);
  };
  for (const SubVolumeSize& size : run.series.sizes) {
    add_row(size.blocks.edge, size.each.size(), size.blocks.overlap, size.spreads);
  }
  std::vector<Spread> whole;
  for (const double value : run.whole.properties) whole.push_back({value, NAN, value, value});
  add_row(whole_edge(run.sample), 1, false, whole);
  file.close();
}

void write_each(const std::filesystem::path& path, const PermeabilityRecord& run) {
  const std::vector<Column> columns = columns_of(run.sample);
  std::vector<std::string> headings{"edge_voxels", "x0", "y0", "z0", "converged"};
  for (const Column& column : columns) headings.push_back(column.name + column.unit);
  CsvFile file(path, headings);
  for (const SubVolumeSize& size : run.series.sizes) {
    for (std::size_t i = 0; i < size.each.size(); ++i) {
      std::vector<double> values{static_cast<double>(size.blocks.edge)};
      values.insert(values.end(), size.blocks.corners[i].begin(), size.blocks.corners[i].end());
      values.push_back(size.each[i].converged ? 1 : 0);
      for (const Column& column : columns) values.push_back(size.each[i].properties[column.property] * column.scale);
      file.add_row(values);
    }
  }
  file.close();
}

// The axes stand a little apart, so that their bars do not hide each other.
void plot_column(Plot& plot, const PermeabilityRecord& run, const Column& column, double stagger) {
  const int colour = static_cast<int>(plot.series.size() / 3);
  PlotSeries each{.style = PlotStyle::dots, .colour = colour};
  PlotSeries means{.name = column.name + ": mean, s.d.", .style = PlotStyle::line_and_markers, .colour = colour};
  for (const SubVolumeSize& size : run.series.sizes) {
    for (const SubVolume& cube : size.each) {
      each.x.push_back(size.blocks.edge * stagger);
      each.y.push_back(cube.properties[column.property] * column.scale);
    }
    means.x.push_back(size.blocks.edge * stagger);
    means.y.push_back(size.spreads[column.property].mean * column.scale);
    means.error.push_back(size.spreads[column.property].deviation * column.scale);
  }
  const double whole = run.whole.properties[column.property] * column.scale;
  means.x.push_back(whole_edge(run.sample) * stagger);
  means.y.push_back(whole);
  PlotSeries level{"", {means.x.front(), means.x.back()}, {whole, whole}, PlotStyle::dashed, {}, colour};
  plot.series.insert(plot.series.end(), {std::move(each), std::move(level), std::move(means)});
}

void add_verdict_rows(Sheet& table, const PermeabilityRecord& run, const std::vector<Column>& columns) {
  const SubVolumeSeries& series = run.series;
  const auto size_of = [&](const Column& column) {
    const std::optional<std::size_t> first = series.representative[column.property];
    return first ? &series.sizes[*first] : nullptr;
  };
  table.row(fmt::format("Scatter is under {:g} % from", 100 * series.scatter), columns, [&](const Column& column) {
    return size_of(column) ? fmt::format("{} voxels", size_of(column)->blocks.edge) : "not reached";
  });
  table.row("  their mean / the whole's", columns, [&](const Column& column) {
    const double whole = run.whole.properties[column.property];
    if (!size_of(column) || whole == 0) return Entry();
    return Entry(rounded(size_of(column)->spreads[column.property].mean / whole, 3));
  });
}

}  // namespace

std::vector<Plot> sub_volume_plots(const PermeabilityRecord& run) {
  if (run.series.sizes.empty()) return {};
  const auto [unit_m, unit] = length_unit(run.sample.voxel_size_m);
  const PlotAxis edge{fmt::format("Edge, in voxels of {:g} {}. Dots: each cube. Dashed: the whole sample.",
                                  run.sample.voxel_size_m / unit_m, unit),
                      true};
  Plot permeability{"Permeability of sub-volumes", edge, {"Permeability, mD"}};
  Plot porosity{"Porosity of sub-volumes", edge, {"Porosity"}};
  const std::vector<Column> columns = columns_of(run.sample);
  for (const Column& column : columns) {
    const double place = static_cast<double>(column.property) - static_cast<double>(columns.size()) / 2;
    plot_column(column.property == 0 ? porosity : permeability, run, column, column.property == 0 ? 1 : 1 + place / 40);
  }
  // A few small cubes that lie in one pore would flatten the rest.
  const double of_the_whole = std::ranges::max(run.whole.properties | std::views::drop(1));
  for (const SubVolumeSize& size : run.series.sizes) {
    for (const Spread& spread : size.spreads | std::views::drop(1)) {
      if (spread.most > 10 * of_the_whole) permeability.y = {"Permeability, mD, where it is above 0", true};
    }
  }
  return {permeability, porosity};
}

void write_sub_volumes(const OutputFolder& folder, const PermeabilityRecord& run) {
  const auto [by_size, each, picture] = kSubVolumeFiles;
  write_by_size(folder.staged(by_size), run);
  write_each(folder.staged(each), run);
  folder.write(picture, plots_svg(sub_volume_plots(run)));
}

Sheet sub_volume_table(const PermeabilityRecord& run) {
  if (run.series.sizes.empty()) return {};
  const std::vector<Column> columns = columns_of(run.sample);
  const auto text = [](const Column& column, double value) {
    return column.property == 0 ? percent(value, 4) : rounded(value * column.scale, 4);
  };
  const auto heading = [](const Column& column) { return column.property == 0 ? column.name : column.name + ", mD"; };
  Sheet table;
  table.table({"Sub-volumes", entries_of(columns, heading)});
  for (const SubVolumeSize& size : run.series.sizes) {
    table.row(fmt::format("{} voxels: mean of {}", size.blocks.edge, size.each.size()), columns,
              [&](const Column& column) { return text(column, size.spreads[column.property].mean); });
    const char* doubt = size.blocks.overlap ? " (they overlap)" : size.can_be_judged() ? "" : " (of too few)";
    table.row(fmt::format("  scatter{}", doubt), columns, [&](const Column& column) {
      const double scatter = size.spreads[column.property].scatter();
      return std::isfinite(scatter) ? Entry(fmt::format("{:.1f} %", 100 * scatter)) : std::nullopt;
    });
    table.row("  with no path", columns, [&](const Column& column) {
      const auto blocked =
          std::ranges::count(size.each, 0.0, [&](const SubVolume& cube) { return cube.properties[column.property]; });
      return column.property > 0 && blocked > 0 ? Entry(std::to_string(blocked)) : std::nullopt;
    });
  }
  table.row("The whole sample", columns,
            [&](const Column& column) { return text(column, run.whole.properties[column.property]); });
  add_verdict_rows(table, run, columns);
  return table.remark(
      fmt::format("Scatter is the standard deviation over the mean; from 8 cubes it is itself uncertain by a quarter.\n"
                  "It takes {} cubes that do not overlap to show that a size is large enough.",
                  kFewestToJudge));
}

}  // namespace pumice
