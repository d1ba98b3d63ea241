// The keys of a flow: named entries, defaults that depend on other keys, and refusals.
#include "tests/solver/case/case_files.hpp"

namespace pumice::test {
namespace {

// Files are only looked for here, so rock.raw stands in for the surface and the waveform.
constexpr const char* kVessel = R"(study: flow
geometry: {surface: rock.raw, unit: mm, spacing: 0.1 mm}
fluid: {density: 1060 kg/m3, viscosity: 3.5 mPa s}
openings:
  inlet:    {near: [1.6, 5.8, -30.9], flow: 6 mL/s, waveform: rock.raw}
  internal: {near: [-2.8, -0.5, 21.8], pressure: 0 Pa}
  external: {near: [9.1, 0.9, 18.6], split: 0.3}
)";

constexpr const char* kBox = R"(study: flow
geometry: {generate: {shape: box, size: 1 cm}, spacing: 1 mm}
fluid: {density: 1 g/cm3, viscosity: 1 cP}
)";

TEST_CASE_FIXTURE(CaseFiles, "a flow's openings keep their names and order, in SI") {
  const FlowCase flow = read(kVessel).flow;
  REQUIRE(flow.openings.size() == 3);
  CHECK(flow.openings[0].name == "inlet");
  CHECK(flow.openings[0].near->coordinates == Vector3{{1.6e-3, 5.8e-3, -30.9e-3}});
  CHECK(flow.openings[0].kind == OpeningKind::flow);
  CHECK(flow.openings[0].value == 6e-6);
  CHECK(flow.openings[1].kind == OpeningKind::pressure);
  CHECK(flow.openings[2].kind == OpeningKind::split);
  CHECK(std::get<Newtonian>(flow.setup.rheology).viscosity == 3.5e-3);
}

TEST_CASE_FIXTURE(CaseFiles, "a waveform makes the run periodic and the profile Womersley's") {
  const FlowCase pulsing = read(kVessel).flow;
  CHECK(pulsing.setup.stop.until == Until::periodic);
  CHECK(pulsing.openings[0].profile == ProfileKind::womersley);
  const FlowCase steady = read(kVessel, {"openings.inlet.waveform=null"}).flow;
  CHECK(steady.setup.stop.until == Until::steady);
  CHECK(steady.openings[0].profile == ProfileKind::developed);
}

TEST_CASE_FIXTURE(CaseFiles, "--set changes, adds and removes named entries") {
  const FlowCase flow =
      read(kVessel, {"openings.inlet.flow=0.3 L/min", "openings.internal=null", "probes.a b=[1 cm, 0, 2 mm]",
                     "openings.external.split=null", "openings.external.extension=5 D",
                     "openings.external.windkessel={proximal: 0, capacitance: 1e-5 cm5/dyn, distal: 2e4 dyn s/cm5}"})
          .flow;
  REQUIRE(flow.openings.size() == 2);
  CHECK(flow.openings[0].value == 5e-6);
  CHECK(flow.openings[1].kind == OpeningKind::windkessel);
  CHECK(flow.openings[1].windkessel.capacitance == 1e-10);
  CHECK(flow.openings[1].windkessel.distal == 2e9);
  CHECK(flow.openings[1].extension->in_diameters);
  CHECK(flow.probes.at(0).name == "a b");
  CHECK(flow.probes.at(0).point.coordinates == Vector3{{0.01, 0, 0.002}});
}

TEST_CASE_FIXTURE(CaseFiles, "viscosity models take blood's values and wide limits by default") {
  const auto fluid = [&](const std::string& text) {
    return read(kBox, {"fluid.viscosity=" + text}).flow.setup.rheology;
  };
  const auto blood = std::get<CarreauYasuda>(fluid("{model: carreau-yasuda}"));
  CHECK(std::vector{blood.zero_shear_viscosity, blood.infinite_shear_viscosity, blood.time, blood.a, blood.n} ==
        std::vector{0.056, 0.00345, 1.902, 1.25, 0.22});
  const auto casson = std::get<Casson>(fluid("{model: casson, plastic: 3 cP, yield_stress: 0.04 dyn/cm2}"));
  CHECK(std::vector{casson.viscosity, casson.yield_stress, casson.max_viscosity} == std::vector{0.003, 0.004, 3.0});
  const auto thick = std::get<PowerLaw>(fluid("{model: power-law, consistency: 2 Pa s^n, n: 2}"));
  CHECK(std::vector{thick.min_viscosity, thick.max_viscosity} == std::vector{2e-3, 2e5});
}

