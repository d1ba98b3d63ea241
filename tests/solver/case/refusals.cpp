// A mistake in a case is refused with its place, its cause and its cure.
#include "tests/solver/case/case_files.hpp"

namespace pumice::test {
namespace {

std::string rock_with(const std::string& lines) { return kRock + lines; }

TEST_CASE_FIXTURE(CaseFiles, "a misspelt or misplaced key gets its line and the nearest valid key") {
  check_mentions(refusal(rock_with("solver:\n  precison: float64\n")),
                 {"rock.yaml, line 7", "solver.precison", "nearest valid key is `precision`"});
  check_mentions(refusal(rock_with("Permeabilty: {}\n")), {"line 6", "`permeability`"});
  check_mentions(refusal(rock_with("tolerance: 1 %\n")), {"line 6", "belongs under `permeability`"});
  check_mentions(refusal(rock_with("  solver: {}\n")), {"line 6", "top level"});
  check_mentions(refusal(rock_with("solver.precision: float64\n")), {"line 6", "belongs under `solver`"});
  check_mentions(refusal(rock_with("solver: float64\n")), {"line 6", "holds keys"});
  check_mentions(refusal(kRock, {"solver.max_step=null"}), {"--set solver.max_step", "`max_steps`"});
}

TEST_CASE_FIXTURE(CaseFiles, "a duplicated key gets both lines") {
  check_mentions(refusal(rock_with("  fluid_value: 1\n")), {"line 6", "line 5", "`fluid_value`", "twice"});
  check_mentions(refusal(rock_with("  crop: {x: [0, 1], x: [0, 2]}\n")), {"line 6", "`x`", "twice"});
}

TEST_CASE_FIXTURE(CaseFiles, "keys must fit the geometry") {
  check_mentions(refusal(std::string(kSlit) + "  fluid_value: 0\n"), {"line 5", "only applies with `geometry.image`"});
  check_mentions(refusal(kSlit, {"geometry.generate.seed=3"}), {"only applies with `shape: random_pack`"});
  check_mentions(refusal(kSlit, {"geometry.generate.width=null"}), {"geometry.generate.width is missing"});
  check_mentions(refusal(kSlit, {"geometry.voxel_size=null"}), {"geometry.voxel_size is missing"});
  check_mentions(refusal(kSlit, {"geometry.image=rock.raw"}), {"either `image`", "or `generate`", "more than one"});
  check_mentions(refusal("study: permeability\n"), {"rock.yaml", "neither"});
  check_mentions(refusal(kSlit, {"geometry.generate={shape: sphere_array, size: [8, 8, 9], solid_fraction: 0.1}"}),
                 {"size", "cube"});
  check_mentions(refusal(kSlit, {"geometry.voxel_size=[1 um, 1 um, 2 um]"}), {"not cubes"});
}

TEST_CASE_FIXTURE(CaseFiles, "a bad value is named with its cause") {
  const std::vector<std::pair<std::string, std::string>> causes{
      {"geometry.voxel_size=5.345", "has no unit"},
      {"geometry.voxel_size=5,345 um", "has a comma"},
      {"geometry.voxel_size=5 cP", "does not fit"},
      {"geometry.voxel_size=-5 um", "not above 0"},
      {"geometry.voxel_size=nan m", "not a number"},
      {"geometry.voxel_size=1e300 m", "out of range"},
      {"geometry.voxel_size=[1 um, 1 um, 2]", "has no unit"},
      {"geometry.fluid_value=otsu", "which side"},
      {"geometry.fluid_value={below: otsu, above: 3}", "second bound"},
      {"geometry.image=rok.raw", "not found"},
      {"geometry.size=[4, 4]", "three numbers"},
      {"geometry.size=[4, 4, 0]", "out of range"},
      {"geometry.crop.x=[4, 4]", "holds no voxel"},
      {"geometry.fluid_value=[]", "is empty"},
      {"geometry.fluid_value=0x10", "not a plain number"},
      {"geometry.fluid_value={under: 3}", "`below`"},
      {"geometry.fluid_value={below: 3, above: 3}", "nothing between"},
      {"permeability.axes=[]", "is empty"},
      {"permeability.axes=[x, x]", "x twice"},
      {"permeability.tolerance=0.1", "no % sign"},
      {"permeability.tolerance=0 %", "not above 0"},
      {"solver.max_steps=2.5", "whole number"},
      {"solver.max_steps=100 000", "separator"},
      {"solver.relaxation_time=0.5", "not above 0.5"},
      {"solver.accelerate=maybe", "`true` or `false`"},
      {"solver.precision=float16", "accelerate: false"},
      {"solver.precision=", "key.path=value"},
      {"solver.precision", "key.path=value"},
      {"study=flows", "`permeability`"},
  };
  for (const auto& [setting, cause] : causes) check_mentions(refusal(kRock, {setting}), {"--set " + setting, cause});
  check_mentions(refusal(rock_with("solver:\n  max_steps:\n")), {"line 7", "solver.max_steps has no value"});
}

TEST_CASE_FIXTURE(CaseFiles, "a case that is missing, empty, an image or a folder is refused") {
  CHECK_THROWS_WITH_AS(read_case(folder / "none.yaml"), doctest::Contains("none.yaml: cannot read"), InputError);
  CHECK_THROWS_WITH_AS(read_case(folder.path()), doctest::Contains("cannot read"), InputError);
  check_mentions(refusal(std::string(64, '\0')), {"rock.yaml", "YAML text", "geometry.image"});
  check_mentions(refusal("# nothing\n"), {"rock.yaml", "empty"});
}

}  // namespace
}  // namespace pumice::test
