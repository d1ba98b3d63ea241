// The steady method's step with grey voxels, beside its step on the same cells when they are open.
#include <fmt/core.h>

#include "geometry/shapes.hpp"
#include "solver/bench/bench.hpp"
#include "solver/bench/sample_case.hpp"
#include "solver/run/permeability/sample.hpp"
#include "solver/steady/grey_flow.hpp"
#include "solver/steady/stokes_flow.hpp"

namespace pumice::bench {
namespace {

constexpr double kMostBytesPerCell = 200;
constexpr double kPatchRadius = 12;

// Makes the pores grey, except within `kept`.
PoreSpace with_grey(const PoreSpace& pores, const Mask& kept, double permeability_voxel2) {
  Mask grey = pores.mask();
  grey.remove(kept);
  Mask open = pores.mask();
  open.remove(grey);
  return {std::move(open), pores.boundaries(), Ordering::morton, {{std::move(grey), 0.5, permeability_voxel2}}};
}

// A pair of steps has its sums and its correction, and no set-up.
template <class Flow>
Row time_steps(std::string name, Backend& backend, const PoreSpace& pores, Axis axis) {
  FlowProblem problem(backend, pores, axis);
  Flow flow(problem, {.relaxation_time = 1});
  const auto cells = static_cast<double>(problem.cells().count());
  const double updates = 2 * cells / median_seconds(backend, [&] { flow.advance_two_steps(); });
  return {std::move(name),
          {{"MFLUPS", updates / 1e6}, {"bytes_per_cell", static_cast<double>(backend.used_bytes()) / cells}}};
}

}  // namespace

Table time_grey(const Setup& setup) {
  const Case input = read_case(setup.case_file, setup.settings);
  const PreparedSample sample = prepare(load_sample(input), input);
  const Axis axis = first_open_axis(sample.pores, input.permeability.axes);
  const std::size_t cells = sample.pores.connected_count(axis);
  Table table{"grey", fmt::format("The steady method in float32 on {}, {} fluid cells", sample.facts.name, cells), {}};
  if (kMostBytesPerCell * static_cast<double>(cells) > static_cast<double>(setup.backend.free_bytes())) return table;

  table.rows.push_back(time_steps<StokesFlow>("open pores", setup.backend, sample.pores, axis));
  const Int3& size = sample.pores.mask().size();
  for (const bool half : {false, true}) {
    if (half && std::ranges::min(size) < 2 * kPatchRadius) break;
    const Mask kept = half ? random_pack(size, kPatchRadius, 0.5, 2) : Mask(size);
    for (const auto& [rule, permeability] : {std::pair{"Brinkman", 1.0}, {"Darcy", 1e-3}}) {
      table.rows.push_back(time_steps<GreyFlow>(fmt::format("{} grey ({})", half ? "half" : "all", rule), setup.backend,
                                                with_grey(sample.pores, kept, permeability), axis));
    }
  }
  const double open = table.rows.front().figures.front().value;
  for (Row& row : table.rows) row.figures.push_back({"percent_of_open", 100 * row.figures.front().value / open});
  return table;
}

}  // namespace pumice::bench