TEST_CASE_FIXTURE(CaseFiles, "a resolved flow case holds its defaults and its odd names, and reads the same") {
  const std::string text =
      read(std::string(kVessel) + "probes: {'=a, \"b\": <c> #d': [1, 2, 3], 'null': [0, 0, 0]}\n",
           {"fluid.viscosity={model: power-law, consistency: 17 mPa s^n, n: 0.7}", "body_force=[0, 0, -1e4 N/m3]"})
          .resolved_yaml();
  check_mentions(text, {"until: periodic", "profile: womersley", "collision: regularised", "min: "});
  const Case again = read(text);
  CHECK(again.flow.probes.at(0).name == "=a, \"b\": <c> #d");
  CHECK(again.flow.setup.body_force_pa_m[kZ] == -1e4);
  CHECK(read(again.resolved_yaml()).resolved_yaml() == again.resolved_yaml());
}

TEST_CASE_FIXTURE(CaseFiles, "a mistake in a flow case is named with its cause") {
  using Causes = std::vector<std::pair<std::string, std::string>>;
  for (const auto& [setting, cause] :
       Causes{{"geometry.unit=null", "geometry.unit is missing"},
              {"geometry.unit=1 mm", "has a number"},
              {"geometry.periodic=[z]", "no `geometry.surface`"},
              {"geometry.image=rock.raw", "more than one"},
              {"fluid.viscosity=null", "fluid.viscosity is missing"},
              {"fluid.viscosity={model: carreau-yasuda, zero_sheer: 1 P}", "`zero_shear`"},
              {"fluid.viscosity={model: power-law, consistency: 1 Pa s^n}", "fluid.viscosity.n is missing"},
              {"openings.inlet.flw=1 mL/s", "`openings.inlet.flw`. The nearest valid key is `flow`"},
              {"openings.inlet.flow=6", "has no unit"},
              {"openings.inlet.flow=0", "waveform_unit"},
              {"openings.inlet.pressure=1 Pa", "`flow` and `pressure`"},
              {"openings.inlet.near=[1, 2]", "three numbers"},
              {"openings.inlet.near=[1, 2, 3 cm]", "only some"},
              {"openings.internal.pressure=null", "needs one of"},
              {"openings.internal.profile=plug", "only applies to an inflow"},
              {"openings.external.waveform=rock.raw", "only applies with `flow`"},
              {"openings.external.split=30", "no % sign"},
              {"openings={a.b: {pressure: 0}}", "no dot"},
              {"time.until=steady", "a waveform"},
              {"time.means_from=1 s", "no waveform"},
              {"solver.precision=float16", "too coarse"},
              {"output.median=true", "only applies with `study: permeability`"},
              {"initial.taylor_green=1 m/s", "shape: box"}}) {
    check_mentions(refusal(kVessel, {setting}), {cause});
  }
  for (const auto& [setting, cause] : Causes{{"probes.a=[1, 2, 3]", "has no unit"},
                                             {"probes.a=[1 voxels, 0, 0]", "does not fit"},
                                             {"walls.y+={}", "needs a `velocity`"},
                                             {"walls.y+.angular_velocity=[0, 0, 1 rpm]", "centre is missing"},
                                             {"time.until=periodic", "no waveform"},
                                             {"time={until: 1 s, means_from: 1 s}", "not before"}}) {
    check_mentions(refusal(kBox, {setting}), {cause});
  }
  check_mentions(refusal(kRock, {"time.until=1 s"}), {"only applies with `study: flow`"});
}

}  // namespace
}  // namespace pumice::test
