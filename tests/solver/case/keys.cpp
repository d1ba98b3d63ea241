// What the keys mean, their defaults, --set, the resolved case and the reference page.
#include "solver/case/keys.hpp"

#include <cstdlib>

#include "solver/case/schema.hpp"
#include "tests/solver/case/case_files.hpp"

namespace pumice::test {
namespace {

TEST_CASE_FIXTURE(CaseFiles, "the shortest case takes the documented defaults") {
  const Case rock = read(kRock);
  CHECK(rock.geometry.image.path == image);
  CHECK(rock.boundaries == Boundaries::sealed);
  CHECK(rock.ordering == Ordering::morton);
  CHECK(rock.fields == std::vector{Field::velocity, Field::pressure});
  CHECK(rock.viscosity_pa_s == 1e-3);
  CHECK(rock.pressure_gradient_pa_m == 1e3);

  const PermeabilityOptions library;
  CHECK(rock.permeability.axes == library.axes);
  CHECK(rock.permeability.tolerance == library.tolerance);
  CHECK(rock.permeability.formation_factor == library.formation_factor);
  CHECK(rock.permeability.solver.precision == library.solver.precision);
  CHECK(rock.permeability.solver.collision == library.solver.collision);
  CHECK(rock.permeability.solver.accelerate == library.solver.accelerate);
  CHECK(rock.permeability.solver.relaxation_time == library.solver.relaxation_time);
  CHECK(rock.permeability.solver.max_steps == library.solver.max_steps);
}

TEST_CASE_FIXTURE(CaseFiles, "every key reaches its member") {
  const Case rock = read(std::string(kRock) + R"(  size: [4, 5, 6]
  type: int16
  endian: big
  order: xyz
  member: pores
  crop: {x: [0, 2], z: [1, 3]}
permeability: {axes: [z, y], boundaries: periodic, tolerance: 0.02 %, formation_factor: yes}
solver: {precision: float64, ordering: hilbert, accelerate: false, relaxation_time: 0.6, max_steps: 1e6, collision: BGK}
output: {fields: [pressure], layout: sparse}
)");
  const ImageFile& file = rock.geometry.image;
  CHECK(file.size == Int3{4, 5, 6});
  CHECK(file.type == ElementType::int16);
  CHECK(file.endian == Endian::big);
  CHECK(file.order == IndexOrder::xyz);
  CHECK(file.member == "pores");
  CHECK(rock.geometry.crop[kX]->last == 2);
  CHECK(!rock.geometry.crop[kY]);
  CHECK(rock.geometry.crop[kZ]->first == 1);
  CHECK(rock.permeability.axes == std::vector{kZ, kY});
  CHECK(rock.boundaries == Boundaries::periodic);
  CHECK(rock.permeability.tolerance == 2e-4);
  CHECK(rock.permeability.formation_factor);
  CHECK(rock.ordering == Ordering::hilbert);
  const SolverOptions& solver = rock.permeability.solver;
  CHECK(solver.precision == Precision::float64);
  CHECK(!solver.accelerate);
  CHECK(solver.relaxation_time == 0.6);
  CHECK(solver.max_steps == 1'000'000);
  CHECK(solver.collision == RelaxationModel::bgk);
  CHECK(rock.fields == std::vector{Field::pressure});
  CHECK(rock.field_target == FieldLayout::sparse);
}

TEST_CASE_FIXTURE(CaseFiles, "the fluid is a label, a list or a range") {
  const auto fluid = [&](const std::string& text) {
    return read(kRock, {"geometry.fluid_value=" + text}).geometry.fluid_value.value();
  };
  CHECK(fluid("True").labels == std::vector{1.0});
  CHECK(fluid("010").labels == std::vector{10.0});
  CHECK(fluid("[0, -2, 0.5]").labels == std::vector{0.0, -2.0, 0.5});
  CHECK(fluid("{below: 90}").below == 90);
  CHECK(fluid("{above: 90}").above == 90);
  CHECK(!fluid("{above: 90}").below);
}

TEST_CASE_FIXTURE(CaseFiles, "a shape's lengths become exact voxels") {
  CHECK(read(kSlit).geometry.generated.width == 16);
  CHECK(read(kSlit).geometry.generated.size == Int3{20, 20, 20});
  CHECK(read(kSlit, {"geometry.generate.width=7 voxels"}).geometry.generated.width == 7);
  CHECK(read(kSlit, {"geometry.generate.width=0.3 mm", "geometry.voxel_size=0.1 mm"}).geometry.generated.width == 3);
}

TEST_CASE_FIXTURE(CaseFiles, "--set replaces, adds and removes keys, the last one winning") {
  const std::string cropped = std::string(kRock) + "  crop: {x: [0, 2]}\n";
  CHECK(read(cropped, {"geometry.crop.y=[1, 5]"}).geometry.crop[kX]->last == 2);
  CHECK(!read(cropped, {"geometry.crop={y: [1, 5]}"}).geometry.crop[kX]);
  CHECK(!read(cropped, {"geometry.crop=null"}).geometry.crop[kX]);
  CHECK(read(kRock, {"solver.max_steps=5", "solver.max_steps=7"}).permeability.solver.max_steps == 7);
  CHECK(read(kRock, {"output.fields=[]"}).fields.empty());
  for (const std::string axes : {"[z, x]", "zx", "z,x", "Z X"}) {
    CHECK(read(kRock, {"permeability.axes=" + axes}).permeability.axes == std::vector{kZ, kX});
  }
}

TEST_CASE_FIXTURE(CaseFiles, "the resolved case holds every default, and reads the same from another folder") {
  const auto odd = write_text(folder / "a: #b, 'c' \"d\" µ.raw", "0");
  const Case rock = read(kRock, {"geometry.image=\"a: #b, 'c' \\\"d\\\" µ.raw\"", "geometry.fluid_value={below: 9}",
                                 "output.fields=[]", "geometry.member='null'"});
  const std::string text = rock.resolved_yaml();
  check_mentions(text, {"tolerance: 0.1 %", "precision: float32", "boundaries: sealed", "max_steps: 100000"});
  const Case again = read_case(write_text(folder / "rock.out/earlier/1/case.yaml", text));
  CHECK(std::filesystem::equivalent(again.geometry.image.path, odd));
  CHECK(again.resolved_yaml() == text);
  CHECK(read(read(kSlit).resolved_yaml()).resolved_yaml() == read(kSlit).resolved_yaml());
}

// PUMICE_UPDATE_DOCS=1 build/test_case rewrites both.
TEST_CASE("the reference page and the schema list the keys as they are declared") {
  const std::filesystem::path file = source_folder() / "docs/cases.md";
  const std::string marker =
      "<!-- The rest is made from the declarations in solver/case by PUMICE_UPDATE_DOCS=1 build/test_case -->\n";
  const std::string page = read_text(file);
  REQUIRE(page.find(marker) != std::string::npos);
  std::string expected = page.substr(0, page.find(marker)) + marker;
  for (const std::string& name : study_names()) expected += key_reference(study_named(name));
  for (const auto& [path, text] :
       {std::pair(file, expected), std::pair(source_folder() / "docs/case.schema.json", case_schema())}) {
    if (std::getenv("PUMICE_UPDATE_DOCS") != nullptr) write_text(path, text);
    CHECK_MESSAGE((read_text(path) == text), path, " is out of date");
  }
}

}  // namespace
}  // namespace pumice::test
