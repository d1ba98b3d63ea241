// Line and scatter plots, as self-contained SVG.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace pumice {

struct PlotAxis {
  std::string label{};  // with its unit
  bool logarithmic = false;
};

enum class PlotStyle : std::uint8_t { line, dashed, markers, line_and_markers, dots };  // dots are small and faint

// A point that is not finite, or not positive on a logarithmic axis, is left out and breaks the line.
struct PlotSeries {
  std::string name{};  // for the legend, which omits a series without one
  std::vector<double> x{};
  std::vector<double> y{};
  PlotStyle style = PlotStyle::line;
  std::vector<double> error{};  // a bar from y - error to y + error, or empty
  int colour = -1;              // series with the same number look alike; by default, its place in the plot
};

// A dashed black line at one height.
PlotSeries level_line(std::string name, double from, double to, double height);

struct Plot {
  std::string title{};
  PlotAxis x{};
  PlotAxis y{};
  std::vector<PlotSeries> series{};
};

// The picture has its own background, so it reads on any page. All text is shown as it is given.
std::string plot_svg(const Plot& plot);

// Several plots in one picture, from the top down.
std::string plots_svg(const std::vector<Plot>& plots);

}  // namespace pumice
