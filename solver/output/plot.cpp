// Line and scatter plots, as self-contained SVG.
#include "solver/output/plot.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include "solver/output/plot_scale.hpp"
#include "solver/output/vtk/xml_file.hpp"

namespace pumice {
namespace {

// In pixels.
constexpr double kPictureWidth = 720, kFrameLeft = 92, kFrameRight = 690, kFrameTop = 40, kFrameBottom = 370;
constexpr double kLegendTop = 436, kLegendRow = 20, kLetterWidth = 8.3;

// Okabe and Ito's colours, which colour-blind readers tell apart.
constexpr std::array kInks = {"#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000"};
// Paths from the centre: circle, square, triangle, diamond, and a triangle on its tip.
constexpr std::array kMarkers = {"m-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0", "m-3.5-3.5h7v7h-7z", "m0-5l4.5 8h-9z",
                                 "m0-5l5 5-5 5-5-5z", "m0 5l4.5-8h-9z"};
constexpr const char* kDot = "m-2.2 0a2.2 2.2 0 1 0 4.4 0a2.2 2.2 0 1 0-4.4 0";

std::string svg_text(double x, double y, const std::string& text, std::string_view attributes) {
  return fmt::format("<text x=\"{:.1f}\" y=\"{:.1f}\" {}>{}</text>\n", x, y, attributes, vtk::xml_escaped(text));
}

std::string svg_path(const std::string& steps, std::string_view attributes) {
  return steps.empty() ? "" : fmt::format("<path d=\"{}\" {}/>\n", steps, attributes);
}

// Gathers the lines, bars and markers of one series.
class Pen {
 public:
  Pen(PlotStyle style, std::size_t colour) : style_(style), colour_(colour) {}

  // Of the points that follow each other in one pixel's width, only the extremes and the last are drawn.
  void line_to(double x, double y) {
    if (column_ && std::abs(x - column_->x) < 1) {
      column_ = {column_->x, std::min(column_->low, y), std::max(column_->high, y), y};
      return;
    }
    const bool is_down = column_.has_value();
    lift();
    // The step of no length makes a lone point show.
    line_ += is_down ? fmt::format("L{:.1f} {:.1f}", x, y) : fmt::format("M{:.1f} {:.1f}h0", x, y);
    column_ = {x, y, y, y};
  }

  void lift() {
    if (column_ && column_->high - column_->low > 0.1) {
      line_ += fmt::format("V{:.1f}V{:.1f}V{:.1f}", column_->low, column_->high, column_->last);
    }
    column_.reset();
  }

  void mark(double x, double y) {
    if (style_ == PlotStyle::line || style_ == PlotStyle::dashed) return;
    const char* shape = style_ == PlotStyle::dots ? kDot : kMarkers[colour_ % kMarkers.size()];
    markers_ += fmt::format("M{:.1f} {:.1f}{}", x, y, shape);
  }

  void bar(double x, double low, double high) {
    bars_ += fmt::format("M{:.1f} {:.1f}h8m-4 0V{:.1f}m-4 0h8", x - 4, low, high);
  }

  [[nodiscard]] std::string drawing() {
    lift();
    const char* ink = kInks[colour_ % kInks.size()];
    const std::string stroke = fmt::format(R"(fill="none" stroke="{}")", ink);
    const bool has_line = style_ != PlotStyle::markers && style_ != PlotStyle::dots;
    const char* dashes = style_ == PlotStyle::dashed ? "6 6" : "none";
    return svg_path(bars_, stroke) +
           svg_path(has_line ? line_ : "",
                    fmt::format(R"({} stroke-width="2" stroke-dasharray="{}")", stroke, dashes)) +
           svg_path(markers_, fmt::format(R"(fill="{}" opacity="{}")", ink, style_ == PlotStyle::dots ? 0.45 : 1));
  }

 private:
  struct PixelColumn {
    double x, low, high, last;
  };

  PlotStyle style_;
  std::size_t colour_;
  std::string line_, markers_, bars_;
  std::optional<PixelColumn> column_;
};

Pen pen_of(const Plot& plot, const PlotSeries& series) {
  return {series.style, static_cast<std::size_t>(series.colour >= 0 ? series.colour : &series - plot.series.data())};
}

struct PlotFrame {
  PlotScale across, up;

