// The flow study's whole loop, with its walls, openings, samples and shear stress, beside the bare lattice.
#include <fmt/core.h>

#include "backends/lattice.hpp"
#include "geometry/regions/flow_geometry.hpp"
#include "platform/stopwatch.hpp"
#include "solver/bench/bench.hpp"
#include "solver/flow/running_means.hpp"

namespace pumice::bench {
namespace {

constexpr double kDiameterM = 5e-3;

class FlowBench {
 public:
  // As many cells for each link to a wall as a carotid has at 0.05 mm, if the device is a GPU.
  FlowBench(Backend& backend, int directions)
      : backend_(backend),
        region_(discretise(flow_geometry(PipeShape{kDiameterM, 12 * kDiameterM, {{1, 0.55, 0.3}}}),
                           {kDiameterM / (backend.device().is_gpu ? 100 : 32),
                            directions,
                            Ordering::morton,
                            {{"inlet", {0}}, {"outlet", {1}}}})) {}

  [[nodiscard]] std::size_t cells() const { return region_.cells().count(); }

  [[nodiscard]] Row bare(std::string name, Collision collision) const {
    const auto lattice = backend_.make_lattice(region_.domain, {.collision = collision});
    lattice->fill({});
    return row(std::move(name), median_seconds(backend_, [&] { lattice->advance({}, 1); }) / 2);
  }

  [[nodiscard]] Row whole(std::string name, const Rheology& fluid) const {
    const FlowSetup setup{
        .density_kg_m3 = 1060,
        .rheology = fluid,
        .openings = {Inflow{Waveform({0, 0.2, 0.5}, {4e-6, 12e-6, 5e-6}, 1)}, Windkessel{1e8, 1e-9, 2e9}},
        .stop = {.until = Until::periodic}};
    const FlowScales scales(region_, setup);
    NavierStokes flow(backend_, region_, setup, scales);
    RunningMeans means(flow, true);
    means.restart();
    const auto sample = [&] {
      flow.advance(1);
      means.add();
      backend_.finish();
    };
    sample();
    const std::int64_t before = flow.steps();
    const Stopwatch clock;
    while (clock.seconds() < 0.5) sample();
    return row(std::move(name), clock.seconds() / static_cast<double>(flow.steps() - before));
  }

 private:
  [[nodiscard]] Row row(std::string name, double seconds_per_step) const {
    const auto count = static_cast<double>(cells());
    return {std::move(name),
            {{"MFLUPS", count / seconds_per_step / 1e6},
             {"bytes_per_cell", static_cast<double>(backend_.used_bytes()) / count}}};
  }

  Backend& backend_;
  FlowRegion region_;
};

}  // namespace

Table time_flow(const Setup& setup) {
  const FlowBench d3q19(setup.backend, kD3Q19);
  const FlowBench d3q27(setup.backend, kD3Q27);
  const Newtonian blood{3.5e-3};
  return {
      "flow",
      fmt::format("A beat in a tilted pipe of {} fluid cells, in float32", d3q19.cells()),
      {d3q19.bare("D3Q19, the lattice alone", Collision::cumulant_d3q19), d3q19.whole("D3Q19, the whole study", blood),
       d3q19.whole("D3Q19, the same with Carreau-Yasuda", CarreauYasuda{0.056, 0.00345, 1.902, 1.25, 0.22}),
       d3q27.bare("D3Q27, the lattice alone", Collision::cumulant_d3q27),
       d3q27.whole("D3Q27, the whole study", blood)}};
}

}  // namespace pumice::bench
