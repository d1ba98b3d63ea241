// Plots: their ticks, what they leave out, and that text stays text.
#include "solver/output/plot.hpp"

#include <doctest/doctest.h>

#include <cmath>
#include <random>
#include <set>

#include "solver/output/plot_scale.hpp"

namespace pumice {
namespace {

std::string tick_labels(const std::vector<double>& values, bool logarithmic) {
  std::string text;
  for (const auto& [value, label] : PlotScale(values, logarithmic).ticks()) text += label.empty() ? "" : label + " ";
  return text;
}

TEST_CASE("ticks are round numbers") {
  CHECK(tick_labels({0, 1}, false) == "0 0.2 0.4 0.6 0.8 1.0 ");
  CHECK(tick_labels({-10, 10}, false) == "-10 -5 0 5 10 ");
  CHECK(tick_labels({1e-12, 3e-12}, false) == "1.0e-12 1.5e-12 2.0e-12 2.5e-12 3.0e-12 ");
  CHECK(tick_labels({0.1, 1000}, true) == "0.1 1 10 100 1000 ");
  CHECK(tick_labels({20, 500}, true) == "20 50 100 200 500 ");
}

TEST_CASE("any range gets a few different labels, each at the value that it names") {
  std::mt19937 random(1);
  const auto power = [&](double low, double high) {
    return std::pow(10.0, std::uniform_real_distribution(low, high)(random));
  };
  for (int i = 0; i < 2000; ++i) {
    const bool logarithmic = i % 2 == 0;
    const double low = power(-20, 20) * (i % 4 == 1 ? -1 : 1);
    const std::vector<double> values{low, low + std::abs(low) * power(-10, 14)};
    const PlotScale scale(values, logarithmic);
    std::set<std::string> labels;
    for (const auto& [value, label] : scale.ticks()) {
      if (label.empty()) continue;
      REQUIRE(labels.insert(label).second);
      REQUIRE(std::abs(scale.share(std::stod(label)) - scale.share(value)) < 1e-6);
    }
    REQUIRE(labels.size() >= 3);
    REQUIRE(labels.size() <= 10);
    REQUIRE(scale.share(values[0]) > 0);
    REQUIRE(scale.share(values[1]) < 1);
  }
}

TEST_CASE("a plot leaves out the points that it cannot show") {
  const auto picture = [](std::vector<double> x, std::vector<double> y) {
    return plot_svg({.y = {"", true}, .series = {{"", std::move(x), std::move(y), PlotStyle::markers}}});
  };
  CHECK(picture({1, 2, 7, 8, 9, NAN}, {1, 10, NAN, INFINITY, 0, 100}) == picture({1, 2}, {1, 10}));
  CHECK(picture({1, 2, 1.5}, {1, 10, 3}) != picture({1, 2}, {1, 10}));
  CHECK(picture({1}, {NAN}) == picture({}, {}));
  CHECK(picture({}, {}).find("nan") == std::string::npos);
}

TEST_CASE("text in a plot stays text") {
  const std::string text = "<script>&\"";
  const std::string svg = plot_svg({text, {text}, {text}, {{text, {1}, {1}}}});
  CHECK(svg.find("<script") == std::string::npos);
  CHECK(svg.find(">&#60;script&#62;&#38;&#34;</text>") != std::string::npos);
}

}  // namespace
}  // namespace pumice