  [[nodiscard]] double x(double value) const { return std::lerp(kFrameLeft, kFrameRight, across.share(value)); }
  [[nodiscard]] double y(double value) const { return std::lerp(kFrameBottom, kFrameTop, up.share(value)); }
  [[nodiscard]] bool shows(const PlotSeries& series, std::size_t i) const {
    return i < series.y.size() && across.shows(series.x[i]) && up.shows(series.y[i]);
  }
};

PlotFrame frame_around(const Plot& plot) {
  const PlotFrame empty{{{}, plot.x.logarithmic}, {{}, plot.y.logarithmic}};
  std::vector<double> xs;
  std::vector<double> ys;
  for (const PlotSeries& series : plot.series) {
    for (std::size_t i = 0; i < series.x.size(); ++i) {
      if (!empty.shows(series, i)) continue;
      const double error = i < series.error.size() ? series.error[i] : 0;
      xs.push_back(series.x[i]);
      ys.insert(ys.end(), {series.y[i] - error, series.y[i], series.y[i] + error});
    }
  }
  return {{xs, plot.x.logarithmic}, {ys, plot.y.logarithmic}};
}

std::string draw_axes(const Plot& plot, const PlotFrame& frame) {
  std::string major;
  std::string minor;
  std::string text;
  for (const auto& [value, label] : frame.across.ticks()) {
    (label.empty() ? minor : major) += fmt::format("M{:.1f} {}V{}", frame.x(value), kFrameTop, kFrameBottom);
    if (!label.empty()) text += svg_text(frame.x(value), kFrameBottom + 18, label, R"(text-anchor="middle")");
  }
  for (const auto& [value, label] : frame.up.ticks()) {
    (label.empty() ? minor : major) += fmt::format("M{} {:.1f}H{}", kFrameLeft, frame.y(value), kFrameRight);
    if (!label.empty()) text += svg_text(kFrameLeft - 7, frame.y(value) + 4.5, label, R"(text-anchor="end")");
  }
  const double middle = (kFrameLeft + kFrameRight) / 2;
  const std::string box = fmt::format("M{0} {1}H{2}V{3}H{0}z", kFrameLeft, kFrameTop, kFrameRight, kFrameBottom);
  return svg_path(minor, R"(stroke="#f0f0f0")") + svg_path(major, R"(stroke="#dadada")") +
         svg_path(box, R"(fill="none" stroke="#555")") + text +
         svg_text(middle, kFrameTop - 14, plot.title, R"(text-anchor="middle" font-size="15" font-weight="bold")") +
         svg_text(middle, kFrameBottom + 40, plot.x.label, R"(text-anchor="middle")") +
         svg_text(-(kFrameTop + kFrameBottom) / 2, 20, plot.y.label,
                  R"x(text-anchor="middle" transform="rotate(-90)")x");
}

std::string draw_series(const PlotSeries& series, const PlotFrame& frame, Pen pen) {
  for (std::size_t i = 0; i < series.x.size(); ++i) {
    if (!frame.shows(series, i)) {
      pen.lift();
      continue;
    }
    const double x = frame.x(series.x[i]);
    const double y = series.y[i];
    pen.line_to(x, frame.y(y));
    pen.mark(x, frame.y(y));
    const double error = i < series.error.size() ? series.error[i] : 0;
    if (std::isfinite(error) && error > 0) pen.bar(x, frame.y(y - error), frame.y(y + error));
  }
  return pen.drawing();
}

// The legend stands under the frame, where it hides nothing. Returns the plot's height.
double draw_legend(const Plot& plot, std::string& svg) {
  double x = kFrameLeft;
  double y = kLegendTop;
  for (const PlotSeries& series : plot.series) {
    if (series.name.empty()) continue;
    const double width = 34 + kLetterWidth * series.name.size();
    if (x > kFrameLeft && x + width > kPictureWidth) {
      x = kFrameLeft;
      y += kLegendRow;
    }
    Pen pen = pen_of(plot, series);
    pen.line_to(x, y - 4.5);
    pen.line_to(x + 28, y - 4.5);
    pen.mark(x + 14, y - 4.5);
    svg += pen.drawing() + svg_text(x + 34, y, series.name, "");
    x += width + 16;
  }
  return x > kFrameLeft ? y + 14 : kLegendTop - 12;
}

}  // namespace

PlotSeries level_line(std::string name, double from, double to, double height) {
  return {std::move(name), {from, to}, {height, height}, PlotStyle::dashed, {}, kInks.size() - 1};
}

std::string plot_svg(const Plot& plot) { return plots_svg({plot}); }

std::string plots_svg(const std::vector<Plot>& plots) {
  std::string body;
  double height = 0;
  for (const Plot& plot : plots) {
    const PlotFrame frame = frame_around(plot);
    body += fmt::format("<g transform=\"translate(0 {})\">\n", height) + draw_axes(plot, frame);
    for (const PlotSeries& series : plot.series) body += draw_series(series, frame, pen_of(plot, series));
    height += draw_legend(plot, body);
    body += "</g>\n";
  }
  return fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}" role="img")"
      R"( font-family="sans-serif" font-size="13" fill="#222" stroke-linecap="round" stroke-linejoin="round">)"
      "\n<title>{2}</title>\n<rect width=\"{0}\" height=\"{1}\" rx=\"6\" fill=\"#fff\"/>\n{3}</svg>\n",
      kPictureWidth, height, plots.empty() ? "" : vtk::xml_escaped(plots.front().title), body);
}

}  // namespace pumice
