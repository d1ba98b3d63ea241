// The plots of the validation pages.
#pragma once

#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "solver/output/plot.hpp"

namespace pumice::test {

inline void add_point(PlotSeries& series, double x, double y) {
  series.x.push_back(x);
  series.y.push_back(y);
}

// Writes NAME.svg into the folder $PUMICE_PLOTS, if that is set.
inline void keep_plot(const std::string& name, const Plot& plot) {
  if (const char* folder = std::getenv("PUMICE_PLOTS"))
    std::ofstream(std::filesystem::path(folder) / (name + ".svg")) << plot_svg(plot);
}

}  // namespace pumice::test
