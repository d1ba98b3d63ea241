// Waveforms, the files that hold them, and the viscosity of each model.
#include "solver/flow/waveform.hpp"

#include <algorithm>
#include <array>
#include <random>

#include "platform/errors.hpp"
#include "solver/flow/rheology.hpp"
#include "tests/solver/text_files.hpp"
#include "tests/support/files.hpp"

namespace pumice::test {
namespace {

using doctest::Approx;

WaveformFile read(const std::string& text, const WaveformOptions& options = {}) {
  const ScratchFolder folder;
  return read_waveform(write_text(folder / "flow.csv", text), options);
}

double period_of(const std::string& text, const WaveformOptions& options = {}) {
  return *read(text, options).waveform.period_s();
}

void check_refused(const std::string& text, const char* cause, const WaveformOptions& options = {}) {
  CHECK_THROWS_WITH_AS(read(text, options), doctest::Contains(cause), InputError);
}

TEST_CASE("a waveform passes through its samples with no kink or overshoot, and its mean is its integral") {
  std::mt19937 random(5);
  std::uniform_real_distribution<double> draw(0.1, 1);
  for (int count = 1; count < 30; ++count) {
    std::vector<double> times;
    std::vector<double> values;
    double period = 0;
    for (int i = 0; i < count; ++i) {
      times.push_back(period += draw(random));
      values.push_back(i % 5 == 3 ? values.back() : draw(random) - 0.6);
    }
    period += draw(random);
    const Waveform curve = Waveform(times, values, period).scaled(-2).scaled(-0.5);
    double integral = 0;
    for (int i = 0; i < count; ++i) {
      const double t = times[i];
      const double step = (i + 1 < count ? times[i + 1] : times[0] + period) - t;
      const auto [least, most] = std::minmax(values[i], values[(i + 1) % count]);
      CHECK(curve.at(t - 3 * period) == Approx(values[i]));
      CHECK(std::abs(curve.at(t + 1e-7) - 2 * curve.at(t) + curve.at(t - 1e-7)) < 1e-11);
      for (const double share : {0.05, 0.3, 0.7, 0.95}) {
        CHECK(std::abs(curve.at(t + share * step) - (least + most) / 2) <= (most - least) / 2 + 1e-12);
      }
      integral += step / 6 * (curve.at(t) + 4 * curve.at(t + step / 2) + curve.at(t + step));
    }
    CHECK(curve.mean() == Approx(integral / period).epsilon(1e-12));
    CHECK(curve.peak() == std::max(std::ranges::max(values), -std::ranges::min(values)));
  }
}

TEST_CASE("a constant has no period") {
  const Waveform constant = Waveform(-3).scaled(2);
  CHECK(!constant.period_s());
  CHECK(std::array{constant.at(7), constant.mean(), constant.peak()} == std::array{-6.0, -6.0, 6.0});
}

TEST_CASE("a cycle closes at a repeated value, or lasts one more step, or as long as given") {
  CHECK(period_of("0 1\n0.25 2\n0.5 3\n0.75 1\n") == Approx(0.75));
  CHECK(period_of("0 1\n0.25 2\n0.5 3\n0.75 2\n") == Approx(1));
  CHECK(period_of("0 1\n0.25 2\n0.5 3\n0.75 1\n", {.period_s = 1}) == 1);
  CHECK(read("0 1\n0.5 3\n1 1.01\n", {.period_s = 1}).waveform.mean() == Approx(2));
  CHECK(read("phase,Q\n0,1\n50,3\n100,1\n", {.period_s = 0.8}).waveform.at(0.4) == Approx(3));
  check_refused("0 1\n0.5 3\n1 1\n", "the rows span 1 s", {.period_s = 0.8});
  check_refused("0 1\n0.1 3\n0.2 1\n", "the rows span 0.2 s", {.period_s = 0.8});
  check_refused("phase,Q\n0,1\n0.5,3\n1,1\n", "Give the period");
}

TEST_CASE("times may start anywhere, and must rise") {
  for (const char* text : {"4.7 1\n5 2\n5.3 4\n5.7 1\n", "-0.3 1\n0 2\n0.3 4\n0.7 1\n"}) {
    const Waveform curve = read(text).waveform;
    CHECK(curve.at(0) == Approx(2));
    CHECK(curve.at(0.3) == Approx(4));
    CHECK(curve.at(0.7) == Approx(1));
  }
  check_refused("t,Q\n0,1\n\n0.5,2\n0.5,3\n", "flow.csv, line 5: the time 0.5 is not after the 0.5 of line 4");
  check_refused("1\n2\n3\n", "a time and a value");
}

TEST_CASE("milliseconds are never taken for seconds") {
  const std::string rows = "\n0,1\n400,3\n800,1\n";
  for (const char* header : {"t [ms],Q", "time (ms),Q", "time_ms,Q", "t/ms,Q", "Time in milliseconds,Q", "# t [ms]  Q",
                             "t,Q\nms,mL/s", "t,Q\n[ms],[mL/s]"}) {
    CHECK_MESSAGE(period_of(header + rows) == Approx(0.8), header);
  }
  CHECK(period_of(rows, {.time_unit_s = 1e-3}) == Approx(0.8));
  CHECK(period_of("t [s],Q" + rows) == Approx(800));
  CHECK(period_of("# In L/min, left side\n0,1\n0.4,3\n0.8,1\n") == Approx(0.8));
  check_refused(rows, "the cycle would last 800 s");
  check_refused("t [ticks],Q" + rows, "is not known");
  check_refused("# times are in ms\nt,Q\n0,1\n4,3\n8,1\n", "mentions milliseconds");
  check_refused("t [ms],Q" + rows, "not in the given unit", {.time_unit_s = 1});
}

TEST_CASE("the column of values and its unit come from the header") {
  for (const auto& [name, unit] : {std::pair("Q [mL/s]", "mL/s"),
                                   {"flow ( L/min )", "L/min"},
                                   {"flow_ml_s", "ml/s"},
                                   {"p in mmHg", "mmHg"},
                                   {"Q(t)", ""},
                                   {"flow rate", ""}}) {
    CHECK(read(std::string("t,") + name + "\n0,1\n1,2\n").value_unit == unit);
  }
  CHECK(read(",Q,time\n0,5,0\n1,7,0.5\n").waveform.at(0.5) == 7);
  const std::string two = "t,ICA [mL/s],ECA [mL/s]\n0,1,5\n0.5,3,7\n";
  CHECK(read(two, {.column = "ECA"}).waveform.mean() == Approx(6));
  CHECK(read(two, {.column = "2"}).waveform.mean() == Approx(2));
  check_refused(two, "several columns of values (ICA [mL/s], ECA [mL/s])");
  check_refused(two, "`CCA` does not pick", {.column = "CCA"});
}

TEST_CASE("the carotid's waveform has its published period and peak" * doctest::skip(data_missing())) {
  const Waveform curve = read_waveform(data_folder() / "vessels/ica_waveform.txt").waveform;
  CHECK(*curve.period_s() == Approx(0.951));
  CHECK(std::abs(curve.mean() - 1) < 1e-3);
  CHECK(std::abs(curve.peak() - 2.189) < 1e-3);
}

TEST_CASE("each fluid has its viscosity, which is finite at rest") {
  const CarreauYasuda carreau{.zero_shear_viscosity = 5, .infinite_shear_viscosity = 1, .time = 3, .a = 2, .n = 0.5};
  const Casson casson{.viscosity = 4, .yield_stress = 18, .max_viscosity = 100};
  const PowerLaw thinning{.consistency = 6, .n = 0.5, .min_viscosity = 1, .max_viscosity = 50};
  CHECK(viscosity_pa_s(Newtonian{2}, 9) == 2);
  CHECK(viscosity_pa_s(carreau, std::sqrt(15.0) / 3) == Approx(3));
  CHECK(viscosity_pa_s(casson, 2) == Approx(25));
  CHECK(viscosity_pa_s(thinning, 4) == Approx(3));
  CHECK(viscosity_pa_s(thinning, 1e6) == 1);
  CHECK(viscosity_pa_s(carreau, 0) == 5);
  CHECK(viscosity_pa_s(casson, 0) == 100);
  CHECK(viscosity_pa_s(Casson{4, 0, 100}, 0) == 4);
  CHECK(viscosity_pa_s(thinning, 0) == 50);
  CHECK(viscosity_pa_s(PowerLaw{6, 1.5, 1, 50}, 0) == 1);
}

}  // namespace
}  // namespace pumice::test
