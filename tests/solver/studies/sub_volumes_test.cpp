// The representative-volume series: where its cubes lie, what they give, and what it concludes.
#include "solver/studies/sub_volumes.hpp"

#include <set>

#include "platform/errors.hpp"
#include "tests/solver/studies/study.hpp"

namespace pumice::test {
namespace {

TEST_CASE("cubes lie in the box, overlap only if they must, and hold its voxels") {
  std::mt19937 random(1);
  const auto up_to = [&](int most) { return 1 + static_cast<int>(random() % most); };
  for (unsigned round = 0; round < 40; ++round) {
    const int most = round % 10 == 0 ? 70 : 12;
    const int edge = round % 10 == 0 ? 60 + up_to(8) : up_to(most);
    const Int3 box{edge + up_to(round % 3 == 0 ? edge : 150) - 1, edge + up_to(12) - 1, edge + up_to(12) - 1};
    const Mask mask = noise_mask(box, 0.5, round);
    const std::size_t count = up_to(30);
    const std::size_t fit = voxel_count({box[kX] / edge, box[kY] / edge, box[kZ] / edge});
    const Blocks blocks = spread_blocks(box, edge, count);
    if (fit > 1) CHECK(blocks.corners.size() == std::min(count, fit));
    std::set<Int3> covered;
    for (const Int3& corner : blocks.corners) {
      for (const Axis axis : kAxes) REQUIRE((corner[axis] >= 0 && corner[axis] + edge <= box[axis]));
      covered.insert({corner[kX] / edge, corner[kY] / edge, corner[kZ] / edge});
      CHECK(cut_block(mask, corner, edge) == mask_of({edge, edge, edge}, [&](const Int3& at) {
              return mask.fluid({corner[kX] + at[kX], corner[kY] + at[kY], corner[kZ] + at[kZ]});
            }));
    }
    CHECK(blocks.overlap == (covered.size() < blocks.corners.size()));
    CHECK(!(blocks.overlap && fit > 1));
  }
}

TEST_CASE("a few cubes of many reach every eighth of the box") {
  std::set<Int3> eighths;
  for (const auto& [x, y, z] : spread_blocks({400, 400, 400}, 20, 27).corners)
    eighths.insert({x / 200, y / 200, z / 200});
  CHECK(eighths.size() == 8);
}

TEST_CASE("sizes follow the sample, and must fit in it") {
  const auto edges = [](const Int3& box, std::vector<int> asked = {}) {
    std::vector<int> all;
    for (const Blocks& blocks : plan_sub_volumes(box, {true, std::move(asked)})) all.push_back(blocks.edge);
    return all;
  };
  CHECK(edges({400, 400, 500}) == std::vector{33, 50, 66, 100, 133, 200});
  CHECK(edges({50, 50, 500}) == std::vector{16, 25, 50});
  CHECK(edges({50, 50, 500}, {50, 8}) == std::vector{8, 50});
  CHECK_THROWS_AS(edges({50, 50, 500}, {51}), InputError);
  CHECK_THROWS_AS(edges({30, 30, 30}), InputError);
}

TEST_CASE("a size is representative only if enough separate cubes show it, and no larger size denies it") {
  const auto size = [](const std::vector<double>& values, bool overlap = false) {
    SubVolumeSize made{{8, {}, overlap}};
    for (const double value : values) made.each.push_back({{value}, true});
    return made;
  };
  const auto first = [](std::vector<SubVolumeSize> sizes) {
    return judge_series(std::move(sizes), 0.1).representative[0];
  };
  const std::vector<double> wide{1, 2, 3, 4, 5};
  const std::vector<double> narrow{101, 102, 103, 104, 105};
  CHECK(judge_series({size(wide)}, 0.1).sizes[0].spreads[0].deviation == doctest::Approx(std::sqrt(2.5)));
  CHECK(first({size(wide), size(narrow), size(narrow), size({1})}) == 1);
  CHECK(first({size(narrow), size(wide), size(narrow)}) == 2);
  CHECK(!first({size(wide), size(narrow, true)}));
  CHECK(!first({size(wide), size({101, 102})}));
  CHECK(!first({size(narrow), size({1, 2})}));
  CHECK(!first({size({0, 0, 0, 0, 0})}));
}

TEST_CASE("a cube with no path counts, with a permeability of 0") {
  // The first and the last of three cubes hold a duct of 12 x 10 along y. The middle one is solid.
  const Mask mask = mask_of({36, 12, 12}, [](const Int3& at) { return at[kX] / 12 != 1 && at[kZ] < 10; });
  const double duct = 4.18584595 * 10 / 12;  // from a separate solver
  for (Backend* backend : backends()) {
    CAPTURE(name_of(*backend));
    const SubVolumeSeries series =
        measure_sub_volumes(*backend, PoreSpace(mask, Boundaries::sealed, Ordering::morton),
                            plan_sub_volumes(mask.size(), {true, {12}}), {.axes = {kZ, kY}}, 0.1);
    const std::vector<Spread>& spreads = series.sizes.at(0).spreads;
    CHECK(series.not_converged == 0);
    CHECK(spreads[0].mean == doctest::Approx(2.0 / 3 * 10 / 12));
    CHECK(spreads[1].most == 0);
    CHECK(spreads[2].least == 0);
    CHECK(relative_error(spreads[2].mean, 2.0 / 3 * duct) < 1e-3);
    CHECK(relative_error(spreads[2].deviation, duct / std::sqrt(3.0)) < 1e-3);
  }
}

TEST_CASE("each cube keeps its own grey voxels") {
  // Of three cubes the first is open and the others are grey, and so tight that the walls hardly hold the flow back.
  const auto cube = [](int which) {
    return mask_of({36, 12, 12}, [=](const Int3& at) { return at[kX] / 12 == which; });
  };
  const PoreSpace pores(cube(0), Boundaries::sealed, Ordering::morton, {{cube(1), 0.2, 1e-6}, {cube(2), 0.4, 4e-6}});
  const std::vector<SubVolume> each =
      measure_sub_volumes(cpu_backend(), pores, plan_sub_volumes({36, 12, 12}, {true, {12}}), {.axes = {kY}}, 0.1)
          .sizes.at(0)
          .each;
  CHECK(each.at(0).properties[0] == 1);
  CHECK(each.at(1).properties[0] == doctest::Approx(0.2));
  CHECK(each.at(2).properties[0] == doctest::Approx(0.4));
  CHECK(relative_error(each[1].properties[1], 1e-6) < 0.01);
  CHECK(relative_error(each[2].properties[1], 4e-6) < 0.01);
}

}  // namespace
}  // namespace pumice::test
