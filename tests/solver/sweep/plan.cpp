// A sweep's values and rows are those that were asked for.
#include "solver/sweep/plan.hpp"

#include <fmt/format.h>

#include <random>
#include <set>

#include "solver/sweep/ranges.hpp"
#include "tests/solver/case/case_files.hpp"

namespace pumice::test {
namespace {

using Texts = std::vector<std::string>;

struct Plans : CaseFiles {
  SweepPlan plan(const std::string& text, SweepOptions options) const {
    options.case_file = write_text(folder / "rock.yaml", text);
    return SweepPlan(options);
  }

  Texts rows(const std::string& text, const SweepOptions& options = {}) const {
    const SweepPlan made = plan(text, options);
    Texts all(made.rows());
    for (std::size_t row = 0; row < all.size(); ++row) all[row] = fmt::to_string(fmt::join(made.values_of(row), "|"));
    return all;
  }

  void check_refused(const std::string& text, const SweepOptions& options,
                     std::initializer_list<std::string> parts) const {
    std::string message = "no refusal";
    try {
      plan(text, options);
    } catch (const InputError& error) {
      message = error.what();
    }
    check_mentions(message, parts);
  }
};

SweepOptions varying(Texts variations, Texts pairs = {}) { return {{}, {}, std::move(variations), std::move(pairs)}; }

TEST_CASE("a range gives its values in the unit of its start") {
  CHECK(expand_range("1..3") == Texts{"1", "2", "3"});
  CHECK(expand_range("3 .. 1") == Texts{"3", "2", "1"});
  CHECK(expand_range("0.1..0.3 step 0.1") == Texts{"0.1", "0.2", "0.3"});
  CHECK(expand_range("-0.3..0.1 Pa step 0.1") == Texts{"-0.3 Pa", "-0.2 Pa", "-0.1 Pa", "0 Pa", "0.1 Pa"});
  CHECK(expand_range("1..2 step 0.4") == Texts{"1", "1.4", "1.8"});
  CHECK(expand_range("500 um..1 mm step 0.25mm") == Texts{"500 um", "750 um", "1000 um"});
  CHECK(expand_range("1 mPa s..3 cP count 3") == Texts{"1 mPa s", "2 mPa s", "3 mPa s"});
  CHECK(expand_range("1 mm/s..1 m/s count 4 log") == Texts{"1 mm/s", "10 mm/s", "100 mm/s", "1000 mm/s"});
  CHECK(expand_range("1e-20..1e-18 m2 count 3 log") == Texts{"1e-20 m2", "1e-19 m2", "1e-18 m2"});
  CHECK(expand_range("10%..20% count 2") == Texts{"10 %", "20 %"});
  for (const std::string bad :
       {"1...3", "1..2.5", "1..2 step 0", "0..1 count 3 log", "1 mm..2 s count 2", "1..2 count 1", "1..9 log", "1..",
        "1..2 step 1 count 2", "1..1e300", "1..3 by 2", "1..3 mm, count 2"}) {
    CAPTURE(bad);
    CHECK_THROWS_AS(expand_range(bad), InputError);
  }
}

TEST_CASE("a range of hundredths gives exactly those decimals") {
  std::mt19937 random(1);
  for (int trial = 0; trial < 300; ++trial) {
    const int first = static_cast<int>(random() % 2001) - 1000;
    const int step = 1 + static_cast<int>(random() % 50);
    const int count = 2 + static_cast<int>(random() % 60);
    Texts expected(count);
    for (int i = 0; i < count; ++i) expected[i] = fmt::format("{}", (first + i * step) / 100.0);
    const std::string ends = expected.front() + ".." + expected.back();
    CAPTURE(ends);
    CHECK(expand_range(fmt::format("{} step {}", ends, step / 100.0)) == expected);
    CHECK(expand_range(fmt::format("{} count {}", ends, count)) == expected);
  }
}

TEST_CASE("any values that are joined by commas come apart again") {
  const Texts samples{"1 mm",     "[0, 128]", "{x: [0, 1], y: [2, 3]}", "'a, b'", R"("a\", ]")", "'it''s, ['", "it's",
                      "[\"],\"]", "=1+1"};
  std::mt19937 random(1);
  for (int trial = 0; trial < 300; ++trial) {
    Texts values(1 + (random() % 5));
    for (std::string& value : values) value = samples[random() % samples.size()];
    CHECK(split_at_commas(fmt::to_string(fmt::join(values, trial % 2 == 0 ? "," : ", ")), "") == values);
  }
}

TEST_CASE_FIXTURE(Plans, "keys multiply, unless they are paired") {
  const Texts keys{"solver.max_steps=10,20", "geometry.crop.x=[0,4],[4, 8]", "fluid.viscosity=1..2 cP"};
  CHECK(rows(kRock, varying(keys)).size() == 8);
  const Texts paired{"10|[0, 4]|1 cP", "10|[4, 8]|1 cP", "20|[0, 4]|2 cP", "20|[4, 8]|2 cP"};
  const SweepOptions options = varying(keys, {"fluid.viscosity,solver.max_steps"});
  CHECK(rows(kRock, options) == paired);
  CHECK(plan(kRock, options).order() == std::vector<std::size_t>{0, 2, 1, 3});
  const Case last = plan(kRock, options).case_of(3);
  CHECK(last.viscosity_pa_s == 2e-3);
  CHECK(last.geometry.crop[kX]->first == 4);

  const std::string text = std::string(kRock) + R"(sweep:
  solver.max_steps: [10, 20]
  geometry: {crop: {x: [[0, 4], [4, 8]]}}
  fluid.viscosity: 1..2 cP
  pair: [solver.max_steps, fluid.viscosity]
)";
  CHECK(rows(text) == paired);
  CHECK(rows(text, varying({"geometry.crop.x=null"})) == Texts{"10|1 cP|null", "20|2 cP|null"});
  CHECK(rows(text, {{}, {"geometry.crop.x=[0, 2]", "solver.max_steps=4"}}) == Texts{"1 cP", "2 cP"});
  CHECK(read(text).resolved_yaml() == read(kRock).resolved_yaml());
}

