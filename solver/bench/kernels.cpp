// The lattice kernels, in million fluid-cell updates a second (MFLUPS).
#include <fmt/core.h>

#include "backends/cpu/cpu_backend.hpp"
#include "solver/bench/bench.hpp"
#include "solver/bench/plain_scheme.hpp"
#include "solver/bench/sample_case.hpp"
#include "solver/run/permeability/sample.hpp"
#include "solver/steady/stokes_flow.hpp"

namespace pumice::bench {
namespace {

class KernelBench {
 public:
  KernelBench(const Setup& setup, const PoreSpace& pores, Axis axis)
      : setup_(setup),
        backend_(setup.backend),
        problem_(backend_, pores, axis),
        cells_(static_cast<double>(problem_.cells().count())) {
    dynamics_.force[axis] = StokesFlow::kForce;
  }

  std::vector<Row> measure() {
    time_memory();
    time_plain_scheme();
    for (const Precision precision : {Precision::float32, Precision::float64, Precision::float16}) {
      time_lattice(precision_name(precision), {precision, Collision::stokes_trt});
    }
    time_lattice("float32, second-order equilibrium", {Precision::float32, Collision::inertial_trt});
    if (backend_.device().backend == BackendKind::cpu) {
      for (auto i = static_cast<int>(cpu::best_instruction_set()); i-- > 0;) {
        const auto set = static_cast<InstructionSet>(i);
        time_lattice(fmt::format("float32, {}", cpu::instruction_set_name(set)), {.max_instruction_set = set});
      }
    }
    time_steady_loop();
    return std::move(rows_);
  }

 private:
  // A row is left out where it would not fit.
  [[nodiscard]] bool fits(std::size_t bytes_per_cell) const {
    return static_cast<double>(bytes_per_cell) * cells_ < static_cast<double>(backend_.free_bytes());
  }

  // `memory limit` is what one step for each pass over memory could reach at best, at this precision.
  void add_row(std::string name, double seconds_per_step, Precision precision) {
    const double updates = cells_ / seconds_per_step;
    const double limit = bytes_per_second_ / static_cast<double>(2 * storage_bytes(precision) * kDirections);
    Row row{std::move(name), {{"MFLUPS", updates / 1e6}, {"percent_of_one_step_limit", 100 * updates / limit}}};
    if (plain_seconds_) row.figures.push_back({"times_plain", *plain_seconds_ / seconds_per_step});
    row.figures.push_back({"bytes_per_cell", static_cast<double>(backend_.used_bytes()) / cells_});
    rows_.push_back(std::move(row));
  }

  void time_memory() {
    const std::size_t bytes = std::min(std::size_t{1} << 30, backend_.free_bytes() / 4);
    const auto add = [&](const char* name, double bytes_per_second) {
      bytes_per_second_ = std::max(bytes_per_second_, bytes_per_second);
      rows_.push_back(
          {name,
           {{"GB_s", bytes_per_second / 1e9}, {"MFLUPS", bytes_per_second / (2 * sizeof(float) * kDirections) / 1e6}}});
    };
    add("device copy", copy_bytes_per_second(backend_, bytes));
    Buffer<float> values(backend_, bytes / sizeof(float));
    values.clear();
    add("update in place", 2 * static_cast<double>(bytes) / median_seconds(backend_, [&] {
                             backend_.run(kernels::update_in_place, values.size(), values);
                           }));
  }

  void time_plain_scheme() {
    if (!fits(2 * PlainScheme::kBytesPerCell)) return;
    PlainScheme plain(backend_, problem_.cells());
    plain_seconds_ = median_seconds(backend_, [&] { plain.step(dynamics_); });
    add_row("plain dst[i] = src[adjacency[i]]", *plain_seconds_, Precision::float32);
  }

  void time_lattice(std::string name, LatticeOptions options) {
    if (!fits(kDirections * storage_bytes(options.precision) + 40)) return;
    options.max_chunk_bytes = setup_.max_chunk_bytes;
    const auto lattice = backend_.make_lattice(problem_.domain(), options);
    lattice->connect(problem_.links());
    lattice->fill({});
    add_row(std::move(name), median_seconds(backend_, [&] { lattice->advance(dynamics_, 1); }) / 2, options.precision);
  }

  void time_steady_loop() {
    if (setup_.max_chunk_bytes || !fits(125)) return;
    StokesFlow flow(problem_, {.relaxation_time = 1});
    add_row("float32, with sums and correction", median_seconds(backend_, [&] { flow.advance_two_steps(); }) / 2,
            Precision::float32);
  }

  const Setup& setup_;
  Backend& backend_;
  FlowProblem problem_;
  double cells_;
  Dynamics dynamics_;
  double bytes_per_second_ = 0;
  std::optional<double> plain_seconds_;
  std::vector<Row> rows_;
};

}  // namespace

Table time_kernels(const Setup& setup) {
  const Case input = read_case(setup.case_file, setup.settings);
  const PreparedSample sample = prepare(load_sample(input), input);
  const Axis axis = first_open_axis(sample.pores, input.permeability.axes);
  const Int3& size = sample.facts.size;
  return {"kernels",
          fmt::format("D3Q19 TRT on {}, {} x {} x {}, {} fluid cells", sample.facts.name, size[kX], size[kY], size[kZ],
                      sample.pores.connected_count(axis)),
          KernelBench(setup, sample.pores, axis).measure()};
}

}  // namespace pumice::bench
