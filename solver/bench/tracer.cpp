// The tracer's step, beside a copy of as many bytes as it must move.
#include <fmt/core.h>

#include "solver/bench/bench.hpp"
#include "solver/bench/sample_case.hpp"
#include "solver/run/permeability/sample.hpp"
#include "solver/tracer/transport.hpp"

namespace pumice::bench {

Table time_tracer(const Setup& setup) {
  const Case input = read_case(setup.case_file, setup.settings);
  const PreparedSample sample = prepare(load_sample(input), input);
  const Axis axis = first_open_axis(sample.pores, input.permeability.axes);

  // The step has no branch that depends on the flow, so a projected plug flow times as any other.
  Backend& backend = setup.backend;
  Vector3 along{};
  along[axis] = 1;
  const FaceFlow flow = face_flow(
      backend,
      {sample.pores.mask(), sample.pores.domain(axis), input.boundaries, axis, 1, [&](CellIndex) { return along; }},
      false);
  const auto cells = static_cast<double>(flow.cells);
  const double copy = copy_bytes_per_second(backend, flow.cells * Transport::kBytesPerStep / 2);
  std::vector<Row> rows{{"device copy", {{"GB_s", copy / 1e9}}}};
  for (const bool reacts : {false, true}) {
    Transport transport(backend, flow, {.diffusivity_m2_s = 1, .fluid_rate_per_s = reacts ? 1e-3 : 0});
    const double updates = cells / median_seconds(backend, [&] { transport.step(1); });
    const auto bytes = static_cast<double>(reacts ? Transport::kBytesPerReactingStep : Transport::kBytesPerStep);
    rows.push_back({reacts ? "step with a reaction" : "step",
                    {{"GB_s", updates * bytes / 1e9},
                     {"percent_of_copy", 100 * updates * bytes / copy},
                     {"MFLUPS", updates / 1e6},
                     {"bytes_per_cell", bytes}}});
  }
  return {"tracer", fmt::format("Advection and diffusion on {}, {} fluid cells", sample.facts.name, flow.cells), rows};
}

}  // namespace pumice::bench
