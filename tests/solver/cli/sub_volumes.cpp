// A representative-volume series, from the command line.
#include <algorithm>
#include <iterator>

#include "tests/solver/cli/program.hpp"

namespace pumice::test {
namespace {

// The rows under the heading. An empty cell is left out.
std::vector<std::vector<double>> csv_numbers(const std::filesystem::path& file) {
  std::string text = read_text(file);
  std::ranges::replace(text, ',', ' ');
  std::istringstream lines(text.substr(text.find('\n') + 1));
  std::vector<std::vector<double>> rows;
  for (std::string line; std::getline(lines, line);) {
    std::istringstream cells(line);
    rows.emplace_back(std::istream_iterator<double>(cells), std::istream_iterator<double>());
  }
  return rows;
}

constexpr double kMillidarcy = 9.869233e-16;

TEST_CASE_FIXTURE(Shell, "every cube of a bundle of ducts is representative") {
  write_rock(mask_of({48, 32, 32}, [](const Int3& at) { return at[kX] % 16 < 12 && at[kZ] % 16 < 10; }));
  const double duct_m2 = 4.18584595 * 120 / 256 * 4e-12;
  const Result result = solve("--set permeability.sub_volumes=auto --set 'geometry.crop.x=[16, 48]'");
  CHECK(result.number("sub_volumes/sizes/0/count") == 8);
  CHECK(relative_error(result.number("sub_volumes/sizes/0/permeability/y/mean"), duct_m2) < 1e-3);
  CHECK(result.number("sub_volumes/representative_edge_voxels/permeability/y") == 16);
  CHECK(!result.has("sub_volumes/representative_edge_voxels/permeability/x"));

  const auto by_size = csv_numbers(folder / "rock.out/sub_volumes.csv");
  REQUIRE(by_size.size() == 2);
  CHECK(relative_error(by_size[0].at(12), duct_m2 / kMillidarcy) < 1e-3);
  CHECK(by_size[1].at(0) == 32);
  const auto each = csv_numbers(folder / "rock.out/sub_volumes_each.csv");
  REQUIRE(each.size() == 8);
  CHECK(each.back().at(1) == 32);
  check_mentions(read_text(folder / "rock.out/sub_volumes.svg"), {"Permeability of sub-volumes"});
  const Outcome again = pumice("run rock.out/case.yaml --backend cpu --output again");
  check_mentions(again.out, {"16 voxels: mean of 8", "with no path", "Scatter is under 10 % from"});
  CHECK(!solve("--set permeability.sub_volumes=false").has("sub_volumes"));
}

TEST_CASE_FIXTURE(Shell, "a series that cannot be made is refused by name") {
  write_rock(duct_along_y());
  for (const auto& [setting, cause] : std::map<std::string, std::string>{
           {".sizes=[8, 21]'", "does not fit"},
           {".sizes=[8, 8]'", "twice"},
           {".sizes=4'", "out of range"},
           {"=auto' --set geometry.pad.x=1", "geometry.pad"},
       }) {
    const Outcome outcome = pumice("check rock.yaml --set 'permeability.sub_volumes" + setting);
    CHECK(outcome.exit == 2);
    check_mentions(outcome.err, {"permeability.sub_volumes", cause});
  }
}

TEST_CASE_FIXTURE(Shell, "the 27 cubes of Berea sandstone give a separate solver's values" *
                             doctest::skip(data_missing() || !long_tests_wanted())) {
  write_text(folder / "rock.yaml",
             "study: permeability\ngeometry: {voxel_size: 5.345 um, fluid_value: 0}\n"
             "permeability: {sub_volumes: {sizes: [128]}}\noutput: {fields: []}\n");
  const Outcome outcome =
      pumice("run rock.yaml --set 'geometry.image=" + (data_folder() / "porous/berea_400.tif.zip").string() + "'");
  MESSAGE(outcome.out, outcome.err);
  const auto known = csv_numbers(data_folder() / "porous/berea_blocks.csv");
  const auto each = csv_numbers(folder / "rock.out/sub_volumes_each.csv");
  REQUIRE(each.size() == 27);
  double worst = 0;
  for (std::size_t i = 0; i < each.size(); ++i) {
    for (const Axis axis : kAxes) {
      CHECK(each[i].at(1 + axis) == known.at(i).at(1 + axis));
      const double voxel2 = each[i].at(6 + axis) * kMillidarcy / (5.345e-6 * 5.345e-6);
      worst = std::max(worst, relative_error(voxel2, known[i].at(5 + axis)));
    }
  }
  MESSAGE("worst permeability ", worst);
  CHECK(worst < 2e-3);
}

}  // namespace
}  // namespace pumice::test
