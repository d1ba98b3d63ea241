// A report keeps text as text, its pictures show the right voxels, and its size is bounded.
#include "solver/output/report/report.hpp"

#include <algorithm>
#include <cmath>

#include "solver/output/report/slices.hpp"
#include "solver/output/report/surface_picture.hpp"
#include "tests/solver/text_files.hpp"
#include "tests/support/masks.hpp"

namespace pumice::test {
namespace {

TEST_CASE("no text in a report becomes markup, and no link leaves its folder") {
  const std::string text = R"("><script x='1'>)";
  Sheet sheet;
  sheet.line(text, text).table({text, {text}}).row({text, {text}, "javascript:" + text}).remark(text).notes({text});
  const Picture picture{text, text, 1, 1, {0, 0, 0}, {}, ColourScale{text, ColourMap::plasma}, {{Colour{}, text}}};
  const Plot plot{text, {text}, {text}, {{text}}};
  const std::string html = report_html({.study = text,
                                        .title = text,
                                        .status = text,
                                        .failure = text,
                                        .headlines = {{text, text, text, {text}}},
                                        .definition = text,
                                        .notes = {text},
                                        .sections = {{text, sheet, {picture}, {plot}}},
                                        .timing = sheet,
                                        .files = {text},
                                        .settings = text});
  CHECK(html.find("<script") == std::string::npos);
  CHECK(html.find("x='1'") == std::string::npos);
  check_mentions(html, {"&#60;script", R"(href="./javascript%3A%22%3E%3Cscript%20)"});
}

TEST_CASE("a large slice is thinned, and only an image has its first row on top") {
  const Mask mask = mask_of({1030, 700, 1}, [](const Int3& voxel) { return voxel[kX] < 30 && voxel[kY] < 3; });
  for (const bool is_image : {true, false}) {
    const std::vector<Picture> pictures = geometry_pictures({&mask, 1e-6, is_image});
    REQUIRE(pictures.size() == 1);
    const Picture& picture = pictures[0];
    REQUIRE(picture.columns == 344);
    REQUIRE(picture.rows == 234);
    const std::uint8_t fluid = picture.pixels[is_image ? 0 : 233 * 344];
    CHECK(picture.key.at(0) == std::pair(picture.palette[fluid], std::string("fluid")));
    CHECK(std::ranges::count(picture.pixels, fluid) == 10);
  }
}

TEST_CASE("a vessel that misses the middle slice is seen through, by its fastest cells") {
  const Mask mask = mask_of({9, 9, 8}, [](const Int3& voxel) { return voxel[kY] == 4 && voxel[kZ] < 3; });
  const Cells cells(mask, Ordering::morton);
  const auto flow = [&](CellIndex cell) {
    const Int3 voxel = cells.voxel_at(cell);
    return voxel[kZ] == 1 ? SpeedAndPressure{2, 10.0 + voxel[kX]} : SpeedAndPressure{1, 99};
  };
  const auto [speed, pressure] =
      flow_pictures({.mask = &mask, .voxel_size_m = 1, .seen_through = &cells}, cells, flow, {}, "");
  CHECK(speed.scale.value().high == 2);
  CHECK(pressure.scale.value().low == 10);
  CHECK(pressure.scale.value().high == 18);
  CHECK(pressure.palette[pressure.pixels[4 * 9 + 8]] == colour_at(ColourMap::plasma, 1));
}

TEST_CASE("a surface shows its near side, and is no mirror image") {
  // Two triangles with their right angles at x = 0: the value is 1 on the one at z = 1.
  const Mesh mesh{{{{0, 0, 0}}, {{2, 0, 0}}, {{0, 1, 0}}, {{0, 0, 1}}, {{2, 0, 1}}, {{0, 1, 1}}},
                  {{0, 1, 2}, {3, 4, 5}}};
  const auto pictures =
      surface_pictures(mesh, std::array{0.F, 0.F, 0.F, 1.F, 1.F, 1.F}, "T", {"", ColourMap::viridis, 0, 1});
  const auto colour = [&](std::size_t side, int quarters) {
    const Picture& picture = pictures.at(side);
    const auto* pixel = &picture.pixels.at(3 * (picture.rows / 2 * picture.columns + quarters * picture.columns / 4));
    return Colour{pixel[0], pixel[1], pixel[2]};
  };
  CHECK(pictures.at(0).title == "T, from +z");
  CHECK(colour(0, 1) == colour_at(ColourMap::viridis, 1));
  CHECK(colour(0, 3) == Colour{255, 255, 255});
  CHECK(colour(1, 1) == Colour{255, 255, 255});
  CHECK(colour(1, 3) == colour_at(ColourMap::viridis, 0));
}

TEST_CASE("a plot of a long curve stays small, and keeps a spike of one point") {
  PlotSeries curve;
  for (int i = 0; i < 200'000; ++i) {
    curve.x.push_back(i);
    curve.y.push_back(i == 123'457 ? 100 : std::sin(i));
  }
  const std::string svg = plot_svg({.series = {curve}});
  CHECK(svg.size() < 30'000);
  check_mentions(svg, {"V52.2"});  // the frame's 330 pixels from 40, with margins of 4 % of the range
}

}  // namespace
}  // namespace pumice::test
