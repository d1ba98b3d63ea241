// Grey labels, from the case to result.json.
#include "tests/solver/cli/program.hpp"

namespace pumice::test {
namespace {

TEST_CASE_FIXTURE(Shell, "a grey label adds its pores and connects the sample") {
  write_rock(duct_along_y());
  const std::string grey = "--set 'geometry.grey={255: {porosity: 20 %, permeability: 4 nm2}}' ";
  const Result result = solve(grey + "--set 'permeability.axes=[x]' --set 'geometry.crop.x=[0, 2]'");
  CHECK(relative_error(result.number("permeability/x/m2"), 4e-18) < 1e-3);
  CHECK(result.number("porosity/total") == doctest::Approx(0.2));
  CHECK(result.number("grey/255/volume_share") == 1);

  const Result whole = solve(grey + "--set 'permeability.axes=[y]' --set output.fields=[]");
  CHECK(whole.number("porosity/connected/y") == doctest::Approx(0.15 + 0.85 * 0.2));
  CHECK(relative_error(whole.number("permeability/y/voxel2"), kDuctVoxel2) < 1e-3);
}

TEST_CASE_FIXTURE(Shell, "a grey label that cannot be used is refused by name") {
  write_rock(duct_along_y());
  const std::string good = "{255: {porosity: 0.2, permeability: 5 mD}}'";
  for (const auto& [setting, cause] : std::vector<std::pair<std::string, std::string>>{
           {"{7: {porosity: 0.2, permeability: 5 mD}}'", "geometry.grey.7 matches no voxel"},
           {"{clay: {porosity: 0.2, permeability: 5 mD}}'", "geometry.grey.clay is not a label"},
           {"{255: {porosity: 0.2}}'", "geometry.grey.255.permeability is missing"},
           {"{255: {porosity: 0.2, permeability: 5}}'", "has no unit"},
           {"{255: {porosity: 0.2, permeability: 1e-30 m2}}'", "leave the label solid"},
           {good + " --set permeability.formation_factor=true", "permeability.formation_factor does not go with"},
           {good + " --set solver.collision=bgk", "solver.collision does not go with"}}) {
    const Outcome outcome = pumice("check rock.yaml --backend cpu --set 'geometry.grey=" + setting);
    CHECK(outcome.exit == 2);
    CHECK_MESSAGE(outcome.err.find(cause) != std::string::npos, outcome.err);
  }
}

}  // namespace
}  // namespace pumice::test
