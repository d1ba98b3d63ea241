// Every back end and precision against the reference solver, cell by cell.
#include <doctest/doctest.h>

#include "backends/cpu/sweep.hpp"
#include "backends/gpu/chunk_lattice.hpp"
#include "platform/threads.hpp"
#include "tests/support/domains.hpp"
#include "tests/support/masks.hpp"
#include "tests/support/reference_solver.hpp"
#include "tests/support/targets.hpp"

namespace pumice::test {
namespace {

constexpr std::array kPrecisions{Precision::float16, Precision::float32, Precision::float64};
constexpr double kAmplitude = 0.01;
constexpr int kPairsTaken = 3;

// Relative to kAmplitude. Each step rounds a sum of 19 populations as it computes, and the result as it stores.
double rounding(Precision precision) {
  const double computing = precision == Precision::float64 ? 0x1p-53 : 0x1p-24;
  const double storing = precision == Precision::float16 ? 0x1p-11 : computing;
  return 2 * kPairsTaken * (double{kDirections} * computing + 2 * storing);
}

std::vector<Populations> random_state(std::size_t cells, unsigned seed) {
  std::mt19937 random(seed);
  std::uniform_real_distribution<double> value(-kAmplitude, kAmplitude);
  std::vector<Populations> state(cells);
  for (Populations& f : state) std::ranges::generate(f, [&] { return value(random); });
  return state;
}

// Random populations in a mask, and where the reference solver takes them.
class Trial {
 public:
  Trial(const Mask& mask, const ReferenceSolver::Setup& setup, Ordering ordering = Ordering::morton)
      : domain_(whole_domain(mask, ordering)),
        dynamics_{setup.tau, setup.magic, {setup.force[kX], setup.force[kY], setup.force[kZ]}},
        collision_(setup.inertial ? Collision::inertial_trt : Collision::stokes_trt),
        start_(random_state(domain_.cells.count(), 1)),
        expected_(start_) {
    if (setup.periodic) links_ = periodic_links(domain_.cells);
    if (setup.pressure_axis) links_ = pressure_links(domain_.cells, *setup.pressure_axis);
    ReferenceSolver reference(mask, setup);
    const auto for_each_population = [&](const auto& body) {
      for (const Piece& piece : domain_.cells.pieces()) {
        for_each_cell(piece, [&](CellIndex cell, const Int3& voxel) {
          for (int q = 0; q < kDirections; ++q) {
            body(expected_[cell][q], reference.at(voxel)[ReferenceSolver::index_of(neighbour_of({}, q))]);
          }
        });
      }
    };
    for_each_population([](double ours, double& theirs) { theirs = ours; });
    for (int step = 0; step < 2 * kPairsTaken; ++step) reference.step();
    for_each_population([](double& ours, double theirs) { ours = theirs; });
  }

  // Takes plain and measured pairs, and looks at the state between them, none of which may change the flow.
  [[nodiscard]] std::vector<Populations> run(const Target& target) const {
    const auto lattice = target.backend->make_lattice(domain_, target.options);
    lattice->connect(links_);
    lattice->fill({});
    lattice->write_populations(all_cells(domain_.cells), start_);
    Buffer<float> nothing_added(*target.backend, domain_.cells.pieces().size());
    PieceSums mass{Buffer<i64>(*target.backend, nothing_added.size())};
    nothing_added.clear();
    mass.values.clear();
    lattice->advance(dynamics_, 1);
    sent_moments(*lattice, domain_.cells);
    const bool measured = model_of(collision_).creeping;
    if (measured) lattice->advance_and_measure(dynamics_, nothing_added, mass);
    lattice->advance(dynamics_, kPairsTaken - (measured ? 2 : 1));
    return state_of(*lattice, domain_.cells);
  }

  void check(const Target& target) const {
    const std::vector<Populations> state = run(target);
    std::size_t wrong = 0;
    for (std::size_t cell = 0; cell < state.size(); ++cell) {
      for (int q = 0; q < kDirections; ++q) {
        wrong +=
            std::abs(state[cell][q] - expected_[cell][q]) < kAmplitude * rounding(target.options.precision) ? 0 : 1;
      }
    }
    const Int3& box = domain_.cells.box();
    INFO(target.name, ", ", state.size(), " cells in ", box[kX], " x ", box[kY], " x ", box[kZ]);
    CHECK(wrong == 0);
  }

