// Windkessels, splits, backflow, the care of the time step, and runs that fail.
#include <complex>

#include "platform/errors.hpp"
#include "tests/solver/flows/flows.hpp"

namespace pumice::test {
namespace {

constexpr double kPeriod = 1;

// Its mean is `flow`, and it reverses.
Inflow beat(double flow) {
  return {waveform_of(kPeriod, [=](double phase) { return flow * (1 + 1.5 * std::sin(phase)); })};
}

// A plane channel, 4 mm wide, with one inlet at x- and outlets at x+ and y+.
FlowRegion junction() {
  return region_of(flow_geometry(BoxShape{{{6e-3, 4e-3, 0.25e-3}}, {false, false, true}}), 0.25e-3, {0, 1, 3}, kD3Q19,
                   2e-3);
}
constexpr double kJunctionFlow = 2e-8;

std::vector<FlowSample> last_cycle(const FlowRegion& region, FlowSetup setup, int most_cycles) {
  std::vector<FlowSample> samples;
  setup.stop = {.until = Until::periodic, .tolerance = 0.002};
  const FlowResult result =
      simulate_flow(fastest_backend(), region, setup,
                    {.on_sample = [&](const FlowSample& sample, const FlowProgress&) { samples.push_back(sample); }});
  CHECK(result.converged);
  CHECK(result.progress.cycles <= most_cycles);
  CHECK(result.density_variation < 0.03);
  std::erase_if(samples, [&](const FlowSample& sample) { return sample.time_s < result.means->from_s + 1e-9; });
  double net = 0;
  for (const auto& opening : result.means->sample.openings) net += opening.flow_m3_s;
  CHECK(std::abs(net) < 0.005 * result.means->sample.openings[0].flow_m3_s);
  return samples;
}

// The mean and the first harmonic of the pressure must be the flow's times the impedance.
void check_impedance(const std::vector<FlowSample>& cycle, std::size_t opening, const Windkessel& windkessel) {
  for (const double omega : {0.0, 2 * kPi / kPeriod}) {
    std::complex<double> pressure;
    std::complex<double> flow;
    for (const FlowSample& sample : cycle) {
      pressure +=
          (sample.openings[opening].pressure_pa - windkessel.venous_pressure) * std::polar(1.0, -omega * sample.time_s);
      flow -= sample.openings[opening].flow_m3_s * std::polar(1.0, -omega * sample.time_s);
    }
    const std::complex<double> impedance =
        windkessel.proximal + windkessel.distal / std::complex(1.0, omega * windkessel.distal * windkessel.capacitance);
    MESSAGE("opening ", opening, " at ", omega, " rad/s: ", std::abs(pressure / flow / impedance - 1.0));
    CHECK(std::abs(pressure / flow / impedance - 1.0) < 0.01);
  }
}

TEST_CASE("a Windkessel obeys its equation at 100 mmHg, under a flow that reverses") {
  const double flow = Pipe::flow_at_reynolds(50);
  const Windkessel windkessel{1e3 / flow, flow / 1e4, 1.2e4 / flow, 500};
  const std::vector cycle = last_cycle(Pipe(8, 2, kTilted).region, Pipe::blood({beat(flow), windkessel}), 4);
  double worst = 0;
  for (const FlowSample& sample : cycle) {
    const std::complex<double> impedance = windkessel.proximal + windkessel.distal / std::complex(1.0, 2 * kPi * 1.2);
    const double swing = 1.5 * flow * (impedance * std::polar(1.0, 2 * kPi * sample.time_s)).imag();
    worst =
        std::max(worst, std::abs(sample.openings[1].pressure_pa - 13500 - swing) / (1.5 * flow * std::abs(impedance)));
  }
  MESSAGE("pressure, as a share of its swing: ", worst);
  CHECK(worst < 0.01);
}

TEST_CASE("two Windkessels that are much slower than the beat are periodic within a few cycles") {
  const Windkessel one{100 / kJunctionFlow, kJunctionFlow / 400, 2e4 / kJunctionFlow};
  const Windkessel other{300 / kJunctionFlow, kJunctionFlow / 600, 3e4 / kJunctionFlow, 1000};
  const std::vector cycle = last_cycle(junction(), Pipe::blood({beat(kJunctionFlow), one, other}), 6);
  check_impedance(cycle, 1, one);
  check_impedance(cycle, 2, other);
}

TEST_CASE("a split holds through the cycle, beside a pressure or another split") {
  for (const OpeningCondition& rest :
       {OpeningCondition(PressureOutlet{Waveform(50)}), OpeningCondition(FlowSplit{0.7})}) {
    double worst = 0;
    for (const FlowSample& sample :
         last_cycle(junction(), Pipe::blood({beat(kJunctionFlow), rest, FlowSplit{0.3}}), 5)) {
      worst = std::max(worst, std::abs(sample.openings[2].flow_m3_s + 0.3 * sample.openings[0].flow_m3_s));
    }
    CHECK(worst < 0.01 * kJunctionFlow);
  }
}

TEST_CASE("a split and a Windkessel hold in a flow so slow that nothing damps sound") {
  const Windkessel windkessel{10 / kJunctionFlow, kJunctionFlow / 100, 90 / kJunctionFlow, -30};
  for (const OpeningCondition& side : {OpeningCondition(FlowSplit{0.3}), OpeningCondition(windkessel)}) {
    FlowSetup setup = Pipe::blood({Inflow{Waveform(kJunctionFlow)}, PressureOutlet{Waveform(0)}, side});
    setup.peak_lattice_speed = 0.003;
    const FlowResult result = simulate_flow(fastest_backend(), junction(), setup);
    CHECK(result.converged);
    CHECK(relative_error(-result.last.openings[2].flow_m3_s, 0.3 * kJunctionFlow) < 0.01);
    CHECK(std::abs(result.last.openings[1].pressure_pa) < 1e-3);
  }
}

TEST_CASE("a pressure drives its flow through a Windkessel, and presses on a straight pipe with no net force") {
  const Pipe pipe(8, 2, kTilted);
  const double flow = Pipe::flow_at_reynolds(10);
  const FlowSample last =
      simulate_flow(fastest_backend(), pipe.region,
                    Pipe::blood({PressureOutlet{Waveform(12000)}, Windkessel{1e3 / flow, flow / 1e4, 1.1e4 / flow}}))
          .last;
  CHECK(relative_error(last.openings[0].flow_m3_s, flow) < 0.01);
  // What is left is the shear, which balances the pressure drop. The wall's ends are known to about a cell in 16.
  const Vector3 drag = pipe.resistance() * flow * Pipe::kArea * pipe.axis;
  CHECK(length(last.wall_forces_n[0] - drag) < 0.2 * length(drag));
}

TEST_CASE("a slanted outlet settles in a flow that is too slow to wash anything out") {
  const double flow = Pipe::flow_at_reynolds(1);
  FlowSetup setup = Pipe::blood(
      {Inflow{waveform_of(0.076, [=](double phase) { return flow * std::cos(phase); })}, PressureOutlet{Waveform(0)}});
  setup.stop = {.until = Until::periodic, .tolerance = 0.002, .max_cycles = 6};
  CHECK(simulate_flow(fastest_backend(), Pipe(12, 1, kTilted).region, setup).converged);
}

TEST_CASE("a slanted outlet is stable when fast flow comes back through it") {
  const double flow = Pipe::flow_at_reynolds(300);
  FlowSetup setup = Pipe::blood({Inflow{waveform_of(0.3, [=](double phase) { return 2 * flow * std::sin(phase); })},
                                 PressureOutlet{Waveform(0)}});
  setup.stop = {.until = Until::time, .time_s = 0.6};
  const FlowResult result = simulate_flow(fastest_backend(), Pipe(10, 2, kTilted).region, setup);
  // No jet grows: the parabola has twice the mean speed, and a reversing flow less.
  MESSAGE("peak over mean speed ", result.means->sample.peak_speed_m_s / (2 * flow / Pipe::kArea));
  CHECK(result.means->sample.peak_speed_m_s < 2 * 2 * flow / Pipe::kArea);
}

TEST_CASE("an inflow at full speed from the start leaves no pressure waves") {
  const Pipe pipe(8, 12, {{0, 0, 1}});
  const double flow = Pipe::flow_at_reynolds(100);
  FlowSetup setup = Pipe::blood({Inflow{Waveform(flow)}, PressureOutlet{Waveform(0)}});
  setup.stop = {.until = Until::time, .time_s = 0.5};
  double worst = 0;
  simulate_flow(fastest_backend(), pipe.region, setup,
                {.on_sample = [&](const FlowSample& sample, const FlowProgress&) {
                  if (sample.time_s > 0.25)
                    worst = std::max(worst, relative_error(-sample.openings[1].flow_m3_s, flow));
                }});
  CHECK(worst < 0.002);
}

TEST_CASE("a flow that proves faster than expected shortens its step and goes on") {
  // The gaps beside the cylinder are a fifth of the channel.
  const BoxShape box{{{12e-3, 4e-3, 0.1e-3}}, {false, false, true}, {{{{4e-3, 2e-3, 0}}, 3.2e-3, kZ}}};
  const double flow = 1e-9;
  const FlowResult result = simulate_flow(fastest_backend(), region_of(flow_geometry(box), 0.1e-3, {0, 1}),
                                          Pipe::blood({Inflow{Waveform(flow)}, PressureOutlet{Waveform(0)}}));
  CHECK(result.converged);
  CHECK(result.shortenings > 0);
  CHECK(result.peak_lattice_speed < 0.101);
  CHECK(result.density_variation < 0.0303);
  CHECK(relative_error(-result.last.openings[1].flow_m3_s, flow) < 0.002);
}

TEST_CASE("all back ends, precisions and repeats agree on a pulsatile flow") {
  const Pipe pipe(6, 1, kTilted, kD3Q19, 1e-3);
  FlowSetup setup = Pipe::blood({beat(Pipe::flow_at_reynolds(20)), Windkessel{1e8, 1e-10, 1e9}});
  setup.stop = {.until = Until::time, .time_s = 0.1};
  const auto drop = [&](Backend& backend) {
    const FlowSample last = simulate_flow(backend, pipe.region, setup).last;
    return last.openings[0].pressure_pa - last.openings[1].pressure_pa;
  };
  setup.precision = Precision::float64;
  const double expected = drop(cpu_backend());
  setup.precision = Precision::float32;
  for (Backend* backend : backends()) {
    INFO(name_of(*backend));
    const double first = drop(*backend);
    CHECK(relative_error(first, expected) < 1e-4);
    CHECK(drop(*backend) == first);
  }
}

TEST_CASE("an unstable flow names the time, the place and a spacing") {
  const FlowSetup setup =
      Pipe::blood({Inflow{Waveform(Pipe::flow_at_reynolds(1e6)), ProfileKind::plug}, PressureOutlet{Waveform(0)}});
  const BoxShape box{{{16e-3, 4e-3, 4e-3}}, {}, {{{{4e-3, 2.1e-3, 0}}, 2e-3, kZ}}};
  std::string message;
  try {
    simulate_flow(fastest_backend(), region_of(flow_geometry(box), 0.4e-3, {0, 1}), setup);
  } catch (const UnstableError& error) {
    message = error.what();
  }
  INFO(message);
  for (const char* part : {"unstable at", "near (", "would do"}) CHECK(message.find(part) != std::string::npos);
}

TEST_CASE("conditions that cannot hold are refused") {
  const FlowRegion region = junction();
  const Inflow in{Waveform(kJunctionFlow)};
  const PressureOutlet out{Waveform(0)};
  for (const std::vector<OpeningCondition>& openings :
       std::vector<std::vector<OpeningCondition>>{{in, in, in},
                                                  {in, FlowSplit{0.5}, FlowSplit{0.4}},
                                                  {out, out, FlowSplit{0.5}},
                                                  {out, out, out},
                                                  {beat(1e-9), out, out}}) {
    CHECK_THROWS_AS(plan_flow(region, Pipe::blood(openings)), InputError);
  }
}

}  // namespace
}  // namespace pumice::test
