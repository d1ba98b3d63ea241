// result.json, the summary and the slice picture tell what was found, and nothing that was not.
#include <limits>
#include <nlohmann/json.hpp>

#include "solver/output/permeability/result_json.hpp"
#include "solver/output/permeability/summary.hpp"
#include "solver/output/slice_picture.hpp"
#include "tests/solver/text_files.hpp"
#include "tests/support/masks.hpp"

namespace pumice::test {
namespace {

// A darcy along x, and no path along z.
PermeabilityRecord one_darcy() {
  PermeabilityRecord run{};
  run.sample = {"rock\"\xff.tif", {10, 20, 30}, 1e-6, Boundaries::sealed, 0.25, {{kX, 0.2, 1, {}}, {kZ, 0, 0, {}}}, {}};
  run.device = {BackendKind::cpu, 0, "a processor", "", 0, false};
  run.result.axes = {{.axis = kX,
                      .permeability_voxel2 = 0.9869233,
                      .converged = true,
                      .iteration_error = 4e-4,
                      .steps = 86,
                      .cells = 1200,
                      .precision = Precision::float64,
                      .relaxation_time = 1.0,
                      .hydraulic_tortuosity = std::numeric_limits<double>::quiet_NaN(),
                      .resolution = Resolution{{2, 3.5, 8}, 0.31},
                      .field_errors = {},
                      .diffusion = Diffusion{20, 0.05, 5, 1e-5, 12, true}},
                     {}};
  run.result.axes[1].axis = kZ;
  run.result.specific_surface_per_voxel = 0.125;
  return run;
}

TEST_CASE("result.json is in SI, and leaves out what is not known") {
  const std::string text = result_json(one_darcy());
  const auto json = nlohmann::json::parse(text);
  const auto& x = json.at("permeability").at("x");
  CHECK(relative_error(x.at("mD"), 1000) < 1e-14);
  CHECK(relative_error(x.at("m2"), 9.869233e-13) < 1e-14);
  CHECK(relative_error(json.at("specific_surface"), 125'000) < 1e-14);
  CHECK(x.at("precision") == "float64");
  CHECK(json.at("status") == "converged");
  CHECK(json.at("formation_factor") == nlohmann::json{{"x", 20}});
  CHECK(json.at("permeability").at("z").at("m2") == 0);
  CHECK(!json.at("permeability").at("z").contains("iteration_error"));
  for (const char* absent : {"null", "hydraulic_tortuosity", "face_mismatch", "tensor", "peak_device_bytes"}) {
    CHECK(text.find(absent) == std::string::npos);
  }
}

TEST_CASE("the summary keeps the resolution apart from the iteration error, and marks what is in doubt") {
  PermeabilityRecord run = one_darcy();
  check_mentions(summary(run), {"1000", "0.040 %", "3.5 voxels wide", "about 31 %", "moved to float64"});
  run.result.axes[0].converged = false;
  run.options.solver.max_steps = run.result.axes[0].steps;
  run.options.solver.precision = Precision::float16;
  check_mentions(summary(run), {"NOT CONVERGED", "solver.max_steps", "approximate"});
  check_mentions(result_json(run), {R"("status": "not_converged")", R"("approximate": true)"});
}

TEST_CASE("the summary gives principal axes only where they mean something") {
  PermeabilityRecord run = one_darcy();
  const PermeabilityTensor::Matrix unit{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
  run.result.tensor = {unit, {1, 1, 1}, unit};
  check_mentions(summary(run), {"no axis stands out"});
  run.result.tensor->voxel2[kX][kX] = run.result.tensor->principal_voxel2[0] = 2 * 0.9869233;
  check_mentions(summary(run), {"Principal values and their axes\n  2000 mD"});
}

TEST_CASE("the slice picture has x to the right and y down") {
  const Mask corner = mask_of({48, 4, 1}, [](const Int3& voxel) { return voxel[kX] < 2 && voxel[kY] < 3; });
  const std::string blank(46, ' ');
  check_mentions(slice_picture(corner), {"z = 0", "│██" + blank + "│\n│▀▀" + blank + "│\n└"});
  const Mask hidden = mask_of({48, 4, 3}, [](const Int3& voxel) { return voxel[kX] < 2 && voxel[kZ] == 0; });
  check_mentions(slice_picture(hidden), {"│  " + blank});
  check_mentions(slice_picture(hidden, Depth::all), {"along z", "│██" + blank});
}

}  // namespace
}  // namespace pumice::test