  void check_everywhere() const {
    for (const Precision precision : kPrecisions) {
      for (const Target& target : targets(precision, collision_)) check(target);
    }
  }

 private:
  FlowDomain domain_;
  std::vector<IrregularLink> links_;
  Dynamics dynamics_;
  Collision collision_;
  std::vector<Populations> start_;
  std::vector<Populations> expected_;
};

constexpr std::array<double, 3> kForce{1e-3, -2e-3, 5e-4};

std::vector<ReferenceSolver::Setup> setups() {
  return {{.tau = 0.8, .force = kForce, .periodic = true},
          {.tau = 0.6, .force = kForce, .inertial = true, .periodic = true},
          {.tau = 0.9, .magic = 0.16, .force = kForce, .inertial = true},  // BGK
          {.tau = 1.7, .force = kForce, .pressure_axis = kX},
          {.tau = 0.7, .magic = 0.04, .force = kForce, .pressure_axis = kY},  // BGK
          {.tau = 1.0, .force = kForce, .pressure_axis = kZ}};
}

TEST_CASE("random masks agree with the reference solver") {
  unsigned seed = 0;
  for (const auto& setup : setups()) {
    for (const Int3& box : {Int3{23, 18, 21}, Int3{70, 13, 5}}) {
      ++seed;
      const Ordering ordering = seed % 3 == 0 ? Ordering::hilbert : Ordering::morton;
      Trial(noise_mask(box, std::array{0.3, 0.6, 0.95}[seed % 3], seed), setup, ordering).check_everywhere();
    }
  }
}

TEST_CASE("boxes 1 and 2 cells thick agree with the reference solver") {
  unsigned seed = 100;
  for (const auto& setup : setups()) {
    for (const Int3& box :
         {Int3{1, 9, 7}, Int3{9, 1, 7}, Int3{9, 7, 1}, Int3{2, 6, 9}, Int3{6, 2, 2}, Int3{5, 6, 2}, Int3{1, 1, 9}}) {
      Trial(noise_mask(box, 0.8, ++seed), setup).check_everywhere();
    }
  }
}

TEST_CASE("a single fluid cell agrees with the reference solver") {
  for (const auto& setup : setups()) {
    Trial(mask_of({1, 1, 1}, [](const Int3&) { return true; }), setup).check_everywhere();
    Trial(mask_of({3, 3, 3}, [](const Int3& voxel) { return voxel == Int3{1, 1, 1}; }), setup).check_everywhere();
  }
}

TEST_CASE("cell counts around the size of a chunk or a block agree with the reference solver") {
  for (const Precision precision : kPrecisions) {
    for (const Target& target : targets(precision, Collision::stokes_trt)) {
      const auto* gpu = dynamic_cast<const gpu::GpuBackend*>(target.backend);
      const int size = gpu != nullptr ? gpu::chunk_capacity(*gpu, target.options) : cpu::kBlockCells;
      for (const int cells : {size - 1, size, size + 1, 2 * size, 2 * size + 1}) {
        int left = cells;
        const Mask mask =
            mask_of({20, 20, 21}, [&](const Int3& voxel) { return std::ranges::min(voxel) > 0 && left-- > 0; });
        REQUIRE(mask.fluid_count() == cells);
        Trial(mask, setups().front()).check(target);
      }
    }
  }
}

TEST_CASE("the state does not depend on the number of threads") {
  const int threads = thread_count();
  for (const auto& setup : {setups().front(), setups().back()}) {
    const Trial trial(noise_mask({30, 30, 41}, 0.8, 7), setup);
    const Target target{"cpu", &cpu_backend(), {}};
    set_thread_count(1);
    const std::vector<Populations> alone = trial.run(target);
    for (const int count : {2, 3, 7}) {
      set_thread_count(count);
      trial.check(target);
      CHECK((trial.run(target) == alone));
    }
  }
  set_thread_count(threads);
}

}  // namespace
}  // namespace pumice::test