TEST_CASE_FIXTURE(Plans, "a glob gives its files in natural order, and one with no match fails its row") {
  for (const char* name : {"s10.raw", "s2.raw", "s[3].raw", "sub.raw/inner"}) write_text(folder / name, "0");
  const Texts found{"s2.raw", "s10.raw", "s[3].raw", "*.tif", "s[3].raw"};
  const SweepOptions options = varying({"geometry.image=s*.raw,*.tif,s[3].raw"});
  CHECK(rows(kRock, options) == found);
  CHECK(rows(std::string(kRock) + "sweep: {geometry.image: [s*.raw, '*.tif', 's[3].raw']}") == found);
  CHECK(plan(kRock, options).case_of(1).geometry.image.path == folder / "s10.raw");
  CHECK_THROWS_AS(static_cast<void>(plan(kRock, options).case_of(3)), InputError);
}

TEST_CASE_FIXTURE(Plans, "what would spoil every run is refused before any") {
  check_refused(kRock, {}, {"nothing is varied"});
  check_refused(kRock, varying({"fluid.viscosty=1 cP"}), {"--vary", "`viscosity`"});
  check_refused(kRock, varying({"fluid.viscosity.x=1"}), {"unknown key"});
  check_refused(kRock, varying({"fluid.viscosity"}), {"key.path=a,b,c"});
  check_refused(kRock, varying({"study=flow"}), {"cannot be varied"});
  check_refused(kRock, varying({"geometry.crop.x=[0,4"}), {"not closed"});
  check_refused(kRock, varying({"solver.max_steps=2", "solver.max_steps=4"}), {"twice"});
  check_refused(kRock, {{}, {"geometry.crop.x=[0, 4]"}, {"geometry.crop={}"}}, {"would replace --set"});
  const Texts uneven{"solver.max_steps=2..102", "geometry.fluid_value=1..100"};
  check_refused(kRock, varying(uneven), {"101 x 100", "10000"});
  check_refused(kRock, varying(uneven, {"solver.max_steps,geometry.fluid_value"}), {"101 values", "has 100"});
  check_refused(kRock, varying(uneven, {"solver.max_steps,fluid.viscosity"}), {"not varied"});
  check_refused(std::string(kRock) + "sweep:\n  solver.maxsteps: [2]\n", {}, {"line 7", "`max_steps`"});
  check_refused(std::string(kRock) + "sweep:\n  solver.max_steps: []\n", {}, {"line 7", "no values"});
  check_refused(std::string(kRock) + "sweeps: {}\n", {}, {"line 6", "`sweep`"});
}

}  // namespace
}  // namespace pumice::test
